# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks what a pipeline said about the footage's second frame, against NumPy."""

import functools
import math
from typing import Any

import numpy as np
from footage import Array, Video, colors, planes

Rectangle = tuple[int, int, int, int]
# Regions are checked at even intervals, up to about this many.
MOST_REGIONS = 24


class WrongAnswer(Exception):
    pass


def expect(what: str, found: Any, wanted: Any, tolerance: float = 0) -> None:
    if not (abs(found - wanted) <= tolerance if tolerance else found == wanted):
        raise WrongAnswer(f"{what} is {str(found)[:80]}, not {str(wanted)[:80]}")


def samples(video: Video, channel: str, rectangle: Rectangle, index: int = 1) -> Array:
    plane = planes(video, index)["yuv".index(channel)]
    across, down = video.size[0] // plane.shape[1], video.size[1] // plane.shape[0]
    x, y, width, height = rectangle
    rows = slice(math.ceil(y / down), math.ceil((y + height) / down))
    return plane[rows, math.ceil(x / across) : math.ceil((x + width) / across)]


@functools.cache
def tallies(video: Video, channel: str, rectangle: Rectangle) -> Array:
    if channel == "diff":
        values = abs(samples(video, "y", rectangle).astype(int) - samples(video, "y", rectangle, 0))
    elif channel in ("sat", "hue"):
        u, v = (samples(video, name, rectangle) - 2.0 ** (video.depth - 1) for name in "uv")
        # The nudge keeps the multiples of 45 degrees from rounding down.
        hue = (180 + np.degrees(np.arctan2(u, v)) + 1e-11) % 360
        values = (hue if channel == "hue" else np.sqrt(u * u + v * v)).astype(int)
    else:
        values = samples(video, channel, rectangle)
    return np.bincount(values.ravel(), minlength=360 if channel == "hue" else 2**video.depth)


def check_channel(region: dict[str, Any], channel: str, counted: Array, bins: int) -> None:
    codes, total = np.arange(len(counted)), counted.sum()
    counts = np.bincount(codes * bins // len(counted), counted).astype(int).tolist()
    expect(f"{channel}-counts", region[f"{channel}-counts"], counts)
    shares, mean = counted[counted > 0] / total, (codes * counted).sum() / total
    wanted = {
        "min": codes[counted > 0][0],
        "max": codes[counted > 0][-1],
        "entropy": -(shares * np.log2(shares)).sum(),
        **{f"p{p}": np.argmax(counted.cumsum() * 100 >= p * total) for p in (1, 10, 50, 90, 99)},
    }
    if channel != "hue":
        wanted |= {"mean": mean, "stddev": math.sqrt(((codes - mean) ** 2 * counted).sum() / total)}
    for name, value in wanted.items():
        expect(f"{channel}-{name}", region[f"{channel}-{name}"], value, 1e-6)


def check_message(
    message: dict[str, Any], video: Video, rectangles: list[Rectangle], channels: str, bins: int
) -> None:
    if "luma-average" in message:
        expect("luma-average", message["luma-average"], planes(video, 1)[0].mean() / 255, 5e-3)
        return
    regions = message["regions"]
    sides = ("x", "y", "width", "height")
    expect("regions", [tuple(r[f"region-{side}"] for side in sides) for r in regions], rectangles)
    expect("the means read", message["sum-of-means"], sum(r["y-mean"] for r in regions), 1e-3)
    expect("the counts read", message["bytes-of-counts"], 8 * bins * len(regions))
    for i in {*range(0, len(regions), len(regions) // MOST_REGIONS + 1), len(regions) - 1}:
        for channel in channels.split(","):
            if channel in ("r", "g", "b"):
                found = regions[i][f"{channel}-mean"]
                wanted = colors(video, 1)[..., "rgb".index(channel)].mean()
                expect(f"{channel}-mean", found, wanted, 0.1)
            else:
                check_channel(regions[i], channel, tallies(video, channel, rectangles[i]), bins)
