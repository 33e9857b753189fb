# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws the manual's picture of the scopes, on a landscape that it makes up. Needs a build."""

import os
import subprocess
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
WIDTH, HEIGHT, HORIZON = 1280, 720, 440
Plane: TypeAlias = NDArray[np.float64]
Y, X = np.mgrid[:HEIGHT, :WIDTH].astype(float)
SUN_X, SUN_Y = 700, 290
RED, YELLOW, GREEN, BLUE, MAGENTA, WHITE = np.array(
    [[220, 40, 40], [245, 210, 50], [40, 180, 90], [40, 110, 230], [200, 60, 190], [235, 235, 230]]
)


def noise(rng: np.random.Generator, across: float, down: float) -> Plane:
    """Octaves of waves, the longest so many pixels across and down."""
    total = np.zeros_like(X)
    for octave in np.repeat(1.9 ** np.arange(6), 4):
        u, v, phase = rng.normal(size=3) * [octave / across, octave / down, 9]
        total += np.sin(u * X + v * Y + phase) / octave
    return total / 3


def lay(picture: Plane, color: Plane, cover: Plane) -> None:
    picture += (color - picture) * cover.clip(0, 1)[..., None]


def paint_sky(rng: np.random.Generator) -> Plane:
    stops = np.array([[16, 48, 124], [60, 130, 200], [215, 160, 150], [255, 170, 60]])
    sky = np.stack([np.interp(Y, [0, 150, 270, 360], part) for part in stops.T], axis=2)
    from_sun = np.hypot(X - SUN_X, Y - SUN_Y)
    lay(sky, np.array([250, 190, 170]), (noise(rng, 150, 22) - 0.15) * Y / 300)
    lay(sky, np.array([255, 225, 150]), np.exp(-from_sun / 130))
    lay(sky, np.array([255, 252, 235]), (30 - from_sun) / 4)
    return sky


def add_hills(picture: Plane, rng: np.random.Generator) -> None:
    for top, color in [(345, [135, 100, 145]), (385, [62, 76, 108]), (418, [26, 68, 38])]:
        ridge = top + 38 * noise(rng, 130, np.inf) - abs(X - SUN_X) / 14
        light = 1 + 0.22 * noise(rng, 18, 26)
        lay(picture, np.array(color) * light[..., None], Y - ridge)


def add_balloon(picture: Plane, x: float, y: float, radius: float, stripes: list[Plane]) -> None:
    across, down = (X - x) / radius, (Y - y) / radius
    half_width = np.sqrt((1 - np.where(down < 0, down, down / 1.35) ** 2).clip(1e-9))
    half_width *= 1 - 0.25 * down.clip(0, 1.3) ** 2
    angle = np.arcsin((across / half_width).clip(-1, 1))
    cloth = np.array(stripes)[np.floor(angle * 3).astype(int) % len(stripes)]
    light = 0.45 + 0.55 * np.cos(angle + np.sign(x - SUN_X) * 0.5).clip(0) - 0.08 * down
    lay(picture, cloth * light[..., None], (half_width - abs(across)) * radius)
    basket = 0.11 - np.maximum(abs(across), abs(down - 1.52))
    lay(picture, np.array([70, 42, 24]), basket * radius)


def add_lake(picture: Plane, rng: np.random.Generator) -> None:
    depth = (Y - HORIZON).clip(0)
    rows = (HORIZON - 1 - 1.3 * depth + noise(rng, 60, 3) * depth / 16).clip(0, HORIZON - 1)
    mirrored = picture[rows.astype(int), X.astype(int)] * [0.72, 0.7, 0.76]
    lay(picture, mirrored, Y - HORIZON)


def paint_landscape() -> bytes:
    rng = np.random.default_rng(4)
    picture = paint_sky(rng)
    add_hills(picture, rng)
    add_balloon(picture, 560, 130, 66, [RED, YELLOW])
    add_balloon(picture, 850, 120, 50, [GREEN, WHITE, BLUE])
    add_balloon(picture, 1040, 300, 34, [MAGENTA, WHITE])
    add_balloon(picture, 250, 310, 30, [YELLOW, BLUE])
    add_lake(picture, rng)
    return bytes(picture.clip(0, 255).round().astype(np.uint8))


def main() -> None:
    pipeline = (
        f"fdsrc ! rawvideoparse format=rgb width={WIDTH} height={HEIGHT} ! videoconvert ! "
        "video/x-raw,format=Y444,colorimetry=bt709 ! "
        "histogramscope modes=histogram,vectorscope,waveform,parade size=0.45 ! "
        "videoconvert ! video/x-raw,format=RGB ! pngenc compression-level=9 ! fdsink"
    )
    build = Path(os.environ.get("BUILD_DIR", ROOT / "build"))
    environment = {**os.environ, "GST_PLUGIN_PATH": str(build / "plugin")}
    command = ["gst-launch-1.0", "-q", *pipeline.split()]
    png = subprocess.check_output(command, input=paint_landscape(), env=environment)
    (ROOT / "docs" / "scopes.png").write_bytes(png)


if __name__ == "__main__":
    main()
