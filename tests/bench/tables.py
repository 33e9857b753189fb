# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints each section's results as Markdown tables. A figure whose cases did not run is left out."""

from collections.abc import Callable, Iterable
from math import inf, isfinite, nan

import jobs
from builds import RELEASE, Figures, Rows
from cpu_peers import CALC_HIST, SIGNALSTATS

ALGORITHMS = ["shared-atomic", "global-atomic", "sort"]
LIBRARY_JOBS = {
    "frame": "The whole frame",
    "p010": "P010",
    "gray16": "GRAY16",
    "grid": "16x9 grid",
    "boxes": "100 boxes",
    "boxes-x10": "1000 boxes",
    "batch": "A batch of 32 1080p frames",
}

# Frames, detections in each, and elements.
BATCH_JOBS = {
    "One frame to a batch": "1:0:cudahistogram",
    "32 frames": "32:0:cudahistogram",
    "32 frames, packed counts": "32:0:cudahistogram message-counts=packed",
    "32 frames, no messages": "32:0:cudahistogram post-messages=false",
    "32 frames, default alarms": "32:0:cudahistogram post-messages=false ! histogramalarm",
    "One frame with 20 detections": "1:20:cudahistogram roi-meta=true",
    "32 frames with 20 detections each": "32:20:cudahistogram roi-meta=true",
    "One frame, equalised": "1:0:histogramequalize",
    "32 frames, equalised": "32:0:histogramequalize",
}

Row = tuple[str, list[float | str]]


def cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}" if isfinite(value) else ""


def print_table(heading: list[str], rows: Iterable[Row]) -> None:
    lines = [[name, *map(cell, values)] for name, values in rows]
    lines = [line for line in lines if any(line[1:])]
    used = [i for i in range(len(heading)) if any(line[i] for line in lines)]
    if lines:
        for line in [heading, ["---"] * len(heading), *lines]:
            print("| " + " | ".join(line[i] for i in used) + " |")
        print(flush=True)


def figure(rows: Rows, row: str, name: str) -> float:
    return rows.get(row, {}).get(name, nan)


def both(rows: Rows, row: str, name: str) -> list[float | str]:
    """Ours and the release's."""
    refused = f"{RELEASE}refused" in rows[row]
    return [figure(rows, row, name), "refused" if refused else figure(rows, row, RELEASE + name)]


def speed_up(rows: Rows, row: str, name: str) -> float:
    return figure(rows, row, RELEASE + name) / figure(rows, row, name)


def time_ratios(rows: Rows, top: str, bottom: str) -> list[float | str]:
    """For each build. A peer has one time, which stands beside both."""
    released_top = rows.get(top, {}).get(f"{RELEASE}wall", figure(rows, top, "wall"))
    return [
        figure(rows, top, "wall") / figure(rows, bottom, "wall"),
        released_top / figure(rows, bottom, f"{RELEASE}wall"),
    ]


def print_pipelines(rows: Rows) -> None:
    times = ["Wall µs", "Release", "Speed-up", "CPU µs", "Release"]
    memory = ["Peak host MiB", "Release", "Device MiB", "Release"]

    def row(job: jobs.Job) -> Row:
        wall = [*both(rows, job.name, "wall"), speed_up(rows, job.name, "wall")]
        rest = [v for key in ("cpu", "host-mib", "device-mib") for v in both(rows, job.name, key)]
        return job.name, [nan if job.live else value for value in wall] + rest

    print_table(
        ["A frame in CUDA memory", *times, *memory], (row(j) for j in jobs.ON_GPU if j.name in rows)
    )
    idle = figure(rows, jobs.LIVE_IDENTITY.name, "cpu")
    extra = [figure(rows, jobs.LIVE.name, f"{prefix}cpu") - idle for prefix in ("", RELEASE)]
    print_table(
        ["CPU µs a frame over `identity`'s", "Ours", "Release"], [(jobs.LIVE.name, [*extra])]
    )


def print_scopes(rows: Rows) -> None:
    print_table(
        ["A 4K frame in CUDA memory", "Wall µs", "Device MiB"],
        ((name, [figure(rows, name, "wall"), figure(rows, name, "device-mib")]) for name in rows),
    )


