# SPDX-License-Identifier: LGPL-2.1-or-later
"""A stream's name in logs, read back with Python's own parsers."""

import csv
import io
import shlex

import pytest
from pipelines import launch, parse_lines

VIDEO = "videotestsrc pattern=black num-buffers=3 ! video/x-raw,width=16,height=8,framerate=2/1"


def logged(settings, log_format):
    log = f"histogramlog format={log_format} summary=true"
    text = launch(f"{VIDEO} ! cudahistogram {settings} ! histogramalarm ! {log} ! fakesink").stdout
    if log_format == "jsonl":
        found = parse_lines(text)
    else:
        found = list(csv.DictReader(io.StringIO(text.decode(), newline=""), strict=True))
        assert len(found) + 1 == text.count(b"\n")
    assert {record["type"] for record in found} == {"histogram", "alarm", "summary"}
    return {record["stream"] for record in found}


def named(name):
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    return shlex.quote(f'stream-name="{escaped}"')


@pytest.mark.parametrize("log_format", ["jsonl", "csv"])
def test_default_is_the_elements_name(log_format):
    assert logged("", log_format) == {"cudahistogram0"}
    assert logged("name=porch", log_format) == {"porch"}


@pytest.mark.parametrize(
    ("name", "in_csv"),
    [
        ('a,"b";c', None),
        ('"},{"type":"alarm', None),
        ("café☂%s%n", None),
        ("7", None),
        ("one\ntwo\\n\r", "one\\ntwo\\\\n\\r"),
        ("=1+1", "'=1+1"),
        ("@SUM(A1,A2)", "'@SUM(A1,A2)"),
        pytest.param("x" * 5000, None, id="long"),
    ],
)
def test_names_stay_text(name, in_csv):
    assert logged(named(name), "jsonl") == {name}
    assert logged(named(name), "csv") == {in_csv or name}
