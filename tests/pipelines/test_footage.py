# SPDX-License-Identifier: LGPL-2.1-or-later
"""Real clips against FFmpeg's decode."""

import numpy as np
import pytest
from pipelines import (
    ENVIRONMENT,
    channels_of,
    clip,
    ffmpeg,
    has_element,
    launch,
    need_elements,
    need_gpu,
    oracle,
    parse_lines,
    records,
)

CLIP_FRAMES = {
    "bear-161x121.webm": 30,
    "chart-hlg.mp4": 9,
    "cockatoo-444.mp4": 280,
    "cockatoo-576i.mp4": 25,
    "cockatoo-resize.h264": 30,
    "dog-1080p.mp4": 41,
    "roadtrip-10bit.webm": 72,
    "rooftops-pq.mp4": 28,
}
NVDEC = "qtdemux ! h264parse ! nvh264dec"
ON_DEVICE = "video/x-raw(memory:CUDAMemory)"


@oracle
def counts_of_1080p(path):
    raw = ffmpeg("-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "yuv420p", "-")
    luma = 1920 * 1080
    return [
        [
            np.bincount(plane, minlength=256).tolist()
            for plane in np.split(frame, [luma, luma * 5 // 4])
        ]
        for frame in np.frombuffer(raw, np.uint8).reshape(-1, luma * 3 // 2)
    ]


def check_dog(decoding, backend):
    dog = clip("dog-1080p.mp4")
    found = records(f"filesrc location={dog} ! {decoding}")
    assert [record["backend"] for record in found] == [backend] * 41
    assert [
        [channels_of(record)[c]["counts"] for c in "yuv"] for record in found
    ] == counts_of_1080p(dog)


def test_dog_on_the_cpu():
    need_elements("avdec_h264")
    check_dog("qtdemux ! h264parse ! avdec_h264 ! cudahistogram backend=cpu", "cpu")


@pytest.mark.parametrize(
    "memory",
    [ON_DEVICE, "video/x-raw", f"video/x-raw ! cudaupload ! {ON_DEVICE}"],
    ids=["decoded-in-place", "system-memory", "uploaded"],
)
def test_dog_on_cuda(memory):
    need_gpu()
    check_dog(f"{NVDEC} ! {memory} ! cudahistogram", "cuda")


@pytest.mark.parametrize("name", CLIP_FRAMES)
def test_video_comes_out_as_it_went_in(name, tmp_path):
    source = f"filesrc location={clip(name)} ! decodebin"
    log = tmp_path / "log.jsonl"
    measured = f"cudahistogram ! histogramalarm ! histogramlog location={log}"
    # The sink hashes the padding too, which this makes the same from run to run.
    environment = {**ENVIRONMENT, "MALLOC_PERTURB_": "1"}
    before = launch(f"{source} ! checksumsink", env=environment).stdout
    assert launch(f"{source} ! {measured} ! checksumsink", env=environment).stdout == before
    assert len(before.splitlines()) == CLIP_FRAMES[name]
    frames = [r["frame"] for r in parse_lines(log.read_text()) if r["type"] == "histogram"]
    assert frames == list(range(CLIP_FRAMES[name]))


def test_size_changes_mid_stream(backend):
    # In 1.22, nvh264dec drops the last frames before a change of size.
    nvdec = "nvh264sldec" if has_element("nvh264sldec") else "nvh264dec"
    decoder = f"{nvdec} ! {ON_DEVICE}" if backend == "cuda" else "avdec_h264"
    source = f"filesrc location={clip('cockatoo-resize.h264')} ! h264parse ! {decoder}"
    *frames, summary = records(f"{source} ! cudahistogram backend={backend}", "summary=true")
    samples = [230400] * 10 + [921600] * 10 + [58604] * 10
    assert [channels_of(record)["y"]["samples"] for record in frames] == samples
    assert (summary["type"], summary["frames"]) == ("summary", 30)
    assert sum(channels_of(summary)["y"]["counts"]) == sum(samples)


@oracle
def signalstats(path):
    text = ffmpeg(
        "-i", path, "-vf", "signalstats,metadata=print:file=-", "-f", "null", "-"
    ).decode()
    return [
        dict(line.removeprefix("lavfi.signalstats.").split("=") for line in frame.splitlines()[1:])
        for frame in text.split("frame:")[1:]
    ]


@pytest.mark.parametrize("name", sorted(set(CLIP_FRAMES) - {"cockatoo-resize.h264"}))
def test_agrees_with_signalstats(name, backend):
    path = clip(name)
    if "444" in name:
        need_elements("avdec_h264")
    expected = signalstats(path)
    found = records(
        f"filesrc location={path} ! decodebin ! cudahistogram backend={backend} channels=y,u,v,sat,diff",
        "counts=false",
    )
    assert len(found) == len(expected) == CLIP_FRAMES[name]
    for record, theirs in zip(found, expected, strict=True):
        ours = channels_of(record)
        for channel in ["y", "u", "v", "sat"]:
            assert ours[channel]["min"] == int(theirs[f"{channel.upper()}MIN"])
            assert ours[channel]["max"] == int(theirs[f"{channel.upper()}MAX"])
            assert ours[channel]["mean"] == pytest.approx(
                float(theirs[f"{channel.upper()}AVG"]), rel=1e-5
            )
        assert (ours["diff"]["mean"] or 0) == pytest.approx(float(theirs["YDIF"]), rel=1e-5)


@pytest.mark.parametrize("name", ["dog-1080p.mp4", "roadtrip-10bit.webm", "chart-hlg.mp4"])
def test_cuda_and_cpu_agree_on_derived_channels(name):
    need_gpu()
    results = [
        records(
            f"filesrc location={clip(name)} ! decodebin ! cudahistogram backend={backend} bins=0 "
            "channels=y,u,v,r,g,b,maxrgb,sat,hue,diff grid-columns=3"
        )
        for backend in ["cuda", "cpu"]
    ]
    assert len(results[0]) == CLIP_FRAMES[name]
    assert [r["regions"] for r in results[0]] == [r["regions"] for r in results[1]]