def print_cpu_scopes(rows: Rows) -> None:
    def row(name: str) -> Row:
        mode = name.strip("`").removeprefix("mode=")
        ours, peer = figure(rows, name, "wall"), figure(rows, mode, "wall")
        return name, [ours, peer, ours / peer, ours / figure(rows, "waveform", "wall")]

    print_table(
        ["One core, 1080p", "Wall µs", "FFmpeg's", "Time over that", "Time over its waveform"],
        (row(job.name) for job in jobs.CPU_SCOPES),
    )


def print_library(rows: Rows) -> None:
    def row(name: str) -> Row:
        cub = min((t for key, t in rows[name].items() if key.startswith("cub-")), default=nan)
        ours, overlapped = figure(rows, name, "wall"), figure(rows, name, "two-in-flight")
        release = figure(rows, name, f"{RELEASE}wall")
        return LIBRARY_JOBS[name], [ours, overlapped, release, cub, release / ours, cub / ours]

    times = ["Ours", "Two in flight", "Release", "CUB and host statistics"]
    heading = ["Wall µs a frame, through the library", *times, "Speed-up", "Speed over CUB"]
    print_table(heading, map(row, rows))


def best_cub(case: Figures) -> float:
    return min(case.get("cub", nan), case.get("cub-unpadded", inf))


def chose_badly(case: Figures) -> bool:
    """`auto` is taken to have run the algorithm whose time is nearest to its own."""
    times = [case[name] for name in ALGORITHMS]
    return min(times, key=lambda time: abs(time - case["auto"])) != min(times)


