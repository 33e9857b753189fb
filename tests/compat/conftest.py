# SPDX-License-Identifier: LGPL-2.1-or-later
"""Gives each test today's build, and each release's in turn."""

import subprocess
from pathlib import Path

import pytest
from versions import BUILD, HERE, Version

COMMITS = [line for line in (HERE / "releases").read_text().splitlines() if line[:1] != "#"]
NOT_IN_HISTORY = 77


@pytest.fixture(scope="session", params=COMMITS, ids=lambda commit: commit[:7])
def release(request):
    # The examples bring the libraries with them.
    targets = [f"examples/{name}" for name in ("auto-exposure", "several-streams", "engine-alone")]
    command = [HERE / "build-release", request.param, *targets]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == NOT_IN_HISTORY:
        pytest.skip(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    build = Path(done.stdout.strip())
    return Version(build.parent / "source", build)


@pytest.fixture(scope="session")
def today():
    return Version(HERE.parents[1], BUILD)


@pytest.fixture(params=["cpu", "stand-in"])
def today_on_each_backend(request, today):
    if request.param == "cpu":
        return today
    if not (today.build / "tests" / "standin" / "libcuda.so.1").exists():
        pytest.skip("built without CUDA")
    return Version(today.source, today.build, stand_in=True)
