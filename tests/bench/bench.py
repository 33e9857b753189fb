# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs us beside a release and our peers on the same frames, and checks everyone's answers."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import chart
import check_speed
import cpu_peers
import equalizing
import footage
import jobs
import regions
import tables
import whole_cost
from builds import BUILD, PROGRAMS, RELEASE, Build, Results, open_build

NO_GPU = 77
SIZES = ["1280x720", "1920x1080", "3840x2160", "7680x4320"]
FORMATS = ["NV12", "I420", "YUY2", "RGBA", "P010", "v210", "GRAY16"]
CONTENTS = ["footage", "noise", "flat", "two-valued"]
KERNEL_CASES = [
    *(f"{name}:{size}:{kind}:frame" for size in SIZES for name in FORMATS for kind in CONTENTS),
    *(f"NV12:3840x2160:footage:{task}" for task in ["grid", "regions", "regions-x10", "derived"]),
    "NV12:12288x6912:footage:frame",
]
# Pipelines start in groups, because starting takes longer than timing.
GROUP = 4


@dataclass
class Bench:
    """Has a method for each section."""

    results: Results
    builds: list[Build]
    pattern: str
    clip: Path | None

    def wanted(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if re.search(self.pattern, name)]

    def measure_on_gpu(
        self, section: str, offered: Iterable[jobs.Job], builds: list[Build]
    ) -> None:
        chosen = [job for job in offered if self.wanted([job.name])]
        for first in range(0, len(chosen), GROUP):
            group = chosen[first : first + GROUP]
            whole_cost.measure(self.results, section, group, builds, "cuda", rounds=3)

    def pipelines(self) -> None:
        self.measure_on_gpu("pipelines", jobs.ON_GPU, self.builds)

    def scopes(self) -> None:
        self.measure_on_gpu("scopes", jobs.GPU_SCOPES, self.builds[:1])

    def profiles(self) -> None:
        self.measure_on_gpu("profiles", jobs.GPU_PROFILES, self.builds[:1])

    def regions(self) -> None:
        self.measure_on_gpu("regions", regions.ON_GPU, self.builds[:1])

    def equalize(self) -> None:
        cases = self.wanted(equalizing.GPU_CASES)
        self.results.add_output("equalize", self.builds[0], PROGRAMS / "bench_equalize", cases)
        self.measure_on_gpu("equalize", equalizing.ON_GPU, self.builds[:1])

    def library(self) -> None:
        if not (cases := self.wanted(tables.LIBRARY_JOBS)):
            return
        for build in self.builds:
            calls = "jobs" if build.prefix else "requests"
            self.results.add_output("library", build, PROGRAMS / "bench_library", [calls, *cases])
        self.results.add_output("library", self.builds[0], PROGRAMS / "bench_cub", cases)

    def kernels(self) -> None:
        for build in self.builds:
            program = build.folder / "tests" / "bench" / "bench_gpu"
            self.results.add_output("kernels", build, program, self.wanted(KERNEL_CASES))

    def sources(self) -> None:
        tasks = self.wanted(["host", "streams"])
        for build in self.builds:
            self.results.add_output("sources", build, PROGRAMS / "bench_element", tasks)

    def batches(self) -> None:
        cases = [tables.BATCH_JOBS[name] for name in self.wanted(tables.BATCH_JOBS)]
        if (PROGRAMS / "bench_batch").exists():
            self.results.add_output("batches", self.builds[0], PROGRAMS / "bench_batch", cases)

    def cpu(self) -> None:
        chosen = [job for job in jobs.ON_CPU if self.wanted([job.name])]
        whole_cost.measure(self.results, "cpu", chosen, self.builds, "cpu", rounds=7)
        for name in self.wanted(cpu_peers.INSTALLED):
            self.results.add("cpu", name, {"wall": cpu_peers.INSTALLED[name]()})

    def cpu_scopes(self) -> None:
        chosen = [job for job in jobs.CPU_SCOPES if self.wanted([job.name])]
        whole_cost.measure(self.results, "cpu_scopes", chosen, self.builds[:1], "cpu", rounds=7)
        for mode in cpu_peers.SCOPE_FILTERS if cpu_peers.HAS_FFMPEG else []:
            self.results.add("cpu_scopes", mode, {"wall": cpu_peers.time_scope(mode)})

    def cpu_profiles(self) -> None:
        chosen = [job for job in jobs.CPU_PROFILES if self.wanted([job.name])]
        whole_cost.measure(self.results, "cpu_profiles", chosen, self.builds[:1], "cpu", rounds=5)

    def cpu_regions(self) -> None:
        chosen = [job for job in regions.ON_CPU if self.wanted([job.name])]
        whole_cost.measure(self.results, "cpu_regions", chosen, self.builds[:1], "cpu", rounds=5)
        for job in chosen if cpu_peers.CALC_HIST in cpu_peers.INSTALLED else []:
            if "+" in job.channels:
                self.results.add("cpu_regions", job.name, {"opencv": regions.time_opencv(job)})

    def cpu_equalize(self) -> None:
        for case in self.wanted(equalizing.CPU_CASES):
            self.results.add("cpu_equalize", case, equalizing.time_on_cpu(case))

    def check(self) -> None:
        check_speed.measure(self.results, "check", self.builds[0], self.clip, "cuda")

    def cpu_check(self) -> None:
        check_speed.measure(self.results, "cpu_check", self.builds[0], self.clip, "cpu")

    def threads(self) -> None:
        cores = len(os.sched_getaffinity(0))
        chosen = [j for n, j in jobs.ON_THREADS.items() if n <= cores and self.wanted([j.name])]
        whole_cost.measure(self.results, "threads", chosen, self.builds, "cpu", rounds=3)


