# SPDX-License-Identifier: LGPL-2.1-or-later
"""The builds that are compared, and where their figures go."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(os.environ.get("BUILD_DIR", "build")).resolve()
PROGRAMS = BUILD / "tests" / "bench"
RELEASE = "release-"

Figures = dict[str, float]
Rows = dict[str, Figures]


@dataclass
class Build:
    folder: Path
    prefix: str  # of its figures' names
    environment: dict[str, str]


def open_build(folder: Path, prefix: str, scratch: Path) -> Build:
    """Each has its own registry, so that GStreamer scans only once for each."""
    folder, registry = folder.resolve(), scratch / f"{prefix}registry.bin"
    if prefix:
        shutil.copy(scratch / "registry.bin", registry)
    others = os.environ.get("GST_PLUGIN_PATH", "").split(":")
    plugins = [str(folder / "plugin"), *(p for p in others if p and Path(p) != BUILD / "plugin")]
    environment = {
        **os.environ,
        "GST_REGISTRY": str(registry),
        "GST_PLUGIN_PATH": ":".join(plugins),
        "LD_LIBRARY_PATH": f"{folder / 'kernels'}:{os.environ.get('LD_LIBRARY_PATH', '')}",
    }
    if subprocess.call(
        ["gst-inspect-1.0", "cudahistogram"], env=environment, stdout=subprocess.DEVNULL
    ):
        sys.exit(f"{folder} has no plugin that loads.")
    return Build(folder, prefix, environment)


@dataclass
class Results:
    """Saves and shows each figure as it comes, so that a run that is cut short is of use."""

    path: Path
    sections: dict[str, Rows] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def add(self, section: str, row: str, figures: Figures, prefix: str = "") -> None:
        named = {prefix + name: value for name, value in figures.items()}
        self.sections.setdefault(section, {}).setdefault(row, {}).update(named)
        self.path.write_text(json.dumps(self.sections, indent=1))
        shown = ", ".join(f"{name} {value:.1f}" for name, value in named.items())
        print(f"{row}: {shown}", file=sys.stderr, flush=True)

    def fail(self, what: str) -> None:
        self.failures.append(what)
        print(f"FAILED {what}", file=sys.stderr, flush=True)

    def add_output(self, section: str, build: Build, program: Path, arguments: list[str]) -> None:
        """Of a program that prints a line of JSON for each case."""
        with subprocess.Popen(
            [program, *arguments], env=build.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            for line in process.stdout or []:
                if line.endswith("}\n"):
                    case = json.loads(line)
                    figures = {k: v for k, v in case.items() if not isinstance(v, str)}
                    self.add(section, case["case"], figures, build.prefix)
        if process.returncode:
            self.fail(f"{build.prefix}{program.name}: exit status {process.returncode}")
