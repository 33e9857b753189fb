# SPDX-License-Identifier: LGPL-2.1-or-later
"""Behind NVIDIA's own decoder, converter and multiplexer, where they are installed."""

import re
import subprocess

import pytest
from pipelines import (
    BUILD,
    ENVIRONMENT,
    channels_of,
    clip,
    launch,
    need_elements,
    need_gpu,
    parse_lines,
)
from test_footage import CLIP_FRAMES, counts_of_1080p, signalstats

NVMM = "video/x-raw(memory:NVMM)"
# A decoder does not end while its last frame is held.
SINK = "fakesink async=false enable-last-sample=false"
CHANNELS = {"RGB": "r,g,b", "BGR": "r,g,b", "GBR": "r,g,b", "GRA": "y"}


@pytest.fixture(autouse=True)
def _deepstream():
    need_elements("nvv4l2decoder", "nvvideoconvert")
    need_gpu()


def decoded(name, settings=""):
    return f"filesrc location={clip(name)} ! parsebin ! nvv4l2decoder {settings}"


@pytest.fixture
def logs(tmp_path):
    """Runs a pipeline, and reads its logs. NVIDIA's elements print on standard output."""

    def run(pipeline):
        n = pipeline.count("LOG")
        for i in range(n):
            pipeline = pipeline.replace("LOG", f"histogramlog location={tmp_path}/{i}.jsonl", 1)
        launch(pipeline)
        return [parse_lines((tmp_path / f"{i}.jsonl").read_text()) for i in range(n)]

    return run


def counts(records, channels="yuv"):
    return [[channels_of(record)[c]["counts"] for c in channels] for record in records]


@pytest.mark.parametrize(
    ("decoder", "between", "backend"),
    [
        ("", "", "cuda"),
        ("", "", "cpu"),
        ("cudadec-memtype=1", "", "cuda"),
        ("cudadec-memtype=2", "", "cuda"),
        ("", f"nvvideoconvert disable-passthrough=true ! {NVMM},format=NV12 !", "cuda"),
        ("", "tee name=t t. ! queue ! fakesink t. ! queue !", "cuda"),
    ],
    ids=["device", "downloaded", "pinned", "unified", "converted", "shared"],
)
def test_nvmm_dog_on_cuda(logs, decoder, between, backend):
    source = decoded("dog-1080p.mp4", decoder)
    (found,) = logs(f"{source} ! {between} cudahistogram backend={backend} ! LOG ! fakesink")
    assert [record["backend"] for record in found] == [backend] * 41
    assert counts(found) == counts_of_1080p(clip("dog-1080p.mp4"))


@pytest.mark.parametrize("name", ["rooftops-pq.mp4", "chart-hlg.mp4", "roadtrip-10bit.webm"])
@pytest.mark.parametrize(
    "between",
    ["", f"nvvideoconvert disable-passthrough=true ! {NVMM},format=P010_10LE !"],
    ids=["decoded", "converted"],
)
def test_nvmm_ten_bits_on_cuda(logs, name, between):
    (found,) = logs(f"{decoded(name)} ! {between} cudahistogram ! LOG ! fakesink")
    assert len(found) == CLIP_FRAMES[name]
    for record, theirs in zip(found, signalstats(clip(name)), strict=True):
        for channel, ours in channels_of(record).items():
            for ours_key, key in [("min", "MIN"), ("max", "MAX"), ("mean", "AVG")]:
                assert ours[ours_key] == pytest.approx(
                    float(theirs[channel.upper() + key]), rel=1e-5
                )


@pytest.mark.parametrize(
    "name", ["RGBA", "BGRx", "RGB", "GBR", "I420", "Y444", "UYVY", "GRAY8", "P010_10LE"]
)
def test_nvmm_converted_on_cuda(logs, name):
    """Against the CPU's counts of the same frames, which NVIDIA's converter brings to the host."""
    channels = CHANNELS.get(name[:3], "y,u,v")
    measure = f"cudahistogram bins=0 channels={channels} grid-columns=3"
    # Its GBR in system memory has the surface's planes as they are, which are R, G and B.
    on_host_name = "RGBA" if name == "GBR" else name
    in_place, on_host = logs(
        f"{decoded('dog-1080p.mp4')} ! nvvideoconvert ! {NVMM},format={name} ! {measure} ! LOG ! "
        f"nvvideoconvert ! video/x-raw,format={on_host_name} ! {measure} backend=cpu ! LOG ! fakesink"
    )
    assert [record["backend"] for record in in_place] == ["cuda"] * 41
    for ours, theirs in zip(in_place, on_host, strict=True):
        assert [[c["counts"] for c in r["channels"].values()] for r in ours["regions"]] == [
            [c["counts"] for c in r["channels"].values()] for r in theirs["regions"]
        ]


def test_nvmm_scope_on_cuda(logs):
    source = decoded("dog-1080p.mp4")
    drawn, untouched = logs(
        f"{source} ! tee name=t t. ! queue ! histogramscope mode=waveform ! cudahistogram ! LOG ! "
        "fakesink t. ! queue ! identity sleep-time=10000 ! cudahistogram ! LOG ! fakesink"
    )
    assert counts(untouched) == counts_of_1080p(clip("dog-1080p.mp4"))
    assert all(a != b for a, b in zip(counts(drawn), counts(untouched), strict=True))


def multiplexed(names):
    need_elements("nvstreammux", "nvstreamdemux")
    sources = " ".join(f"{decoded(name)} ! mux.sink_{i}" for i, name in enumerate(names))
    return f"{sources} nvstreammux name=mux batch-size={len(names)} ! cudahistogram name=cam"


def test_nvmm_multiplexed_on_cuda(logs):
    names = ["dog-1080p.mp4", "roadtrip-10bit.webm", "chart-hlg.mp4"]
    (batched,) = logs(f"{multiplexed(names)} ! histogramalarm ! LOG summary=true ! {SINK}")
    for i, name in enumerate(names):
        own = [r for r in batched if r["stream"] == f"cam/{i}" and r["type"] != "alarm"]
        assert [(r["source-id"], r["frame"]) for r in own[:-1]] == [
            (i, n) for n in range(CLIP_FRAMES[name])
        ]
        assert (own[-1]["type"], own[-1]["frames"]) == ("summary", CLIP_FRAMES[name])
        assert [channels_of(r)["y"]["mean"] for r in own[:-1]] == pytest.approx(
            [float(frame["YAVG"]) for frame in signalstats(clip(name))], rel=1e-5
        )


def test_nvmm_demultiplexed_on_cuda(logs):
    """The demultiplexer refuses 10-bit caps."""
    (first,) = logs(
        f"{multiplexed(['dog-1080p.mp4', 'flashing-passes.mp4'])} ! "
        f"nvstreamdemux name=demux demux.src_0 ! queue ! LOG ! {SINK}"
    )
    assert {record["stream"] for record in first} == {"cam/0"}
    assert counts(first) == counts_of_1080p(clip("dog-1080p.mp4"))


def test_nvmm_example_on_cuda():
    need_elements("nvstreammux")
    dog = clip("dog-1080p.mp4")
    command = [BUILD / "examples" / "deepstream", dog, dog]
    output = subprocess.check_output(command, env=ENVIRONMENT, text=True, timeout=120)
    lines = re.findall(r"source \d, frame .*", output)
    luma = counts_of_1080p(dog)[30][0]
    mean = sum(code * n for code, n in enumerate(luma)) / sum(luma)
    assert len(lines) == 4
    assert any(line.startswith(f"source 1, frame 30: mean luma {mean:.1f}, ") for line in lines)
