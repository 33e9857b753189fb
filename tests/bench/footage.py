# SPDX-License-Identifier: LGPL-2.1-or-later
"""Consecutive frames of a clip, in the formats and sizes that the pipelines take."""

import functools
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
WIDTH, HEIGHT, N_FRAMES = 1920, 1080, 8
# The standard deviation of the grain, in 8-bit codes.
GRAIN = 6
DECODERS = ["avdec_h264", "openh264dec", "nvh264dec"]
DEPTHS = {
    "I420": 8,
    "NV12": 8,
    "P010_10LE": 10,
    "P016_LE": 16,
    "I422_10LE": 10,
    "v210": 10,
    "BGR": 8,
}
# BT.709, from limited range: the weights of U and V in red, green and blue.
CHROMA_WEIGHTS = [(0, 1.792741), (-0.213249, -0.532909), (2.112402, 0)]


def prepare(clip: Path | None, stream: Path, folder: Path) -> None:
    """Without a clip, decodes the stream that an earlier run left, which needs no FFmpeg."""
    if clip:
        copy = ["-an", "-c", "copy", "-bsf", "h264_mp4toannexb"]
        subprocess.check_call(["ffmpeg", "-v", "error", "-y", "-i", clip, *copy, stream])
    elif not stream.exists():
        sys.exit("Name a 1080p H.264 clip to take the footage from.")
    frames, size = folder / "footage.yuv", N_FRAMES * WIDTH * HEIGHT * 3 // 2
    caps = f"video/x-raw,format=I420,width={WIDTH},height={HEIGHT}"
    for decoder in DECODERS:
        decode = f"! h264parse ! {decoder} ! videoconvert ! videoscale ! {caps} ! identity eos-after={N_FRAMES + 2} !"
        source, sink = ["filesrc", f"location={stream}"], ["filesink", f"location={frames}"]
        subprocess.call(["gst-launch-1.0", "-q", *source, *decode.split(), *sink], timeout=120)
        if frames.exists() and frames.stat().st_size >= size:
            os.truncate(frames, size)
            os.environ.update(BENCH_FOOTAGE=str(frames), BENCH_STREAM=str(stream))
            return
    sys.exit(f"None of {', '.join(DECODERS)} could decode {N_FRAMES} frames of {stream}.")


def decoded_planes(index: int) -> list[Array]:
    luma = WIDTH * HEIGHT
    size = luma * 3 // 2
    frame = np.fromfile(os.environ["BENCH_FOOTAGE"], np.uint8, size, offset=index * size)
    y, u, v = np.split(frame, [luma, luma * 5 // 4])
    return [y.reshape(HEIGHT, -1), u.reshape(HEIGHT // 2, -1), v.reshape(HEIGHT // 2, -1)]


@dataclass(frozen=True)
class Video:
    format: str
    tiles: int = 1  # of the clip, across and down
    content: str = "footage"  # or grainy, noise or flat
    hdr10: bool = False  # the same codes, marked as PQ with its light levels

    @property
    def size(self) -> tuple[int, int]:
        return WIDTH * self.tiles, HEIGHT * self.tiles

    @property
    def depth(self) -> int:
        return DEPTHS[self.format]


@functools.lru_cache(maxsize=8)
def planes(video: Video, index: int) -> list[Array]:
    """A frame's Y, U and V codes. Depths past the clip's get random low bits."""
    random = np.random.default_rng(index)
    result = []
    for i, plane in enumerate(decoded_planes(index)):
        if i > 0 and video.format in ("I422_10LE", "v210"):
            plane = plane.repeat(2, axis=0)
        if video.content == "grainy":
            plane = np.clip(np.rint(random.normal(plane, GRAIN)), 0, 255).astype(np.uint8)
        elif video.content == "noise":
            plane = random.integers(0, 256, plane.shape, np.uint8)
        elif video.content == "flat":
            plane = np.full_like(plane, 32 + index)
        if extra := video.depth - 8:
            low_bits = random.integers(0, 1 << extra, plane.shape, np.uint16)
            plane = plane.astype(np.uint16) << extra | low_bits
        result.append(np.tile(plane, (video.tiles, video.tiles)))
    return result


@functools.lru_cache(maxsize=2)
def colors(video: Video, index: int) -> Array:
    """The red, green and blue of each pixel of a frame of 8-bit 4:2:0."""
    y, u, v = (plane.astype(np.float32) for plane in planes(video, index))
    chroma = np.dstack([of_u * (u - 128) + of_v * (v - 128) for of_u, of_v in CHROMA_WEIGHTS])
    values = (y[..., None] - 16) * (255 / 219) + chroma.repeat(2, axis=0).repeat(2, axis=1)
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def packed(video: Video, index: int) -> list[Array]:
    if video.format == "BGR":
        return [colors(video, index)[..., ::-1].copy()]
    y, u, v = planes(video, index)
    if video.format == "v210":
        fields = np.dstack([u, y[:, ::2], v, y[:, 1::2]]).reshape(-1, 3).astype("<u4")
        return [fields[:, 0] | fields[:, 1] << 10 | fields[:, 2] << 20]
    if video.format.startswith("I4"):
        return [y, u, v]
    return [plane << (-video.depth % 8) for plane in (y, np.dstack([u, v]))]


@functools.cache
def written(video: Video) -> Path:
    name = f"{video.format}-{video.tiles}-{video.content}-{video.hdr10}.raw"
    path = Path(os.environ["BENCH_FOOTAGE"]).with_name(name)
    with path.open("wb") as file:
        for index in range(N_FRAMES):
            for plane in packed(video, index):
                plane.tofile(file)
    return path


def source(video: Video, n_frames: int) -> str:
    """The elements that read the first frames."""
    path, (width, height) = written(video), video.size
    caps = f"video/x-raw,format={video.format},width={width},height={height},framerate=30/1"
    colorimetry = "bt2100-pq,content-light-level=(string)10000:4000" if video.hdr10 else "bt709"
    colorimetry = "sRGB" if video.format == "BGR" else colorimetry
    return f'filesrc location="{path}" blocksize={path.stat().st_size // N_FRAMES} num-buffers={n_frames} ! {caps},colorimetry={colorimetry}'
