# SPDX-License-Identifier: LGPL-2.1-or-later
"""Has histogramscope draw on one frame, and finds things in the picture."""

import tempfile

import numpy as np
from pipelines import launch

WIDTH, HEIGHT = 1260, 720


def frames_of(pipeline):
    return np.frombuffer(launch(f"{pipeline} ! fdsink").stdout, np.uint8)


def as_rgb(pipeline, height):
    frame = frames_of(f"{pipeline} ! videoconvert ! video/x-raw,format=RGBx")
    return frame.reshape(height, -1, 4)[..., :3].astype(int)


def picture(settings, pattern="smpte75", video="Y444"):
    """With one of videotestsrc's patterns."""
    tag = "" if "RGB" in video else ",colorimetry=bt709"
    return as_rgb(
        f"videotestsrc num-buffers=1 pattern={pattern} ! "
        f"video/x-raw,format={'AYUV' if tag else 'ARGB'}{tag},width={WIDTH},height={HEIGHT} ! "
        f"videoconvert ! video/x-raw,format={video}{tag} ! histogramscope {settings}",
        HEIGHT,
    )


def flat(y, u=512, v=512):
    return np.array([y, u, v], float)[:, None, None] + np.zeros((HEIGHT, WIDTH))


def drawn(planes, settings, colorimetry="bt709", aspect="1/1", video="Y444_10LE"):
    """With three planes of 10-bit codes."""
    _, height, width = planes.shape
    with tempfile.NamedTemporaryFile() as file:
        planes.round().astype("<u2").tofile(file)
        return as_rgb(
            f"filesrc location={file.name} blocksize={planes.size * 2} ! "
            f"video/x-raw,format=Y444_10LE,width={width},height={height},framerate=1/1,"
            f"colorimetry={colorimetry},pixel-aspect-ratio={aspect} ! videoconvert dither=none ! "
            f"video/x-raw,format={video},colorimetry={colorimetry} ! histogramscope {settings}",
            height,
        )


def ink_of(planes, settings, **options):
    """Where the traces are. Of three flat frames, at most one has its trace on any pixel."""
    others = [flat(250, 440, 540), flat(480, 580, 470), flat(720, 470, 430)]
    ground = np.median([drawn(other, settings, **options) for other in others], axis=0)
    return abs(drawn(planes, settings, **options) - ground).max(axis=2) > 20


def legal_lines(image):
    """The rows of the two amber lines, at 100% and at 0%."""
    amber = (image[..., 0] > 110) & (image[..., :2].min(axis=2) > image[..., 2] + 15)
    rows = np.flatnonzero(amber.mean(axis=1) > 0.3)
    return rows[rows < len(image) / 2].mean(), rows[rows > len(image) / 2].mean()
