# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times pipelines. They take short turns, so that a change in the machine's speed falls on all."""

import contextlib
import json
import statistics
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import footage
from answers import WrongAnswer, expect
from builds import PROGRAMS, Build, Figures, Results
from jobs import Job

ROUND_SECONDS, LIVE_ROUND_SECONDS = 0.15, 0.6
PATIENCE_SECONDS = 60


class Stopped(Exception):
    pass


class Run:
    """One job on one build, in a process of its own so that its memory can be told."""

    def __init__(self, job: Job, build: Build, backend: str) -> None:
        self.job, self.build, self.backend = job, build, backend
        self.rounds: list[Figures] = []
        # Many streams outgrow the caches with fewer frames each.
        source = footage.source(job.video, footage.N_FRAMES if job.streams == 1 else 3)
        if backend == "cuda":
            source += " ! cudaupload ! video/x-raw(memory:CUDAMemory)"
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115 - it lasts as long as the process
        self.process = subprocess.Popen(
            [PROGRAMS / "bench_pipeline", *job.options, source, job.elements(backend)],
            env=build.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
        )
        assert self.process.stdin
        assert self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    def reply(self) -> Any:
        watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        watchdog.start()
        line = self.output.readline()
        watchdog.cancel()
        if not line.endswith("\n"):
            status = self.process.wait()
            self.errors.seek(0)
            raise Stopped(f"exit status {status}: {self.errors.read()[-300:].strip()}")
        return json.loads(line)

    def wait_until_ready(self) -> None:
        expect("the plugin's folder", Path(self.reply()["plugin"]).parents[1], self.build.folder)

    def time_round(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            seconds = LIVE_ROUND_SECONDS if self.job.live else ROUND_SECONDS
            print(seconds, file=self.input, flush=True)
        self.rounds.append(self.reply())

    def check(self) -> None:
        self.input.close()
        job, n_messages = self.job, 0
        while "painted" not in (reply := self.reply()):
            job.check(reply)
            expect("the back end", reply.get("backend", self.backend), self.backend)
            n_messages += 1
        expect("painted", reply["painted"], job.draws)
        expect("messages", n_messages, 0 if job.draws or job.element == "identity" else job.streams)
        self.process.wait()

    def figures(self) -> Figures:
        times = {key: statistics.median(r[key] for r in self.rounds) for key in ("wall", "cpu")}
        return self.rounds[-1] | times


def measure(
    results: Results,
    section: str,
    jobs: Sequence[Job],
    builds: list[Build],
    backend: str,
    rounds: int,
) -> None:
    runs = [Run(job, b, backend) for job in jobs for b in (builds if job.is_ours else builds[:1])]

    def on_each(step: Callable[[Run], None]) -> None:
        for run in list(runs):
            try:
                step(run)
            except (Stopped, WrongAnswer) as error:
                runs.remove(run)
                run.process.kill()
                run.process.wait()
                # A release may have had a lower limit.
                if run.build.prefix and isinstance(error, Stopped) and "at most" in str(error):
                    results.add(section, run.job.name, {"refused": 1}, run.build.prefix)
                else:
                    results.fail(f"{run.build.prefix}{run.job.name}: {error}")

    for step in [Run.wait_until_ready, *[Run.time_round] * rounds, Run.check]:
        on_each(step)
    for run in runs:
        results.add(section, run.job.name, run.figures(), run.build.prefix)
