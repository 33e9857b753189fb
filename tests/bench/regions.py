# SPDX-License-Identifier: LGPL-2.1-or-later
"""Shapes beside their bounding rectangles, and joint histograms beside OpenCV's."""

import functools
import os
import statistics
import struct
import time
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from answers import check_channel, expect
from footage import N_FRAMES, Array, Video, colors, planes, written
from jobs import ALARMS, HD, NV12, P010, Job

HUE_SATURATION, RGB_CUBE = "hsv-h+hsv-s", "r+g+b"
AXIS_BINS = {"hsv-h": 30, "hsv-s": 32, "r": 8, "g": 8, "b": 8}
# It touches each side of the frame, so that its bounding rectangle takes the quickest path.
PENTAGON = np.array([(0.5, 0), (1, 0.4), (0.8, 1), (0.2, 1), (0, 0.4)])
SHAPES = ["rectangle", "polygon", "mask", "noise"]
BGR = Video("BGR")


@functools.cache
def pixels_inside(shape: str, width: int, height: int) -> Array:
    inside = np.ones((height, width), bool)
    if shape == "polygon":
        y, x = np.ogrid[0.5:height, 0.5:width]  # type: ignore[misc]
        corners = PENTAGON * (width, height)
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            side = (x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)
            inside &= side <= 0 if y1 < y0 else side < 0
    elif shape == "mask":
        inside[height // 20 : height // 8, width // 20 : width // 4] = False
    elif shape == "noise":
        inside = np.random.default_rng(0).random((height, width)) < 0.5
    return inside


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@functools.cache
def mask_file(shape: str, width: int, height: int) -> Path:
    """A GPU host may have no imaging library."""
    path = Path(os.environ["BENCH_FOOTAGE"]).with_name(f"{shape}-{width}.png")
    rows = np.pad(np.packbits(pixels_inside(shape, width, height), axis=1), [(0, 0), (1, 0)])
    header = struct.pack(">IIB4x", width, height, 1)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(rows.tobytes())), (b"IEND", b"")]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in chunks))
    return path


def hues_and_saturations(rgb: Array) -> list[Array]:
    r, g, b = np.moveaxis(rgb.astype(np.int32), -1, 0)
    value = np.maximum(np.maximum(r, g), b)
    spread = value - np.minimum(np.minimum(r, g), b)
    sixths = np.select([value == r, value == g], [g - b, b - r + 2 * spread], r - g + 4 * spread)
    return [
        (factor * np.rint(scale * 4096 / divisor.clip(1)).astype(np.int32) + 2048 >> 12) % codes
        for factor, scale, divisor, codes in [(sixths, 30, spread, 180), (spread, 255, value, 256)]
    ]


