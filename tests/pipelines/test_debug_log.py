# SPDX-License-Identifier: LGPL-2.1-or-later
"""GST_DEBUG=*histogram*:5 tells a user what the elements decided."""

import re

import pytest
from pipelines import BUILD, ENVIRONMENT, launch

VIDEO = "videotestsrc num-buffers=2 ! video/x-raw,format=NV12,width=64,height=48"
ON_DEVICE = "cudaupload ! video/x-raw(memory:CUDAMemory)"


def debug_log(elements, **variables):
    """Only the messages, since file and function names would match anything."""
    environment = {**ENVIRONMENT, "GST_DEBUG": "*histogram*:5", "GST_DEBUG_NO_COLOR": "1"}
    done = launch(f"{VIDEO} ! {elements} ! fakesink", env=environment | variables)
    return "\n".join(re.findall(r"\.c(?:pp)?:\d+:\w+:(?:<\S+>)? (.*)", done.stderr.decode()))


def says(log, pattern):
    return re.search(pattern, log, re.IGNORECASE)


@pytest.fixture
def stand_in():
    folder = BUILD / "tests" / "standin"
    if not (folder / "libcuda.so.1").exists():
        pytest.skip("no stand-in for the driver")
    return {"LD_LIBRARY_PATH": str(folder), "GST_REGISTRY": str(folder / "debug-registry.bin")}


@pytest.mark.parametrize("element", ["cudahistogram", "histogramscope", "histogramequalize"])
def test_negotiation_and_back_end(element):
    log = debug_log(f"{element} backend=cpu")
    assert says(log, r"NV12.*64.*48|64.*48.*NV12")
    assert says(log, r"\bCPU\b")
    assert says(log, r"system memory")
    assert not says(log, r"fall")


def test_fallback_says_why():
    log = debug_log("cudahistogram", CUDA_VISIBLE_DEVICES="")
    assert says(log, r"fall.*(driver|device|CUDA)|(driver|device|CUDA).*fall")


@pytest.mark.parametrize(
    ("elements", "path"),
    [
        (f"{ON_DEVICE} ! cudahistogram backend=cuda", "CUDA memory.*in place"),
        (f"{ON_DEVICE} ! cudahistogram backend=cpu", "CUDA memory.*on the host"),
        ("cudahistogram backend=cuda", "system memory.*upload"),
    ],
    ids=["in-place", "download", "upload"],
)
def test_memory_path(stand_in, elements, path):
    assert says(debug_log(elements, **stand_in), path)