def kernel_ratios(rows: Rows) -> Iterable[Row]:
    frames = {name: case for name, case in rows.items() if name.endswith(":frame")}
    for name in ["NV12", "RGBA", "P010"]:
        ratios = [c["auto"] / c["read"] for n, c in frames.items() if n.startswith(f"{name}:3840")]
        yield f"{name} at 4K: time over reading, worst content", [max(ratios, default=nan)]
    ratios = [best_cub(c) / c["auto"] for c in frames.values() if "cub" in c]
    yield "Speed over CUB, worst case", [min(ratios, default=nan)]
    ratios = [c["npp"] / c["auto"] for c in frames.values() if "npp" in c]
    yield "Speed over NPP, worst case", [min(ratios, default=nan)]
    ratios = sorted(c["auto"] / c[f"{RELEASE}auto"] for c in rows.values() if f"{RELEASE}auto" in c)
    if ratios:
        yield "Time over the release's, median", [ratios[len(ratios) // 2]]
        yield "Time over the release's, worst case", [ratios[-1]]
    if rows:
        yield "Cases where `auto` is not the fastest", [str(sum(map(chose_badly, rows.values())))]


def print_kernels(rows: Rows) -> None:
    rows = {name: case for name, case in rows.items() if "auto" in case}
    columns = {
        "read": "Reading", "auto": "Ours", f"{RELEASE}auto": "Release", "with-memset": "With memset",
        "cub": "CUB", "cub-unpadded": "CUB, unpadded", "npp": "NPP",
        "to-host": "Tallies to host", f"{RELEASE}to-host": "Release",
        **{name: f"`{name}`" for name in ALGORITHMS[1:]},
    }  # fmt: skip
    print_table(
        ["GPU µs", *columns.values(), "Speed over CUB"],
        (
            (name, [*(case.get(key, nan) for key in columns), best_cub(case) / case["auto"]])
            for name, case in rows.items()
        ),
    )
    print_table(["Over those cases", "Figure"], kernel_ratios(rows))


def print_sources(rows: Rows) -> None:
    host, streams = "NV12:3840x2160:footage:host", "NV12:1920x1080:footage:streams"
    ratios = [
        ("Pinned memory: time over a copy", host, "ours-pinned", "copy-pinned"),
        ("Pageable memory: time over a copy", host, "ours-pageable", "copy-pageable"),
        ("16 NVDEC streams: share of their frame rate", streams, "ours-fps", "identity-fps"),
    ]
    print_table(
        ["Other sources of frames", "Ours", "Release"],
        (
            (
                name,
                [figure(rows, row, p + top) / figure(rows, row, p + bottom) for p in ("", RELEASE)],
            )
            for name, row, top, bottom in ratios
        ),
    )


def print_batches(rows: Rows) -> None:
    def row(name: str, case: str) -> Row:
        alone = next(c for c in BATCH_JOBS.values() if c.startswith(f"1:{case.split(':')[1]}:"))
        return name, [figure(rows, case, "wall"), time_ratios(rows, alone, case)[0]]

    print_table(
        ["A 1080p frame in DeepStream", "Wall µs", "Speed over a frame alone"],
        (row(*job) for job in BATCH_JOBS.items()),
    )


def print_cpu(rows: Rows) -> None:
    plain = jobs.PLAIN.name
    print_table(
        ["One core, 1080p", "Wall µs", "Release", "Speed-up", "Over the plain count", "Release"],
        (
            (n, [*both(rows, n, "wall"), speed_up(rows, n, "wall"), *time_ratios(rows, n, plain)])
            for n in rows
        ),
    )
    peers = [
        *(
            (f"`videoanalyse`, {c}", peer.name, ours.name)
            for c, (ours, peer) in jobs.CONTENTS.items()
        ),
        (CALC_HIST, CALC_HIST, plain),
        (f"{SIGNALSTATS}, with six channels", SIGNALSTATS, jobs.DERIVED.name),
    ]
    print_table(
        ["Speed over", "Ours", "Release"],
        ((name, time_ratios(rows, peer, ours)) for name, peer, ours in peers),
    )


def print_threads(rows: Rows) -> None:
    one = jobs.ON_THREADS[1].name
    print_table(
        ["Threads", "Wall µs", "Release", "Speed over one", "Release"],
        ((name, [*both(rows, name, "wall"), *time_ratios(rows, one, name)]) for name in rows),
    )


def print_profiles(rows: Rows) -> None:
    def over_default(name: str) -> float:
        default = rows.get(f"Default alarms on {name.split(' on ', 1)[1]}", {})
        return rows[name]["wall"] / default.get("wall", nan)

    print_table(
        ["Rules", "Time", "CPU time", "Over the default alarms"],
        [(name, [row["wall"], row["cpu"], over_default(name)]) for name, row in rows.items()],
    )


def print_regions(rows: Rows) -> None:
    def row(name: str) -> Row:
        job, wall = name.split(": ")[0], rows[name].get("wall", nan)
        over = wall / figure(rows, f"{job}: rectangle", "wall")
        less = wall - figure(rows, f"{job}: `identity`", "wall")
        peer = figure(rows, name, "opencv")
        return name, [wall, over, less, peer, peer / wall]

    ratios = ["Over the rectangle", "Less `identity`'s", "OpenCV's", "Speed over that"]
    print_table(["Regions", "Wall µs", *ratios], map(row, rows))


def print_equalize(rows: Rows) -> None:
    def row(name: str) -> Row:
        gpu, copy, wall, copy_wall, peer = (
            figure(rows, name, key) for key in ("gpu", "copy", "wall", "copy wall", "opencv")
        )
        return name, [gpu, copy, gpu / copy, wall, copy_wall, peer, peer / wall]

    on_gpu = ["GPU µs", "A copy's", "Over that"]
    heading = ["Equalising", *on_gpu, "Wall µs", "A copy's", "OpenCV's", "Speed over that"]
    print_table(heading, map(row, rows))


def print_check(rows: Rows) -> None:
    def row(name: str) -> Row:
        over = [rows[name][time] / figure(rows, "`check`", time) for time in ("wall", "cpu")]
        return name, [rows[name]["wall"], rows[name]["cpu"], *over]

    heading = [
        "A frame of a file",
        "Wall µs",
        "CPU µs",
        "Wall time over `check`'s",
        "CPU time over `check`'s",
    ]
    print_table(heading, map(row, rows))


SECTIONS: dict[str, Callable[[Rows], None]] = {
    "pipelines": print_pipelines,
    "scopes": print_scopes,
    "profiles": print_profiles,
    "regions": print_regions,
    "equalize": print_equalize,
    "library": print_library,
    "kernels": print_kernels,
    "sources": print_sources,
    "batches": print_batches,
    "cpu": print_cpu,
    "cpu_scopes": print_cpu_scopes,
    "cpu_profiles": print_profiles,
    "cpu_regions": print_regions,
    "cpu_equalize": print_equalize,
    "threads": print_threads,
    "check": print_check,
    "cpu_check": print_check,
}
