# SPDX-License-Identifier: LGPL-2.1-or-later
"""A still is frozen under any noise, and a picture that changes a little or slowly is not."""

import numpy as np
import pytest
from scenes import between_bars, delivered, drawn, events_in, landscape, shot, with_noise

MPEG2 = "mpeg2video -b:v 4M -g 12 -bf 2"
THERMAL = (29800, 30100)


def freezes_in(source, backend, rule="freeze"):
    """The frames of their starts and ends."""
    return [event["frame"] for event in events_in(source, backend, rule)]


def held(length, size="720:576"):
    return f"trim=end_frame=1,scale={size},loop={length - 1}:1,settb=1/25,setpts=N,fps=25"


def still(length=30):
    return shot(0, length, speed=0)


@pytest.mark.parametrize(
    ("filters", "codec", "length"),
    [
        (held(200), MPEG2, 200),
        (held(75), "mpeg2video -q:v 12 -g 15 -bf 2", 75),
        (held(75, "320:180"), "libx264 -preset veryfast -crf 33 -g 25", 75),
        (held(75, "320:180") + ",noise=alls=8:allf=t", "libx264 -preset veryfast -g 25", 75),
    ],
    ids=["mpeg2", "coarse-mpeg2", "h264", "grainy-h264"],
)
def test_coding_noise_hides_no_freeze(backend, filters, codec, length):
    assert freezes_in(delivered("dog-1080p.mp4", filters, codec), backend) == [1, length]


def test_a_coded_fade_is_no_freeze(backend):
    source = delivered("dog-1080p.mp4", held(200) + ",fade=out:0:200", MPEG2)
    assert freezes_in(source, backend) == []


@pytest.mark.parametrize("deviation", [0, 0.01, 0.03])
@pytest.mark.parametrize("codes", [(0, 255), (0, 65535), THERMAL])
def test_a_freeze_is_dated_under_noise(tmp_path, backend, codes, deviation):
    frames = shot(0, 50, speed=2)
    frames[10:40] = frames[10]
    source = drawn(tmp_path, with_noise(frames, deviation), 10, codes)
    assert freezes_in(source, backend) == [11, 40]


def test_slow_motion_in_fog_is_no_freeze(tmp_path, backend):
    seconds = np.arange(100, dtype=np.float32)[:, None, None] / 25
    frames = 0.4 + creep(still(100), seconds) / 2.5
    assert freezes_in(drawn(tmp_path, frames), backend) == []


def fade(frames, time):
    return frames * (1 - time / 60)


def dissolve(frames, time):
    return frames + (frames[:, ::-1] - frames) * time / 20


def fade_between_bars(frames, time):
    return between_bars(fade(frames, 3 * time))


def creep(frames, time):
    return frames + (np.roll(frames, 2, axis=2) - frames) * time / 2


@pytest.mark.parametrize("change", [fade, dissolve, fade_between_bars, creep])
def test_slow_change_is_no_freeze(tmp_path, backend, change):
    seconds = np.arange(100, dtype=np.float32)[:, None, None] / 25
    assert freezes_in(drawn(tmp_path, change(still(100), seconds)), backend) == []


@pytest.mark.parametrize("deviation", [0, 0.02])
@pytest.mark.parametrize("codes", [(0, 255), THERMAL, (7900, 8200)])
def test_a_moving_object_is_no_freeze(tmp_path, backend, codes, deviation):
    frames = still() / 2
    for i, frame in enumerate(frames):
        frame[60:66, 20 + i : 26 + i] += 0.3
    assert freezes_in(drawn(tmp_path, with_noise(frames, deviation), 10, codes), backend) == []


@pytest.mark.parametrize(("contrast", "deviation"), [(0.05, 0), (0.12, 0.005)])
def test_a_speck_that_the_thumbnail_misses(tmp_path, backend, contrast, deviation):
    frames = np.stack([landscape(0, 360, 640) / 2] * 8)
    frames[::2, 100:102, 100:102] += contrast
    assert freezes_in(drawn(tmp_path, with_noise(frames, deviation), 2), backend) == []


def test_snow_is_no_freeze(tmp_path, backend):
    assert freezes_in(drawn(tmp_path, with_noise(still() * 0 + 0.5, 0.15), 10), backend) == []


@pytest.mark.parametrize(
    ("rule", "frames"),
    [("freeze", []), ("freeze,threshold=0.01", [1, 30]), ("freeze,level=0.9", [1, 30])],
)
def test_settings_pass_over_a_clock(tmp_path, backend, rule, frames):
    ticking = still() / 2
    ticking[::10, 8:16, 8:24] += 0.4
    assert freezes_in(drawn(tmp_path, ticking, 10), backend, rule) == frames


@pytest.mark.parametrize(("frames", "events"), [(45, 0), (55, 2)])
def test_hold_on_fields_that_share_a_timestamp(backend, frames, events):
    """The interlace element gives both fields of a frame its time. The hold is 50 frames."""
    source = (
        f"videotestsrc pattern=circular num-buffers={frames} ! video/x-raw,format=I420,framerate=25/1 "
        "! interlace field-pattern=2:2 ! video/x-raw(format:Interlaced),interlace-mode=alternate"
    )
    assert len(freezes_in(source, backend)) == events
