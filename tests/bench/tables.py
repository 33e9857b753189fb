# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns benchmark results into Markdown tables and a chart."""

import contextlib
from collections.abc import Callable, Iterable
from pathlib import Path

Results = dict[str, dict[str, float]]

CPU_FOOTAGE = "I420:1920x1080:footage:cpu"
ALGORITHMS = ["shared-atomic", "global-atomic", "sort"]
# Two timings of one thing differ by about this much.
NOISE = 1.05


def print_table(heading: list[str], rows: Iterable[list[str]]) -> None:
    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def best_cub(case: dict[str, float], suffix: str = "") -> float:
    return min(case[f"cub{suffix}"], case.get(f"cub-unpadded{suffix}", float("inf")))


def count_bad_choices(cases: list[dict[str, float]]) -> int:
    """`auto` is taken to have run the algorithm whose time is nearest to its own."""
    if not cases:
        raise ValueError("no kernels were timed")
    times = [(case["auto"], [case[name] for name in ALGORITHMS]) for case in cases]
    return sum(min(each, key=lambda time: abs(time - auto)) != min(each) for auto, each in times)


def targets(results: Results) -> list[tuple[str, Callable[[], float], str, float]]:
    """Each is a name, how to work out its figure, and the bound on that."""
    frames = {name: case for name, case in results.items() if name.endswith(":frame")}

    def at_4k(task: str = "frame", name: str = "NV12") -> dict[str, float]:
        return results[f"{name}:3840x2160:footage:{task}"]

    def worst_over_read(name: str) -> Callable[[], float]:
        return lambda: max(
            c["auto"] / c["read"] for n, c in frames.items() if n.startswith(f"{name}:3840")
        )

    def over_cub(name: str) -> Callable[[], float]:
        return lambda: best_cub(at_4k(name=name)) / at_4k(name=name)["auto"]

    def ratio(case: str, top: str, bottom: str) -> Callable[[], float]:
        return lambda: results[case][top] / results[case][bottom]

    def cpu(content: str) -> float:
        return results[f"I420:1920x1080:{content}:cpu"]["ours"]

    four_k, kernels = (
        "NV12:3840x2160:footage",
        [case for case in results.values() if "auto" in case],
    )
    return [
        *((f"{n}: GPU time over reading, worst content", worst_over_read(n), "<=", 1.2) for n in ["NV12", "RGBA", "P010"]),
        *((f"{n}: speed over CUB", over_cub(n), ">=", x) for n, x in [("NV12", 1.9), ("RGBA", 1.3), ("P010", 8), ("GRAY16", 4)]),
        ("Speed over CUB, worst case", lambda: min(best_cub(c) / c["auto"] for c in frames.values() if "cub" in c), ">=", 1),
        ("Speed over NPP, worst case", lambda: min(c["npp"] / c["auto"] for c in frames.values() if "npp" in c), ">=", 1),
        ("Cases where `auto` is not the fastest algorithm", lambda: count_bad_choices(kernels), "<=", 0),
        ("NV12: time to host over CUB's", lambda: at_4k()["to-host"] / best_cub(at_4k(), "-to-host"), "<=", 0.5),
        ("16x9 grid: GPU time over the frame's", lambda: at_4k("grid")["auto"] / at_4k()["auto"], "<=", 2),
        ("100 regions: GPU time over the frame's", lambda: at_4k("regions")["auto"] / at_4k()["auto"], "<=", 2),
        ("16x9 grid: speed over CUB", ratio(f"{four_k}:grid", "cub", "auto"), ">=", 20),
        ("100 regions: speed over CUB", ratio(f"{four_k}:regions", "cub", "auto"), ">=", 20),
        ("10x the regions: GPU time", lambda: at_4k("regions-x10")["auto"] / at_4k("regions")["auto"], "<=", 10),
        ("10.2x the pixels: GPU time", lambda: frames["NV12:12288x6912:footage:frame"]["auto"] / at_4k()["auto"], "<=", 10.24),
        ("`y,u,v,r,g,b,sat,hue,diff`: GPU time, us", lambda: at_4k("derived")["auto"], "<=", 100),
        ("Element on CUDA memory: us more than `identity`", lambda: at_4k("device")["ours"] - at_4k("device")["identity"], "<=", 40),
        ("Element on pinned memory: time over a copy", ratio(f"{four_k}:host", "ours-pinned", "copy-pinned"), "<=", 1.2),
        ("Element on pageable memory: time over a copy", ratio(f"{four_k}:host", "ours-pageable", "copy-pageable"), "<=", 1.2),
        ("Element's device memory, MiB", lambda: at_4k("device")["device-mib"], "<=", 16),
        ("16 NVDEC streams: share of their frame rate", ratio("NV12:1920x1080:footage:streams", "ours-fps", "identity-fps"), ">=", 0.97),
        ("Slowest scope: us more than `identity`", lambda: max(c["ours"] - c["identity"] for n, c in results.items() if ":scope-" in n), "<=", 1000),
        ("CPU: speed over `videoanalyse`", ratio(CPU_FOOTAGE, "videoanalyse", "ours"), ">=", 3),
        ("CPU: speed over calcHist", ratio(CPU_FOOTAGE, "calcHist", "ours"), ">=", 2),
        ("CPU, `y,u,v,sat,hue,diff`: speed over signalstats", ratio(CPU_FOOTAGE, "signalstats", "ours-derived"), ">=", 4),
        ("CPU: time on flat frames over noise", lambda: cpu("flat") / cpu("noise"), "<=", NOISE),
        ("CPU: speed of 8 threads over 1", ratio("I420:3840x2160:footage:threads", "1", "8"), ">=", 6.4),
    ]  # fmt: skip


