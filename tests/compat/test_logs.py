# SPDX-License-Identifier: LGPL-2.1-or-later
"""Today's histogramlog appends to the logs that a release wrote."""

import csv
import io
import json

import pytest

VIDEO = "videotestsrc pattern=black num-buffers=4 ! video/x-raw,width=32,height=16,framerate=2/1"


def write(version, path, log_format):
    version.launch(
        f"{VIDEO} ! cudahistogram bins=4 grid-rows=2 ! histogramalarm ! "
        f"histogramlog location={path} format={log_format} append=true summary=true ! fakesink"
    )
    return path.read_bytes()


def parsed(content, log_format):
    """What each record is, in terms that do not depend on how numbers are written."""
    text = content.decode()
    assert text.endswith("\n")
    if log_format == "jsonl":
        records = [json.loads(line) for line in text.splitlines()]
    else:
        header, *rows = csv.reader(io.StringIO(text, newline=""), strict=True)
        records = [dict(zip(header, row, strict=True)) for row in rows]
    keys = ["type", "version", "frame", "timestamp", "alarm", "region", "channel", "counts"]
    return [[record.get(key) for key in keys] for record in records]


@pytest.mark.parametrize("log_format", ["jsonl", "csv"])
def test_append(release, today, tmp_path, log_format):
    path = tmp_path / "log"
    old = write(release, path, log_format)
    assert {record[0] for record in parsed(old, log_format)} == {"histogram", "alarm", "summary"}
    for runs in (2, 3):
        new = write(today, path, log_format)
        assert new.startswith(old)
        assert parsed(new, log_format) == parsed(old, log_format) * runs


def test_new_columns_come_last(release, today, tmp_path):
    old, new = (
        list(csv.reader(write(version, tmp_path / name, "csv").decode().splitlines()))
        for version, name in [(release, "old"), (today, "new")]
    )
    assert new[0][: len(old[0])] == old[0]
    assert {len(row) for row in new} == {len(new[0])}


def test_json_only_gains_fields(release, today, tmp_path):
    old = write(release, tmp_path / "old", "jsonl").splitlines()
    new = write(today, tmp_path / "new", "jsonl").splitlines()
    for was, now in zip(map(json.loads, old), map(json.loads, new), strict=True):
        assert list(was) == [key for key in now if key in was]
        assert now["version"] == 1


def test_writers_share_a_releases_columns(release, today, tmp_path):
    path = tmp_path / "log"
    old = write(release, path, "csv")
    log = f"histogramlog location={path} format=csv"
    today.launch(
        " ".join(f"{VIDEO} ! cudahistogram ! {log} append={a} ! fakesink" for a in (True, False))
    )
    assert path.read_bytes().startswith(old)
    assert len(parsed(path.read_bytes(), "csv")) == len(parsed(old, "csv")) + 2 * 4 * 3


@pytest.mark.parametrize("log_format", ["jsonl", "csv"])
@pytest.mark.parametrize("missing", [2, 9])
def test_append_after_a_record_that_was_cut_short(release, today, tmp_path, log_format, missing):
    path = tmp_path / "log"
    old = write(release, path, log_format)
    path.write_bytes(old[:-missing])
    new = write(today, path, log_format)
    assert new.startswith(old[: old.rindex(b"\n", 0, -1) + 1])
    assert parsed(new, log_format) == parsed(old, log_format)[:-1] + parsed(old, log_format)
