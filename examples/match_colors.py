#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds people again in a second camera, by the hue and saturation of what they wear.

Figures that are drawn here, with their boxes, stand in for the cameras and their detector."""

from typing import NamedTuple

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0", "GstHistogram": "1.0"})
from gi.repository import GLib, Gst, GstHistogram, GstVideo  # noqa: E402

WIDTH, HEIGHT = 480, 270
CHANNEL = "hsv-h+hsv-s"
PIPELINE = (
    f"appsrc name=in caps=video/x-raw,format=RGB,width={WIDTH},height={HEIGHT},framerate=30/1 ! "
    f"cudahistogram roi-meta=true channels={CHANNEL} post-messages=false "
    'channel-bins="<[hsv-h,bins=30],[hsv-s,bins=32]>" ! appsink name=out async=false sync=false'
)
# A coat and trousers. The first two have the same hues and saturations, paired differently.
CLOTHES = {
    "A": ((200, 40, 40), (130, 150, 210)),
    "B": ((210, 130, 130), (40, 80, 200)),
    "C": ((230, 190, 40), (40, 130, 70)),
    "D": ((150, 60, 180), (230, 190, 40)),
}


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class View(NamedTuple):
    picture: NDArray[np.uint8]
    boxes: list[Box]


def film(names: list[str], light: float, seed: int) -> View:
    """The people from left to right, each at some distance."""
    rng = np.random.default_rng(seed)
    picture = np.full((HEIGHT, WIDTH, 3), 130.0)
    boxes = []
    for i, name in enumerate(names):
        height = int(rng.integers(120, 220))
        box = Box(30 + 112 * i, (HEIGHT - height) // 2, height // 3, height)
        across, down = np.meshgrid(np.linspace(-1, 1, box.width), np.linspace(0, 1, height))
        figure = picture[box.y : box.y + height, box.x : box.x + box.width]
        figure[np.hypot(across / 0.5, (down - 0.09) / 0.09) < 1] = (200, 155, 125)
        figure[(down > 0.5) & (abs(abs(across) - 0.42) < 0.36)] = CLOTHES[name][1]
        figure[(across / 0.95) ** 6 + ((down - 0.37) / 0.19) ** 6 < 1] = CLOTHES[name][0]
        boxes.append(box)
    noisy = picture * light + rng.normal(0, 4, picture.shape)
    return View(noisy.clip(0, 255).astype(np.uint8), boxes)


def describe(pipeline: Gst.Pipeline, view: View) -> list[GLib.Bytes]:
    """The counts of each box."""
    frame = Gst.Buffer.new_wrapped(view.picture.tobytes())
    for box in view.boxes:
        GstVideo.buffer_add_video_region_of_interest_meta(frame, "person", *box)
    pipeline.get_by_name("in").emit("push-buffer", frame)
    measured = pipeline.get_by_name("out").emit("pull-sample")
    report = GstHistogram.Report.from_buffer(measured.get_buffer())
    regions = map(report.get_region, range(report.get_n_regions()))
    return [r.get_channel(CHANNEL).get_counts() for r in regions if r.get_detection()[0]]


def nearest(counts: GLib.Bytes, known: dict[str, GLib.Bytes]) -> tuple[float, str]:
    how = GstHistogram.Comparison.BHATTACHARYYA
    return min(
        (GstHistogram.compare(counts, theirs, how, True), name) for name, theirs in known.items()
    )


def match(first: View, second: View) -> list[tuple[float, str]]:
    """For each box of the second view, the distance and name of the nearest in the first."""
    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.set_state(Gst.State.PLAYING)
    known = dict(zip(CLOTHES, describe(pipeline, first), strict=True))
    matches = [nearest(counts, known) for counts in describe(pipeline, second)]
    pipeline.set_state(Gst.State.NULL)
    return matches


def two_views() -> tuple[View, View]:
    return film(list(CLOTHES), light=1, seed=1), film(["B", "D", "A", "C"], light=0.7, seed=2)


if __name__ == "__main__":
    for index, (distance, name) in enumerate(match(*two_views())):
        print(f"detection-{index} is {name}, at a distance of {distance:.2f}")
