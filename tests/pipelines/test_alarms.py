# SPDX-License-Identifier: LGPL-2.1-or-later
"""Alarms on real footage, untouched and with faults spliced in at known frames."""

import functools

import numpy as np
import pytest
from pipelines import clip, ffmpeg, launch, parse_lines, records

WIDTH, HEIGHT, RATE = 640, 360, 10


def alarms_in(pipeline, rules=""):
    setting = f"alarms='<{rules}>'" if rules else ""
    found = records(f"{pipeline} ! histogramalarm {setting}", "counts=false")
    return [(r["alarm"], r["state"], r["frame"]) for r in found if r["type"] == "alarm"]


@pytest.mark.parametrize(
    "name",
    ["bear-161x121.webm", "chart-hlg.mp4", "cockatoo-444.mp4", "cockatoo-576i.mp4",
     "cockatoo-resize.h264", "dog-1080p.mp4", "roadtrip-10bit.webm", "rooftops-pq.mp4"],
)  # fmt: skip
def test_untouched_clips(name):
    """The two cuts are model-labelled. With no hold, short clips cannot hide a false alarm."""
    source = f"filesrc location={clip(name)} ! decodebin ! cudahistogram"
    cuts = [("cut", "instant", 42), ("cut", "instant", 69)] if name.startswith("roadtrip") else []
    assert alarms_in(source) == cuts
    assert (
        alarms_in(
            source, "[black,hold=0],[underexposed,hold=0],[overexposed,hold=0],[color-cast,hold=0]"
        )
        == []
    )
    assert alarms_in(source, "[freeze,hold=0.2]") == []


@functools.cache
def cockatoo():
    """Limited-range 8-bit code values, by frame, plane, row and column."""
    raw = ffmpeg("-i", clip("cockatoo-444.mp4"), "-frames:v", 60, "-s", f"{WIDTH}x{HEIGHT}",
                 "-f", "rawvideo", "-pix_fmt", "yuv444p", "-")  # fmt: skip
    return np.frombuffer(raw, np.uint8).reshape(-1, 3, HEIGHT, WIDTH)


def source_of(tmp_path, frames, depth=8, full_range=False):
    codes = frames * 2.0 ** (depth - 8)
    if full_range:
        codes[:, 0] = (frames[:, 0] - 16) / 219 * (2**depth - 1)
        codes[:, 1:] = (frames[:, 1:] - 128) / 224 * (2**depth - 1) + 2 ** (depth - 1)
    path = tmp_path / "frames.yuv"
    codes.round().clip(0, 2**depth - 1).astype("u1" if depth == 8 else "<u2").tofile(path)
    return (
        f"filesrc location={path} ! rawvideoparse width={WIDTH} height={HEIGHT} framerate={RATE}/1 "
        f"format={'y444' if depth == 8 else 'y444-10le'} colorimetry={1 if full_range else 2}:3:5:1"
    )


def black(frames):
    frames[:, 0], frames[:, 1:] = 16, 128


def still(frames):
    frames[1:] = frames[0]


def noisy_still(frames):
    still(frames)
    frames += np.random.default_rng(1).normal(0, 2, frames.shape).astype(np.float32)


def dark(frames):
    frames[:, 0] = 16 + (frames[:, 0] - 16) * 0.19


def bright(frames):
    frames[:, 0] = np.minimum(16 + (frames[:, 0] - 16) * 4, 235)


def tinted(frames):
    frames[:, 2] += 40


def too_high(frames):
    frames[:, 0, :100] = 245


def with_fault(fault):
    frames = cockatoo().astype(np.float32)
    fault(frames[20:50])
    return frames


@pytest.mark.parametrize(("depth", "full_range"), [(8, False), (10, False), (10, True)])
@pytest.mark.parametrize(
    ("fault", "alarm", "first"),
    [(black, "black", 20), (still, "freeze", 21), (noisy_still, "freeze", 21),
     (dark, "underexposed", 20), (bright, "overexposed", 20), (tinted, "color-cast", 20),
     (too_high, "illegal-levels", 20)],
)  # fmt: skip
def test_each_fault_raises_its_own_alarm_alone(tmp_path, fault, alarm, first, depth, full_range):
    found = alarms_in(
        f"{source_of(tmp_path, with_fault(fault), depth, full_range)} ! cudahistogram"
    )
    expected = (
        [] if fault is too_high and full_range else [(alarm, "start", first), (alarm, "end", 50)]
    )
    assert [event for event in found if event[0] != "cut"] == expected


def test_small_moving_object_is_not_a_freeze(tmp_path):
    frames = with_fault(still)
    for i in range(20, 50):
        frames[i, 0, 100:116, i : i + 16] = 235
    assert alarms_in(f"{source_of(tmp_path, frames)} ! cudahistogram", "[freeze,hold=0.1]") == []


