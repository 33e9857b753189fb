# SPDX-License-Identifier: LGPL-2.1-or-later
"""Settings as they are given from a shell and from Python."""

import subprocess
import sys

import pytest
from pipelines import ENVIRONMENT, launch, parse_lines

SOURCE = "videotestsrc num-buffers=3 pattern=black ! video/x-raw,format=I420,width=64,height=48"

PROGRAM = f"""
import sys
import gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch("{SOURCE} ! cudahistogram name=h ! histogramalarm name=a ! fakesink")
for name in "ha":
    pipeline.get_by_name(name).set_property("config", sys.argv[1])
pipeline.set_state(Gst.State.PLAYING)
kinds = Gst.MessageType.ELEMENT | Gst.MessageType.ERROR
alarm = pipeline.get_bus().timed_pop_filtered(60 * Gst.SECOND, kinds).get_structure()
print(alarm.get_string("name"), alarm.get_string("region"))
print(pipeline.get_by_name("h").get_property("bins"))
pipeline.set_state(Gst.State.NULL)
"""


def test_regions_and_rules_from_python(tmp_path):
    pytest.importorskip("gi")
    (tmp_path / "a.ini").write_text(
        "[cudahistogram]\nbins = 010\npost-messages = false\n[region wall]\n[region door]\nx = 8\n"
        "[alarm dark-door]\nkind = black\nregion = door\nhold = 0\n"
    )
    command = [sys.executable, "-c", PROGRAM, tmp_path / "a.ini"]
    printed = subprocess.check_output(command, env=ENVIRONMENT, text=True)
    assert printed.split() == ["dark-door", "door", "10"]


def test_the_logs_location(tmp_path):
    (tmp_path / "a b.ini").write_text("[histogramlog]\nlocation = the log.jsonl\n")
    launch(f"{SOURCE} ! cudahistogram ! histogramlog 'config=a b.ini' ! fakesink", cwd=tmp_path)
    records = parse_lines((tmp_path / "the log.jsonl").read_text())
    assert [record["frame"] for record in records] == [0, 1, 2]


@pytest.mark.parametrize(
    "elements",
    [
        "cudahistogram channels=q",
        "cudahistogram bins=65537",
        "cudahistogram config=absent.ini",
        "cudahistogram ! histogramalarm alarms=<[blak]>",
        "cudahistogram ! histogramalarm alarms=<[black,region=absent]>",
        "videoconvert ! video/x-raw,format=GRAY8 ! histogramscope mode=parade",
    ],
)
def test_an_error_is_posted_once(elements):
    logging = {**ENVIRONMENT, "GST_DEBUG": "*histogram*:1"}
    done = launch(f"{SOURCE} ! {elements} ! fakesink", False, env=logging)
    assert done.stderr.decode().count(":post_error:") == 1
