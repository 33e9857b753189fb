# SPDX-License-Identifier: LGPL-2.1-or-later
"""Cuts are found at their frames, and nothing else is one, however the video was delivered."""

import numpy as np
import pytest
from pipelines import clip, records
from scenes import between_bars, delivered, drawn, events_in, shot, with_noise

SMALL = "scale=320:180"


def cuts_in(source, backend, rule="cut"):
    return [event["frame"] for event in events_in(source, backend, rule)]


def three_shots(seed=0, speed=2):
    """With cuts at frames 20 and 40."""
    return np.concatenate([shot(3 * seed + i, 20, speed) for i in range(3)])


@pytest.mark.parametrize(
    ("name", "filters", "cuts"),
    [
        ("cockatoo-444.mp4", f"{SMALL},fps=60,setpts=3*PTS", []),
        ("cockatoo-444.mp4", f"{SMALL},eq=brightness=0.6:enable='eq(n,100)'", []),
        ("cockatoo-444.mp4", f"{SMALL},eq=brightness=0.6:enable='gt(mod(n,20),16)*lt(n,270)'", []),
        ("roadtrip-10bit.webm", "scale=100:180,pad=320:180:110:0", [42, 69]),
        ("roadtrip-10bit.webm", "scale=320:76,pad=320:180:0:52", [42, 69]),
        ("roadtrip-10bit.webm", f"{SMALL},eq=contrast=0.25", [42, 69]),
    ],
    ids=["repeats", "flash", "long-flashes", "pillarbox", "letterbox", "fog"],
)
def test_delivered_clips(backend, name, filters, cuts):
    assert cuts_in(delivered(name, filters), backend) == cuts


@pytest.mark.parametrize(
    ("name", "cuts"),
    [
        ("sintel-trailer.mp4", [336, 398, 406, 422, 573, 623, 660, 674, 1142, 1165, 1222]),
        ("intel-cars.mp4", []),
    ],
)
def test_model_labelled_clips(backend, name, cuts):
    assert cuts_in(f"filesrc location={clip(name)} ! decodebin", backend) == cuts


@pytest.mark.parametrize("seed", range(6))
def test_random_edits(tmp_path, backend, seed):
    """Shots of any length and speed, with repeats, bars, noise and low contrast by turns."""
    random = np.random.default_rng(seed)
    lengths, repeats = random.integers(6, 20, 8), 1 + seed % 3
    shots = [shot(10 * seed + i, n, random.integers(-8, 9)) for i, n in enumerate(lengths)]
    frames = with_noise(np.concatenate(shots).repeat(repeats, 0), 0.01)
    frames = between_bars(frames, *[(1, 1), (3, 1), (1, 2), (2, 2)][seed % 4])
    source = drawn(tmp_path, frames, codes=[(0, 255), (0, 60)][seed // 3])
    assert cuts_in(source, backend) == list(repeats * lengths.cumsum()[:-1])


@pytest.mark.parametrize("repeats", [2, 5])
def test_repeats_do_not_make_cuts_of_fast_motion(tmp_path, backend, repeats):
    assert cuts_in(drawn(tmp_path, shot(0, 20, speed=20).repeat(repeats, 0)), backend) == []
    frames = three_shots(speed=8)[10:30].repeat(repeats, 0)
    assert cuts_in(drawn(tmp_path, frames), backend) == [10 * repeats]


@pytest.mark.parametrize(
    "light",
    [[0.5], [1], [-1], [1, 1, 1, 1, 1], [1, 0, 1, 0, 1], [1, 0.6, 0.4, 0.2, 0.1], [0.3, 1, 0.3]],
    ids=["bright", "white", "black", "long", "strobe", "dying", "swelling"],
)
def test_a_flash_is_no_cut_and_hides_none(tmp_path, backend, light):
    frames = three_shots()
    for start in 6, 22, 39 - len(light):
        frames[start : start + len(light)] += np.reshape(light, (-1, 1, 1))
    assert cuts_in(drawn(tmp_path, frames), backend) == [20, 40]


def test_a_white_frame_between_shots_makes_one_cut(tmp_path, backend):
    frames = three_shots()
    frames[20] = 1
    assert cuts_in(drawn(tmp_path, frames), backend) == [20, 40]


def test_a_light_switched_on_is_no_cut(tmp_path, backend):
    frames = shot(0, 30)
    frames[:15] *= 0.4
    assert cuts_in(drawn(tmp_path, frames), backend) == []


@pytest.mark.parametrize("length", [6, 40])
def test_fades_and_dissolves_are_no_cuts(tmp_path, backend, length):
    ramp = np.clip(np.arange(-10, length + 10) / length, 0, 1)[:, None, None]
    a, b = shot(0, len(ramp), 0), shot(1, len(ramp), 0)
    frames = np.concatenate([a * ramp, a * (1 - ramp) + b * ramp, b * (1 - ramp)])
    assert cuts_in(drawn(tmp_path, frames), backend) == []


def test_a_frame_with_a_field_of_each_shot_makes_one_cut(tmp_path, backend):
    frames = three_shots()
    frames[20, ::2] = frames[19, ::2]
    assert cuts_in(drawn(tmp_path, frames), backend) in ([20, 40], [21, 40])


def test_a_ticker_hides_no_cut(tmp_path, backend):
    """It is far busier than the dark picture above it."""
    frames = between_bars(three_shots() / 2, 1, 2)
    text = np.random.default_rng(0).integers(0, 2, (8, 64)).repeat(3, 0).repeat(4, 1)
    for i, frame in enumerate(frames):
        frame[120:] = 0.6 * np.roll(text, -i, axis=1)
    assert cuts_in(drawn(tmp_path, frames), backend) == [20, 40]


def test_thermal_video(tmp_path, backend):
    source = drawn(tmp_path, with_noise(three_shots(), 0.02), codes=(7900, 8200))
    assert cuts_in(source, backend) == [20, 40]


@pytest.mark.parametrize("rate", [1, 25, 240])
def test_cuts_at_the_ends_of_a_stream(tmp_path, backend, rate):
    frames = np.concatenate([shot(0, 1), shot(1, 60), shot(2, 1)])
    assert cuts_in(drawn(tmp_path, frames, rate), backend) == [1, 61]


def test_a_cut_is_dated_at_its_frame_and_comes_soon(tmp_path, backend):
    source = f"{drawn(tmp_path, three_shots())} ! cudahistogram backend={backend}"
    found = records(f"{source} ! histogramalarm alarms=<[cut]>", "counts=false")
    at = [record["type"] for record in found].index("alarm")
    assert (found[at]["frame"], found[at]["timestamp"]) == (20, 800_000_000)
    assert found[at]["threshold"] == 0.45 < found[at]["value"] <= 1
    assert found[at + 1]["frame"] == 30


@pytest.mark.parametrize(
    ("rule", "cuts"),
    [("cut", [20, 40]), ("cut,threshold=0.9", [40]), ("cut,level=0.3", [40])],
)
def test_settings_pass_over_a_partial_change(tmp_path, backend, rule, cuts):
    frames = three_shots()
    frames[20:40, :54] = shot(0, 40, 2)[20:, :54]
    frames[40:] = 1
    assert cuts_in(drawn(tmp_path, frames), backend, rule) == cuts
