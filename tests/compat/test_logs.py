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


@pytest.mark.parametrize("log_format", ["jsonl", "csv"])
@pytest.mark.parametrize("missing", [2, 9])
def test_append_after_a_record_that_was_cut_short(release, today, tmp_path, log_format, missing):
    path = tmp_path / "log"
    old = write(release, path, log_format)
    path.write_bytes(old[:-missing])
    new = write(today, path, log_format)
    assert new.startswith(old[: old.rindex(b"\n", 0, -1) + 1])
    assert parsed(new, log_format) == parsed(old, log_format)[:-1] + parsed(old, log_format)
