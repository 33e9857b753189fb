# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs us beside our peers on the same frames, and prints each figure beside its target."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import tables

FOLDER = Path(os.environ.get("BUILD_DIR", "build"), "tests", "bench")
NO_GPU = 77
SIZES = ["1280x720", "1920x1080", "3840x2160", "7680x4320"]
FORMATS = ["NV12", "I420", "YUY2", "RGBA", "P010", "v210", "GRAY16"]
CONTENTS = ["footage", "noise", "flat", "two-valued"]
TASKS = ["grid", "regions", "regions-x10", "derived"]
GPU_CASES = [
    *(
        f"{name}:{size}:{content}:frame"
        for size in SIZES
        for name in FORMATS
        for content in CONTENTS
    ),
    *(f"NV12:3840x2160:footage:{task}" for task in TASKS),
    "NV12:12288x6912:footage:frame",
]


def prepare_footage(clip: Path | None) -> None:
    """Without a clip, uses what an earlier run left, as a host without FFmpeg must."""
    frame, stream = FOLDER / "footage.yuv", FOLDER / "footage.h264"
    if clip:
        ffmpeg = ["ffmpeg", "-v", "error", "-y", "-i", str(clip)]
        subprocess.check_call(
            [*ffmpeg, "-frames:v", "1", "-s", "1920x1080", "-pix_fmt", "yuv420p", frame]
        )
        subprocess.check_call([*ffmpeg, "-an", "-c", "copy", "-bsf", "h264_mp4toannexb", stream])
    elif not frame.exists():
        sys.exit("Name a 1080p H.264 clip to take the footage from.")
    os.environ.update(BENCH_FOOTAGE=str(frame), BENCH_STREAM=str(stream))


def run(program: str, arguments: list[str]) -> tables.Results:
    lines = subprocess.check_output([FOLDER / program, *arguments], text=True).splitlines()
    return {case.pop("case"): case for case in map(json.loads, lines)}


def time_signalstats(mean_luma: float) -> float:
    """The filter's own share of FFmpeg's CPU time."""
    frames = 50

    def run_filter(name: str) -> tuple[float, str]:
        command = f"ffmpeg -benchmark -filter_threads 1 -stream_loop {frames - 1} -f rawvideo -s 1920x1080 -pix_fmt yuv420p"
        output = ["-i", os.environ["BENCH_FOOTAGE"], "-vf", name, "-f", "null", "-"]
        log = subprocess.run(
            [*command.split(), *output], capture_output=True, text=True, check=True
        ).stderr
        return float(re.findall(r"utime=([\d.]+)", log)[0]), log

    (with_filter, log), (without, _) = run_filter("signalstats,metadata=print"), run_filter("null")
    if abs(float(re.findall(r"YAVG=([\d.]+)", log)[0]) - mean_luma) > 0.01:
        sys.exit("signalstats' mean is wrong")
    return (with_filter - without) / frames * 1e6


def time_python_peers() -> dict[str, float]:
    import cv2
    import numpy as np

    cv2.setNumThreads(1)
    luma = 1920 * 1080
    planes = [
        p.reshape(-1, 960)
        for p in np.split(np.fromfile(os.environ["BENCH_FOOTAGE"], np.uint8), [luma, luma * 5 // 4])
    ]
    times = []
    for _ in range(51):
        start = time.perf_counter()
        counts = [cv2.calcHist([plane], [0], None, [256], [0, 256]) for plane in planes]
        times.append((time.perf_counter() - start) * 1e6)
    if any(
        (found.ravel() != np.bincount(p.ravel(), minlength=256)).any()
        for found, p in zip(counts, planes, strict=True)
    ):
        sys.exit("calcHist's counts are wrong")
    peers = {"calcHist": statistics.median(times)}
    if shutil.which("ffmpeg"):
        peers["signalstats"] = time_signalstats(float(planes[0].mean()))
    return peers


def has_gpu() -> bool:
    program = FOLDER / "bench_gpu"
    status = subprocess.call([program]) if program.exists() else NO_GPU
    if status not in (0, NO_GPU):
        sys.exit(f"{program} cannot run.")
    return status == 0


def measure(only: str) -> tables.Results:
    results = run("bench_element", ["cpu", "threads"])
    results[tables.CPU_FOOTAGE] |= time_python_peers()
    if not has_gpu():
        print("The GPU benchmarks are skipped.", file=sys.stderr)
        return results
    results |= run("bench_element", ["device", "host", "scopes", "streams"])
    return results | run("bench_gpu", [case for case in GPU_CASES if re.search(only, case)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("clip", nargs="?", type=Path, help="1080p H.264 footage")
    parser.add_argument("--only", default="", metavar="REGEX", help="the kernel cases to run")
    parser.add_argument("--save", type=Path, default=FOLDER / "results.json", metavar="FILE")
    parser.add_argument("--load", type=Path, metavar="FILE", help="report saved results instead")
    parser.add_argument("--chart", type=Path, metavar="FILE.png")
    arguments = parser.parse_args()
    if not arguments.load:
        prepare_footage(arguments.clip)
        arguments.save.write_text(json.dumps(measure(arguments.only)))
    results = json.loads((arguments.load or arguments.save).read_text())
    tables.print_all(results)
    if arguments.chart:
        tables.draw_chart(results, arguments.chart)


if __name__ == "__main__":
    main()
