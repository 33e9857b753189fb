# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws the manual's picture of histogramequalize, on scenes that it makes up.

It needs a build, and Pillow."""

import os
import subprocess
from typing import Any

import numpy as np
from draw_pictures import ROOT, add_balloon
from draw_recipes import BUILD, FONT, INK, LANDSCAPE, PAPER
from PIL import Image, ImageDraw

Array = Any
WIDTH, HEIGHT, GAP, HEADING = 192, 108, 6, 24
MODES = ["clahe", "equalize", "stretch", "plateau"]


def equalized(pixels: Array, settings: str) -> Image.Image:
    is_grey = pixels.ndim == 2
    pipeline = (
        f"fdsrc ! rawvideoparse format={'gray16-le' if is_grey else 'rgb'} width={pixels.shape[1]} "
        f"height={pixels.shape[0]} ! histogramequalize {settings} ! "
        f"video/x-raw,format={'GRAY8' if is_grey else 'RGB'} ! fdsink"
    )
    output = subprocess.check_output(
        ["gst-launch-1.0", "-q", *pipeline.split()],
        input=pixels.tobytes(),
        env={**os.environ, "GST_PLUGIN_PATH": str(BUILD / "plugin")},
    )
    picture = Image.fromarray(np.frombuffer(output, np.uint8).reshape(pixels.shape))
    return picture.resize((WIDTH, HEIGHT), Image.LANCZOS).convert("RGB")


def thermal_scene(landscape: Array) -> Array:
    """It spans 700 of 65536 codes, but for one hot balloon."""
    heat = 7000 + 3 * (255 - landscape)
    add_balloon(heat, 1040, 300, 34, [np.full(3, 30000.0)])
    return heat.mean(axis=2).round().astype("<u2")


def main() -> None:
    landscape = np.asarray(LANDSCAPE, float)
    scenes = [
        ((0.3 * landscape).round().astype(np.uint8), "clip-limit=4"),
        ((0.3 * landscape + 140).round().astype(np.uint8), "clip-limit=4"),
        (thermal_scene(landscape), "clip-limit=200"),
    ]
    columns = {"Before": "strength=0", **{mode: f"mode={mode}" for mode in MODES}}
    size = (len(columns) * (WIDTH + GAP) + GAP, HEADING + len(scenes) * (HEIGHT + GAP))
    page = Image.new("RGB", size, PAPER)
    for column, (title, settings) in enumerate(columns.items()):
        left = GAP + column * (WIDTH + GAP)
        ImageDraw.Draw(page).text((left, 3), title, INK, FONT)
        for row, (pixels, limit) in enumerate(scenes):
            page.paste(
                equalized(pixels, f"{settings} {limit}"), (left, HEADING + row * (HEIGHT + GAP))
            )
    palette = page.quantize(256, Image.MEDIANCUT, kmeans=3, dither=Image.NONE)
    palette.save(ROOT / "docs" / "equalize.png", optimize=True)


if __name__ == "__main__":
    main()
