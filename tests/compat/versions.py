# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs programs on one version's libraries and plugin."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD_DIR", HERE.parents[1] / "build")).resolve()


@dataclass(frozen=True)
class Version:
    source: Path
    build: Path
    stand_in: bool = False  # for the CUDA driver

    def run(self, *command, **variables):
        """Returns its output, and fails unless it succeeds."""
        libraries = [self.build / "kernels", self.build / "client"]
        if self.stand_in:
            libraries.append(self.build / "tests" / "standin")
            variables["STAND_IN_DRIVER"] = "1"
        environment = {
            **os.environ,
            "LD_LIBRARY_PATH": ":".join(map(str, libraries)),
            "GST_PLUGIN_PATH": str(self.build / "plugin"),
            "GST_REGISTRY": str(self.build / f"compat{'-stand-in' * self.stand_in}-registry.bin"),
            "GST_REGISTRY_FORK": "no",
            **variables,
        }
        done = subprocess.run(command, env=environment, capture_output=True, timeout=300)
        assert done.returncode == 0, (done.stdout[-1500:] + done.stderr).decode(errors="replace")
        return done.stdout.decode()

    def launch(self, pipeline):
        return self.run("gst-launch-1.0", "-q", "--no-fault", *shlex.split(pipeline))