def target_rows(results: Results) -> Iterable[list[str]]:
    for name, figure, relation, bound in targets(results):
        # A target whose cases did not run is left out.
        with contextlib.suppress(KeyError, ValueError):
            value = figure()
            met = value <= bound if relation == "<=" else value >= bound
            yield [name, f"{value:.4g}", f"{relation} {bound:g}", "met" if met else "**missed**"]


def print_all(results: Results) -> None:
    columns = [
        "read",
        "auto",
        "with-memset",
        "cub",
        "cub-unpadded",
        "npp",
        "to-host",
        *ALGORITHMS[1:],
    ]
    kernel_rows = [
        [name, *(f"{case[c]:.1f}" if c in case else "" for c in columns)]
        for name, case in results.items()
        if "auto" in case
    ]
    other_rows = [
        [name, ", ".join(f"{key} {value:.1f}" for key, value in case.items())]
        for name, case in results.items()
        if "auto" not in case
    ]
    if kernel_rows:
        print_table(["Microseconds", *columns], kernel_rows)
    print_table(["Case", "Microseconds, unless named otherwise"], other_rows)
    print_table(["What", "Figure", "Target", ""], target_rows(results))


def draw_chart(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    cases = {
        n.split(":")[0]: c for n, c in results.items() if n.endswith(":3840x2160:footage:frame")
    }
    series = {
        "read": ("Only reading it", "#b8bcc2"),
        "auto": ("cudahistogram", "#1f77b4"),
        "best-cub": ("CUB", "#e08a1e"),
        "npp": ("NPP", "#8c564b"),
    }
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    axes = figure.subplots()
    for slot, (key, (label, color)) in enumerate(series.items()):
        times = [{**c, "best-cub": best_cub(c)} if "cub" in c else c for c in cases.values()]
        bars = {i + (slot - 1.5) * 0.21: case[key] for i, case in enumerate(times) if key in case}
        drawn = axes.bar(list(bars), list(bars.values()), 0.2, label=label, color=color)
        axes.bar_label(drawn, [f"{t:.{1 if t < 10 else 0}f}" for t in bars.values()], fontsize=8)
    axes.set_xticks(range(len(cases)), list(cases))
    axes.set_yscale("log")
    axes.set_ylim(1, 600)
    axes.set_yticks([1, 10, 100], ["1", "10", "100"])
    axes.set_ylabel("Microseconds (log scale)")
    axes.set_title("GPU time for a 4K frame of footage; lower is better", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncol=4, loc="upper left")
    figure.savefig(path, dpi=110)