@functools.cache
def cells(video: Video, channel: str) -> Array:
    """Of each pixel of the second frame."""
    rgb = colors(video, 1)
    if channel == RGB_CUBE:
        return (rgb // 32) @ np.array([64, 8, 1])
    hues, saturations = hues_and_saturations(rgb)
    return hues // 6 * 32 + saturations // 8


@dataclass(frozen=True)
class RegionJob(Job):
    shape: str = ""
    detection_size: str = ""  # of each of 100, as WIDTHxHEIGHT

    @property
    def options(self) -> list[str]:
        options = [f"--detections={self.detection_size}"] if self.detection_size else []
        return options + [f"--read-column={self.channels}-counts"] * self.read

    def region(self) -> str:
        if self.shape == "polygon":
            return f"polygon=<{','.join(map(str, (PENTAGON * self.video.size).ravel()))}>"
        if self.shape in ("rectangle", "empty"):
            return "width=0" if self.shape == "empty" else "x=0"
        return f"mask={mask_file(self.shape, *self.video.size)}"

    def elements(self, backend: str) -> str:
        settings = [self.element]
        if "+" in self.channels:
            axes = (f"[{name},bins={AXIS_BINS[name]}]" for name in self.channels.split("+"))
            settings.append(f'channel-bins="<{",".join(axes)}>"')
        if self.shape:
            settings.append(f'regions="<[zone,{self.region()}]>"')
        if self.detection_size and self.is_ours:
            settings.append("roi-meta=true")
        plain = Job(self.name, self.video, " ".join(settings), self.after, self.channels)
        return plain.elements(backend)

    def check_joint(self, region: dict[str, Any], inside: Array) -> None:
        x, y, width, height = (int(region[f"region-{n}"]) for n in ("x", "y", "width", "height"))
        box = np.s_[y : y + height, x : x + width]
        found = np.array(region[f"{self.channels}-counts"])
        wanted = np.bincount(cells(self.video, self.channels)[box][inside[box]], None, len(found))
        expect("the samples in cells", found.sum(), wanted.sum())
        # From YUV, a conversion may round either way.
        misplaced = abs(found - wanted).sum() / max(wanted.sum(), 1)
        expect("the share in other cells", misplaced, 0, 0 if self.video == BGR else 0.02)

    def check(self, message: dict[str, Any]) -> None:
        regions = message["regions"]
        inside = pixels_inside(self.shape, *self.video.size)
        expect("regions", len(regions), 101 if self.detection_size else 1)
        for region in regions[::10] if "+" in self.channels else []:
            self.check_joint(region, inside)
        for i, plane in enumerate([] if "+" in self.channels else planes(self.video, 1)):
            counted = plane[inside[::2, ::2] if i else inside]
            tallies = np.bincount(counted, minlength=2**self.video.depth)
            check_channel(regions[0], "yuv"[i], tallies, self.bins)


def in_each_shape(name: str, video: Video, **settings: Any) -> list[RegionJob]:
    return [RegionJob(f"{name}: {shape}", video, shape=shape, **settings) for shape in SHAPES]


def detection_jobs(size: str) -> list[RegionJob]:
    """An empty region takes the place of the whole frame, as in the recipe."""
    name = f"100 detections of {size}"
    ways = [
        ("with the frame", "", False),
        ("alone", "empty", False),
        ("alone, read", "empty", True),
    ]
    like = RegionJob(name, NV12, "cudahistogram", channels=HUE_SATURATION, detection_size=size)
    return [
        RegionJob(f"{name}: `identity`", NV12, "identity", detection_size=size),
        *(
            replace(like, name=f"{name}: {way}", shape=shape, read=read)
            for way, shape, read in ways
        ),
    ]


ON_GPU = [
    *in_each_shape("NV12", NV12),
    *in_each_shape("P010", P010),
    *in_each_shape("Default alarms", NV12, after=ALARMS),
    *in_each_shape(f"`{HUE_SATURATION}`", NV12, channels=HUE_SATURATION),
    *detection_jobs("128x128"),
    *detection_jobs("150x400"),
]
JOINTS_ON_CPU = {
    f"`{channel}` from {video.format}": (video, channel)
    for video, channel in [(BGR, HUE_SATURATION), (HD, HUE_SATURATION), (BGR, RGB_CUBE)]
}
ON_CPU = [
    *in_each_shape("NV12", HD),
    *(
        job
        for name, (video, channel) in JOINTS_ON_CPU.items()
        for job in in_each_shape(name, video, channels=channel)
    ),
]


def time_opencv(job: RegionJob) -> float:
    """On one thread, into arrays that it has already."""
    import cv2

    cv2.setNumThreads(1)
    video, channel, shape = job.video, job.channels, job.shape
    mask = None if shape == "rectangle" else pixels_inside(shape, *video.size).astype(np.uint8)
    bgr, hsv = (np.empty((*video.size[::-1], 3), np.uint8) for _ in range(2))

    def count(frame: Array) -> Array:
        if video != BGR:
            frame = cv2.cvtColor(frame, cv2.COLOR_YUV2BGR_NV12, bgr)
        if channel == RGB_CUBE:
            return cv2.calcHist([frame], [2, 1, 0], mask, [8] * 3, [0, 256] * 3)
        cv2.cvtColor(frame, cv2.COLOR_BGR2HSV, hsv)
        return cv2.calcHist([hsv], [0, 1], mask, [30, 32], [0, 180, 0, 256])

    frames = np.fromfile(written(video), np.uint8).reshape(
        N_FRAMES, *(bgr.shape if video == BGR else (-1, video.size[0]))
    )
    times = []
    for frame in [*frames] * 4:
        start = time.perf_counter()
        count(frame)
        times.append((time.perf_counter() - start) * 1e6)
    expect(
        "calcHist's samples",
        count(frames[1]).sum(dtype=float),
        pixels_inside(shape, *video.size).sum(),
    )
    return statistics.median(times)
