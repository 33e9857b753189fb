# SPDX-License-Identifier: LGPL-2.1-or-later
"""The examples."""

import json
import math
import re
import subprocess
import sys

import pytest
from pipelines import BUILD, ENVIRONMENT, ROOT, need_gpu


def output_of(*command, input=None, **variables):
    return subprocess.check_output(
        command, env={**ENVIRONMENT, **variables}, text=True, timeout=120, input=input
    )


def output_with_introspection(*command, input=None):
    pytest.importorskip("gi")
    client = BUILD / "client"
    if not (client / "GstHistogram-1.0.typelib").exists():
        pytest.skip("built without introspection")
    return output_of(*command, input=input, GI_TYPELIB_PATH=client, LD_LIBRARY_PATH=client)


def test_auto_exposure_converges():
    lines = output_of(BUILD / "examples" / "auto-exposure").splitlines()
    # The sum of the weights in each column of zones.
    weights = [3, 8, 9, 8, 3]
    scene = sum(weights[x // 64] * 2 ** (5 * x / 320) for x in range(320)) / (64 * sum(weights))
    assert 3 < len(lines) < 15
    assert float(lines[-1].split()[3].rstrip(",")) == pytest.approx(
        math.log2(0.18 * 255 / scene), abs=0.05
    )


def test_several_streams(backend):
    lines = output_of(BUILD / "examples" / "several-streams").splitlines()
    if backend == "cpu":
        lines = [line.replace("cuda", "cpu") for line in lines]
    assert len(lines) == 8
    assert lines.count(f"black: 30 frames, mean luma 16.0, on {backend}") == 2
    assert lines.count(f"white: 30 frames, mean luma 235.0, on {backend}") == 2


def test_engine_alone_on_cuda():
    need_gpu()
    edges = [round(100000 * math.sqrt(i / 4)) for i in range(5)]
    assert output_of(BUILD / "examples" / "engine-alone").split() == [
        str(edges[i + 1] - edges[i]) for i in range(4)
    ]


def test_matching_by_colour():
    lines = output_with_introspection(sys.executable, ROOT / "examples" / "match_colors.py")
    assert re.findall(r"is (\w+)", lines) == ["B", "D", "A", "C"]


def test_detections_in_python():
    example = ROOT / "examples" / "detections.py"
    lines = output_with_introspection(sys.executable, example).splitlines()
    assert len(lines) == 9
    assert lines[6:] == [
        "tomato r [0, 0, 0, 4000]",
        "tomato g [4000, 0, 0, 0]",
        "tomato b [4000, 0, 0, 0]",
    ]


def test_plain_pygobject_reaches_every_region():
    pytest.importorskip("gi")
    program = """if True:
        import gi, json, numpy
        gi.require_version("Gst", "1.0")
        from gi.repository import Gst
        Gst.init(None)
        pipeline = Gst.parse_launch("videotestsrc pattern=white ! video/x-raw,format=I420 ! cudahistogram grid-rows=2 bins=2 ! fakesink")
        pipeline.set_state(Gst.State.PAUSED)
        fields = pipeline.get_bus().timed_pop_filtered(60 * Gst.SECOND, Gst.MessageType.ELEMENT)
        zone = fields.get_structure().get_value("result").emit("get-region", 2)
        counts = numpy.frombuffer(zone.get_value("y-counts").get_data(), "<u8")
        print(json.dumps([zone.get_value("region-name"), counts.tolist()]))
        pipeline.set_state(Gst.State.NULL)
    """
    assert json.loads(output_of(sys.executable, "-c", program)) == ["zone-1-0", [0, 38400]]
