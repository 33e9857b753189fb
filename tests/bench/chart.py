# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws the kernels' times beside their peers'."""

from pathlib import Path

from builds import Rows
from tables import best_cub


def draw(results: Rows, path: Path) -> None:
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
    if not any("npp" in case for case in cases.values()):
        del series["npp"]
    middle = (len(series) - 1) / 2
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    axes = figure.subplots()
    for slot, (key, (label, color)) in enumerate(series.items()):
        times = [{**c, "best-cub": best_cub(c)} if "cub" in c else c for c in cases.values()]
        bars = {
            i + (slot - middle) * 0.21: case[key] for i, case in enumerate(times) if key in case
        }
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
