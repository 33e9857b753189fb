# SPDX-License-Identifier: LGPL-2.1-or-later
"""Logs that several elements or processes write, and a standard output that nobody reads."""

import contextlib
import csv
import fcntl
import io
import os
import re
import shlex
import signal
import socket
import subprocess
import time

import pytest
from pipelines import ENVIRONMENT, LAUNCH, PATIENCE_SECONDS, launch, parse_lines

FORMATS = pytest.mark.parametrize("log_format", ["jsonl", "csv"])
NAMES = ["north", "south", "east", "west"]
CAPS = "video/x-raw,format=GRAY8,width=8,height=8,framerate=1000/1"


def branch(name, log, source="videotestsrc num-buffers=200", settings=""):
    return (
        f"{source} ! {CAPS} ! cudahistogram stream-name={name} post-messages=false {settings} ! "
        f"histogramlog {log} ! fakesink sync=false "
    )


def frames_by_stream(text, log_format):
    assert text.endswith("\n")
    if log_format == "jsonl":
        found = parse_lines(text)
    else:
        header, *rows = csv.reader(io.StringIO(text, newline=""), strict=True)
        found = [dict(zip(header, row, strict=True)) for row in rows]
    frames = {}
    for record in found:
        frames.setdefault(record["stream"], []).append(int(record["frame"]))
    return frames


@contextlib.contextmanager
def running(pipeline, *flags, stdout=subprocess.PIPE):
    with subprocess.Popen(
        [*LAUNCH, *flags, *shlex.split(pipeline)],
        env={**ENVIRONMENT, "GST_DEBUG": "*histogram*:2", "GST_DEBUG_NO_COLOR": "1"},
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextlib.contextmanager
def fed_by_hand(name, log):
    """A process that has opened its log, and logs a frame for each 64 bytes that it is fed."""
    with running(branch(name, log, "fdsrc blocksize=64")) as process:
        assert any(b"PREROLLING" in line for line in process.stdout)
        yield process


def feed(process, frames):
    process.stdin.write(bytes(64 * frames))
    process.stdin.flush()


def finish(process):
    process.stdin.close()
    assert process.wait(PATIENCE_SECONDS) == 0, process.stderr.read()


@FORMATS
@pytest.mark.parametrize("append", [False, True])
def test_four_elements_by_four_paths(tmp_path, log_format, append):
    log = tmp_path / "log"
    launch(branch("old", f"location={log} format={log_format}"))
    (tmp_path / "soft").symlink_to(log)
    (tmp_path / "hard").hardlink_to(log)
    branches = [
        branch(name, f"location={path} format={log_format} append={append}")
        for name, path in zip(NAMES, [log, "./log", "soft", "hard"], strict=True)
    ]
    launch("".join(branches), cwd=tmp_path)
    expected = {name: list(range(200)) for name in NAMES + ["old"] * append}
    assert frames_by_stream(log.read_text(), log_format) == expected


@FORMATS
def test_four_elements_on_standard_output(log_format):
    branches = [
        branch(name, f"location={path} format={log_format}", settings="bins=4096")
        for name, path in zip(NAMES, ["-", "-", "/dev/stdout", "/dev/fd/1"], strict=True)
    ]
    text = launch("".join(branches)).stdout.decode()
    assert frames_by_stream(text, log_format) == {name: list(range(200)) for name in NAMES}


def test_two_formats_in_one_file(tmp_path):
    log = tmp_path / "log"
    log.write_text("precious\n")
    done = launch(branch("a", f"location={log}") + branch("b", f"location={log} format=csv"), False)
    assert b"Another histogramlog writes" in done.stderr
    assert log.read_text() == "precious\n"


@FORMATS
@pytest.mark.parametrize("append", [False, True])
def test_four_processes(tmp_path, log_format, append):
    log = tmp_path / "log"
    settings = f"location={log} format={log_format} append={append}"
    launch(branch("old", settings))
    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(fed_by_hand(name, settings)) for name in NAMES]
        for process in processes[:3]:
            feed(process, 500)
        for process in processes[:3]:
            finish(process)
        # The last has its first frame only when the others have gone.
        feed(processes[3], 500)
        finish(processes[3])
    expected = {name: list(range(500)) for name in NAMES}
    expected |= {"old": list(range(200))} if append else {}
    assert frames_by_stream(log.read_text(), log_format) == expected


@FORMATS
def test_process_that_starts_while_another_logs(tmp_path, log_format):
    log = tmp_path / "log"
    settings = f"location={log} format={log_format}"
    with fed_by_hand("first", settings) as first:
        feed(first, 1)
        wait_until(lambda: "first" in log.read_text())
        launch(branch("second", settings))
        other_format = {"jsonl": "csv", "csv": "jsonl"}[log_format]
        done = launch(branch("third", f"location={log} format={other_format}"), False)
        assert b"Another process logs there" in done.stderr
        feed(first, 1)
        finish(first)
    expected = {"first": [0, 1], "second": list(range(200))}
    assert frames_by_stream(log.read_text(), log_format) == expected


def test_lock_that_is_never_released(tmp_path):
    log = tmp_path / "log"
    with log.open("w") as holder:
        fcntl.lockf(holder, fcntl.LOCK_EX)
        launch(branch("a", f"location={log} format=csv"))
    assert frames_by_stream(log.read_text(), "csv") == {"a": list(range(200))}


def left_out(process):
    counts = re.findall(rb"records left out so far: (\d+)", process.stderr.read())
    return int(counts[-1]) if counts else 0


@FORMATS
def test_live_video_ends_with_its_output_unread(log_format):
    source = "videotestsrc is-live=true num-buffers=80"
    pipeline = branch("a", f"format={log_format}", source, "bins=32768")
    with running(pipeline, "-q") as process:
        assert process.wait(PATIENCE_SECONDS) == 0
        frames = frames_by_stream(process.stdout.read().decode(), log_format)["a"]
        assert frames == list(range(80 - left_out(process)))
        assert len(frames) < 80


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


@pytest.mark.parametrize("connect", [os.openpty, socket_pair])
def test_live_video_ends_with_a_write_stuck(connect):
    """These cannot say how much room they have."""
    unread, output = connect()
    pipeline = branch("a", "", "videotestsrc is-live=true num-buffers=20", "bins=65536")
    # On a terminal gst-launch prints its position, and would be stuck itself.
    with running(pipeline, "-q", "--no-position", stdout=output) as process:
        assert process.wait(PATIENCE_SECONDS) == 0
        assert left_out(process) > 0
    assert os.get_blocking(output)
    os.close(unread)
    os.close(output)


def test_interrupt_with_the_output_unread():
    with running(branch("a", "", "videotestsrc"), "-q") as process:
        first = os.read(process.stdout.fileno(), 1)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        process.wait(PATIENCE_SECONDS)
        frames = frames_by_stream((first + process.stdout.read()).decode(), "jsonl")["a"]
        assert frames == list(range(len(frames)))


def test_output_that_fits_a_pipe_needs_no_reader_yet():
    with running(branch("a", "", "videotestsrc num-buffers=36"), "-q") as process:
        assert process.wait(PATIENCE_SECONDS) == 0
        text = process.stdout.read().decode()
    assert len(text) > 48000
    assert frames_by_stream(text, "jsonl") == {"a": list(range(36))}