def test_cut_between_shots_with_one_palette(tmp_path):
    frames = cockatoo().astype(np.float32)
    frames[30:] = frames[29:-1, :, ::-1, ::-1].copy()
    assert alarms_in(f"{source_of(tmp_path, frames)} ! cudahistogram") == [("cut", "instant", 30)]


def test_start_comes_once_the_hold_has_passed(tmp_path):
    frames = with_fault(black)
    black(frames[5:6])
    found = records(
        f"{source_of(tmp_path, frames)} ! cudahistogram ! histogramalarm alarms=<[BLACK,Hold=2.0]>",
        "counts=false",
    )
    start, end = (i for i, record in enumerate(found) if record["type"] == "alarm")
    assert found[start] == {
        "type": "alarm", "version": 1, "stream": "cudahistogram0", "alarm": "black", "state": "start", "region": "frame",
        "frame": 20, "timestamp": 2000000000, "value": 1, "threshold": 0.98,
        "name": "black", "severity": "error", "elapsed": 2000000000, "running-time": 2000000000, "stream-time": 2000000000,
        "timecode": None, "wall-time": None,
    }  # fmt: skip
    assert found[start + 1]["frame"] == 39
    assert (found[end]["state"], found[end]["frame"]) == ("end", 50)


def test_regions_and_hysteresis(tmp_path):
    frames = np.full((8, 3, HEIGHT, WIDTH), 128.0)
    for frame, rows in zip(frames, [0, 50, 47, 51, 47, 40, 47, 60], strict=True):
        frame[0, :rows, :100] = 235
    source = (
        f"{source_of(tmp_path, frames)} ! cudahistogram regions=<[all],[face,width=100,height=100]>"
    )
    rules = "[overexposed,threshold=0.5,hold=0],[overexposed,region=Face,threshold=0.5,hold=0]"
    assert [event[1:] for event in alarms_in(source, rules)] == [
        ("start", 1),
        ("end", 5),
        ("start", 7),
        ("end", 8),
    ]


@pytest.mark.parametrize(
    "caps", ["video/x-raw,format=NV12", "video/x-raw,format=BGRx", "video/x-bayer"]
)
def test_other_kinds_of_video(caps, backend):
    source = f"videotestsrc pattern=red num-buffers=70 ! {caps} ! cudahistogram backend={backend} channels=b ! queue"
    assert alarms_in(source, "[color-cast]") == [
        ("color-cast", "start", 0),
        ("color-cast", "end", 70),
    ]
    assert alarms_in(source.replace("red", "white"), "[freeze]") == [
        ("freeze", "start", 1),
        ("freeze", "end", 70),
    ]


def test_an_alarm_changes_no_record():
    source = "videotestsrc num-buffers=3 ! video/x-raw,format=RGB ! cudahistogram channels=r"
    assert records(f"{source} ! histogramalarm", "summary=true") == records(source, "summary=true")


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("[blak]", 'no alarm "blak"; choose from: black, freeze, cut, underexposed, overexposed'),
        ("[cut,hold=1]", 'no field "hold"; choose from: region, name, severity, threshold, level'),
        ("[black,region=sky]", 'no region "sky"; choose from: frame, zone-0-0, zone-0-1'),
        ("[black,threshold=98]", "threshold=98 must be a number from 0 to 1"),
        ("[color-cast]", "GRAY8 video has no colour"),
    ],
)
def test_bad_rules(rules, words):
    source = "videotestsrc ! video/x-raw,format=GRAY8 ! cudahistogram grid-columns=2"
    done = launch(f"{source} ! histogramalarm alarms=<{rules}> ! fakesink", False)
    assert done.returncode != 0
    assert words in done.stderr.decode()


def test_each_branch_of_a_tee_gets_its_channels(tmp_path, backend):
    branches = {"freeze": 1, "color-cast": 0}
    launch(
        f"videotestsrc pattern=red num-buffers=70 ! cudahistogram backend={backend} channels=y ! tee name=t "
        + " ".join(
            f"t. ! queue ! histogramalarm alarms=<[{kind}]> ! histogramlog location={tmp_path}/{kind} ! fakesink"
            for kind in branches
        )
    )
    for kind, first in branches.items():
        found = parse_lines((tmp_path / kind).read_text())
        assert [(r["alarm"], r["frame"]) for r in found if r["type"] == "alarm"] == [
            (kind, first),
            (kind, 70),
        ]
        assert [list(r["regions"][0]["channels"]) for r in found if r["type"] == "histogram"] == [
            ["y"]
        ] * 70
