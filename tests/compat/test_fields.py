# SPDX-License-Identifier: LGPL-2.1-or-later
"""A release's properties, and the fields of its messages, metas and records, are all still there."""

import csv
import functools
import io
import json
import re
import sys

import pytest
from versions import HERE

DERIVED = "channels=y,u,v,r,g,b,maxrgb,sat,hue,diff"
# The caps, cudahistogram's settings, and histogramlog's.
SCENES = {
    "defaults": ("format=I420", "", ""),
    "derived": ("format=NV12", f"{DERIVED} bins=16 grid-columns=3 grid-rows=2", "summary=true"),
    "hdr": ("format=P010_10LE,colorimetry=bt2100-pq", f"{DERIVED} bins=8", "summary=true"),
    "rgb": ("format=BGRA", "channels=r,g,b,a,y,u,v,diff bins=4 step-x=2 step-y=3", "counts=false"),
    "regions": (
        "format=YUY2",
        'regions="<[a,x=7,y=5,width=33,height=21],[outside,x=999]>" roi-meta=true field=top '
        'percentiles="<0,33.3,100>" channel-bins="<[y,edges=<16,100,236>],[u,lower=99,bins=3]>"',
        "",
    ),
    "intervals": (
        "format=GRAY16_LE,colorimetry=1:4:7:0",
        "interval=600000000 message-counts=packed grid-rows=2 bins=32",
        "interval=1000000000 summary=true",
    ),
    "bayer": (None, "bins=8 frame-step=2 message-counts=none", ""),
}
# docs/upgrading.md has these numbers as corrected. A region whose pixels all clip has no gains.
CORRECTED = re.compile(r"(-gain|ev-error|/value)(/1)?$")
# Cells of CSV that an alarm's end, and Bayer video, now fill.
MAY_BE_FILLED = re.compile(r"^/\d+/(duration|exposure-.*)$")
MAY_BE_MISSING = re.compile(
    r"regions/[1-9].*-gain$|result/1/[1-9].*-gain$|^/[1-9]\d*/white-balance"
)


def pipeline(scene, log_settings):
    """Moving bars and then black, so that there are differences and alarms."""
    caps, settings, log = SCENES[scene]
    caps = f"video/x-raw,{caps}" if caps else "video/x-bayer,format=rggb"
    caps += ",width=96,height=54,framerate=5/1"
    patterns = ["horizontal-speed=5", "pattern=black"]
    sources = " ".join(f"videotestsrc num-buffers=5 {p} ! {caps} ! joined." for p in patterns)
    return (
        f"concat name=joined ! identity single-segment=true ! cudahistogram {settings} ! histogramalarm ! "
        f"histogramlog {log} {log_settings} ! fakesink name=sink {sources}"
    )


def assert_kept(old, new, path=""):
    """Dictionaries may have gained keys."""
    if isinstance(old, dict):
        for name, value in old.items():
            if new.get(name) in (None, "") and MAY_BE_MISSING.search(f"{path}/{name}"):
                continue
            assert name in new, f"{path}/{name} is gone"
            assert_kept(value, new[name], f"{path}/{name}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for i, (was, now) in enumerate(zip(old, new, strict=True)):
            assert_kept(was, now, f"{path}/{i}")
    elif old == "" and MAY_BE_FILLED.search(path):
        return
    elif CORRECTED.search(path):
        assert isinstance(new, int | float) == isinstance(old, int | float), path
    elif isinstance(old, float) or isinstance(new, float):
        assert new == pytest.approx(old, rel=1e-9, abs=1e-9), path
    else:
        assert (type(new), new) == (type(old), old), path


def on_cpu(version, text):
    """The release counts on the CPU, where today's build may have the stand-in for a GPU."""
    if not version.stand_in:
        return text
    assert "cuda" in text
    return text.replace('"cuda"', '"cpu"').replace(",cuda,", ",cpu,")


@functools.cache
def described(version, *arguments):
    pytest.importorskip("gi")
    output = version.run(sys.executable, HERE / "describe.py", *arguments)
    seen = json.loads(on_cpu(version, output))
    if arguments:
        seen["histogram-alarm"].sort(key=lambda event: event["alarm"])
    return seen


def number_or_text(cell):
    try:
        return json.loads(cell)
    except ValueError:
        return cell


@functools.cache
def logged(version, scene, log_format):
    text = on_cpu(version, version.launch(pipeline(scene, f"format={log_format}")))
    if log_format == "jsonl":
        records = [json.loads(line) for line in text.splitlines()]
    else:
        rows = csv.DictReader(io.StringIO(text, newline=""), strict=True)
        records = [{name: number_or_text(cell) for name, cell in row.items()} for row in rows]
    # A cut is now reported some frames later.
    return sorted(records, key=lambda record: record.get("alarm", ""))


def test_properties(release, today):
    old = described(release)
    assert "bins" in old["cudahistogram"]
    assert_kept(old, described(today))


@pytest.mark.parametrize("scene", SCENES)
def test_messages_and_metas(release, today_on_each_backend, scene):
    description = pipeline(scene, "location=/dev/null")
    old = described(release, description)
    assert all(old.values())
    assert_kept(old, described(today_on_each_backend, description))


@pytest.mark.parametrize("log_format", ["jsonl", "csv"])
@pytest.mark.parametrize("scene", SCENES)
def test_records(release, today_on_each_backend, scene, log_format):
    old, new = (logged(v, scene, log_format) for v in (release, today_on_each_backend))
    assert {"histogram", "alarm"} <= {record["type"] for record in old}
    assert_kept(old, new)
    if log_format == "csv":
        assert list(new[0])[: len(old[0])] == list(old[0])