def has_gpu() -> bool:
    program = PROGRAMS / "bench_library"
    status = subprocess.call([program]) if program.exists() else NO_GPU
    if status not in (0, NO_GPU):
        sys.exit(f"{program} cannot run.")
    return status == 0


def measure(arguments: argparse.Namespace, sections: list[str], scratch: Path) -> Results:
    builds = [open_build(BUILD, "", scratch)]
    os.environ["GST_REGISTRY"] = builds[0].environment["GST_REGISTRY"]
    footage.prepare(arguments.clip, PROGRAMS / "footage.h264", scratch)
    builds[0].environment |= {k: v for k, v in os.environ.items() if k.startswith("BENCH_")}
    if arguments.baseline:
        builds.append(open_build(arguments.baseline, RELEASE, scratch))
    on_cpu = [name for name in sections if name.startswith("cpu") or name == "threads"]
    if on_cpu != sections and not has_gpu():
        print("The GPU benchmarks are skipped.", file=sys.stderr)
        sections = on_cpu
    bench = Bench(Results(arguments.save), builds, arguments.cases, arguments.clip)
    for name in sections:
        getattr(bench, name)()
        tables.SECTIONS[name](bench.results.sections.get(name, {}))
    return bench.results


def main() -> None:
    names = ",".join(tables.SECTIONS)
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("clip", nargs="?", type=Path, help="1080p H.264 footage")
    parser.add_argument("--baseline", type=Path, metavar="BUILD", help="a release's build folder")
    parser.add_argument("--only", default=names, metavar="SECTIONS", help=f"some of {names}")
    parser.add_argument("--cases", default="", metavar="REGEX", help="the rows to run")
    parser.add_argument("--save", type=Path, default=PROGRAMS / "results.json", metavar="FILE")
    parser.add_argument("--load", type=Path, nargs="+", metavar="FILE", help="report saved results")
    parser.add_argument("--chart", type=Path, metavar="FILE.png", help="draw the kernels' times")
    arguments = parser.parse_args()
    sections = arguments.only.split(",")
    if not set(sections) <= set(tables.SECTIONS):
        parser.error(f"--only takes some of {names}")

    if arguments.load:
        results = Results(arguments.save)
        for path in arguments.load:
            for name, rows in json.loads(path.read_text()).items():
                results.sections.setdefault(name, {}).update(rows)
        for name in sections:
            tables.SECTIONS[name](results.sections.get(name, {}))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            results = measure(arguments, sections, Path(scratch))
    if arguments.chart:
        chart.draw(results.sections.get("kernels", {}), arguments.chart)
    if results.failures:
        sys.exit("\n".join(["These failed:", *results.failures]))


if __name__ == "__main__":
    main()
