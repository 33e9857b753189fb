# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the peers on the CPU that are not GStreamer elements, where they are installed."""

import importlib.util
import os
import re
import shutil
import statistics
import subprocess
import time

import numpy as np
from answers import expect
from footage import HEIGHT, N_FRAMES, WIDTH, decoded_planes

CALC_HIST, SIGNALSTATS = "OpenCV's calcHist", "FFmpeg's signalstats"
# What FFmpeg has for each of our modes. These only draw the scope, and blend it over nothing.
SCOPE_FILTERS = {
    "histogram": "histogram",
    "waveform": "waveform",
    "parade": "format=gbrp,waveform=components=7:display=parade",
    "vectorscope": "vectorscope",
    "false-color": "pseudocolor=preset=range1",
}


def time_calc_hist() -> float:
    import cv2

    cv2.setNumThreads(1)
    times = []
    for planes in [decoded_planes(i) for i in range(N_FRAMES)] * 6:
        start = time.perf_counter()
        counts = [cv2.calcHist([plane], [0], None, [256], [0, 256]) for plane in planes]
        times.append((time.perf_counter() - start) * 1e6)
    for found, plane in zip(counts, planes, strict=True):
        wanted = np.bincount(plane.ravel(), minlength=256)
        expect("calcHist's counts", found.ravel().tolist(), wanted.tolist())
    return statistics.median(times)


def time_filter(graph: str) -> tuple[float, str]:
    """The filter's own share of FFmpeg's CPU time, and its log."""
    loops = 12

    def run_filter(name: str) -> tuple[float, str]:
        command = f"ffmpeg -benchmark -filter_threads 1 -stream_loop {loops - 1} -f rawvideo -s {WIDTH}x{HEIGHT} -pix_fmt yuv420p"
        output = ["-i", os.environ["BENCH_FOOTAGE"], "-vf", name, "-f", "null", "-"]
        log = subprocess.run(
            [*command.split(), *output], capture_output=True, text=True, check=True
        ).stderr
        return float(re.findall(r"utime=([\d.]+)", log)[0]), log

    (with_filter, log), (without, _) = run_filter(graph), run_filter("null")
    return (with_filter - without) / (loops * N_FRAMES) * 1e6, log


def time_signalstats() -> float:
    microseconds, log = time_filter("signalstats,metadata=print")
    mean = float(re.findall(r"YAVG=([\d.]+)", log)[0])
    expect("signalstats' mean", mean, decoded_planes(0)[0].mean(), 0.01)
    return microseconds


def time_scope(mode: str) -> float:
    return statistics.median(time_filter(SCOPE_FILTERS[mode])[0] for _ in range(5))


HAS_FFMPEG = shutil.which("ffmpeg") is not None
INSTALLED = {
    **({CALC_HIST: time_calc_hist} if importlib.util.find_spec("cv2") else {}),
    **({SIGNALSTATS: time_signalstats} if HAS_FFMPEG else {}),
}
