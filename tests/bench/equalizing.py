# SPDX-License-Identifier: LGPL-2.1-or-later
"""The equaliser's jobs: in pipelines, beside a copy on the GPU, and beside OpenCV on the CPU."""

import importlib.util
import os
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from answers import expect
from builds import PROGRAMS, Figures
from footage import HEIGHT, WIDTH, Array
from jobs import HD, NV12, P010, Job

TASKS = ["smooth", "equalize", "stretch", "plateau"]
GPU_CASES = [
    *(f"NV12:3840x2160:{content}:clahe" for content in ["footage", "noise", "flat"]),
    *(f"NV12:3840x2160:footage:{task}" for task in TASKS),
    "NV12:1920x1080:footage:clahe",
    *(f"{name}:3840x2160:footage:clahe" for name in ["P010", "YUY2", "RGBA", "v210", "GRAY16"]),
    "GRAY16:640x512:footage:plateau",
]
CPU_CASES = [
    *(
        f"{name}:{WIDTH}x{HEIGHT}:{case}"
        for name in ["GRAY8", "GRAY16"]
        for case in ["footage:clahe", "noise:clahe", "footage:smooth", "footage:equalize"]
    ),
    *(f"{name}:{WIDTH}x{HEIGHT}:footage:clahe" for name in ["NV12", "P010", "RGBA", "v210"]),
]
ON_GPU = [
    Job("Default properties", NV12, "histogramequalize"),
    Job("`smoothing=1`", NV12, "histogramequalize smoothing=1"),
    Job("P010", P010, "histogramequalize"),
    Job("1080p", HD, "histogramequalize"),
]
HAS_OPENCV = importlib.util.find_spec("cv2") is not None
TURNS, REPEATS = 5, 15


def time_opencv(before: Array, after: Array) -> float:
    import cv2

    cv2.setNumThreads(1)
    clahe, output, times = cv2.createCLAHE(2, (8, 8)), before.copy(), []
    for _ in range(REPEATS):
        start = time.perf_counter()
        clahe.apply(before, output)
        times.append((time.perf_counter() - start) * 1e6)
    expect("the most that OpenCV's CLAHE differs", abs(output.astype(int) - after).max() <= 1, True)
    return statistics.median(times)


def time_on_cpu(case: str) -> Figures:
    """We and OpenCV take turns, and each keeps its best."""
    path = Path(os.environ["BENCH_FOOTAGE"]).with_name("equalized.raw")
    has_peer = HAS_OPENCV and case.startswith("GRAY") and case.endswith("clahe")
    ours, theirs = [], []
    for _ in range(TURNS):
        ours.append(float(subprocess.check_output([PROGRAMS / "bench_equalize_cpu", case, path])))
        if has_peer:
            frames = np.fromfile(path, "u1" if case.startswith("GRAY8") else "<u2")
            theirs.append(time_opencv(*frames.reshape(2, HEIGHT, WIDTH)))
    return {"wall": min(ours)} | ({"opencv": min(theirs)} if theirs else {})
