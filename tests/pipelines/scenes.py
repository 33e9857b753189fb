# SPDX-License-Identifier: LGPL-2.1-or-later
"""Video whose cuts and freezes are known: drawn with NumPy, or made from a clip by FFmpeg."""

import hashlib

import numpy as np
from pipelines import BUILD, clip, ffmpeg, records

WIDTH, HEIGHT = 256, 144


def landscape(seed, height=HEIGHT, width=WIDTH):
    """Levels from 0.1 to 0.9 that wrap round, with a natural picture's spectrum."""
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=(height, width)))
    levels = np.fft.irfft2(white / (frequency + 0.01) ** 1.5, (height, width))
    return (0.1 + 0.8 * (levels - levels.min()) / np.ptp(levels)).astype(np.float32)


def shot(seed, length, speed=1):
    """A pan of so many pixels a frame."""
    picture = landscape(seed)
    return np.stack([np.roll(picture, speed * i, axis=1) for i in range(length)])


def with_noise(frames, deviation):
    return frames + deviation * np.random.default_rng(0).standard_normal(frames.shape, np.float32)


def between_bars(frames, across=3, down=1):
    """Squeezed to one part in so many, in the middle of a black picture."""
    small = frames[:, ::down, ::across]
    top, left = (np.subtract(frames.shape, small.shape) // 2)[1:]
    padded = np.zeros_like(frames)
    padded[:, top : top + small.shape[1], left : left + small.shape[2]] = small
    return padded


def drawn(tmp_path, frames, rate=25, codes=(0, 255)):
    """A source of grey video that has levels 0 and 1 at these codes."""
    black, white = codes
    top, kind, name = (255, "u1", "gray8") if white < 256 else (65535, "<u2", "gray16-le")
    path = tmp_path / "frames.raw"
    (black + frames * (white - black)).round().clip(0, top).astype(kind).tofile(path)
    _, height, width = frames.shape
    return (
        f"filesrc location={path} ! "
        f"rawvideoparse width={width} height={height} framerate={rate}/1 format={name}"
    )


def delivered(name, filters, codec="libx264 -preset ultrafast -qp 12"):
    """A source of a filtered clip. The file stays in the build folder, for hosts with no FFmpeg."""
    key = hashlib.sha256(repr((name, filters, codec)).encode()).hexdigest()[:16]
    path = BUILD / "tests" / "oracle" / f"delivered-{key}.mkv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        coded = ffmpeg("-i", clip(name), "-vf", filters, "-vsync", "passthrough", "-pix_fmt",
                       "yuv420p", "-c:v", *codec.split(), "-f", "matroska", "-")  # fmt: skip
        path.write_bytes(coded)
    return f"filesrc location={path} ! decodebin"


def events_in(source, backend, rule):
    pipeline = f"{source} ! cudahistogram backend={backend} ! histogramalarm alarms=<[{rule}]>"
    return [r for r in records(pipeline, "counts=false") if r["type"] == "alarm"]
