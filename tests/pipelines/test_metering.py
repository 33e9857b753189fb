# SPDX-License-Identifier: LGPL-2.1-or-later
"""metered-level and metered-ev-error, against their definition."""

import csv
import io

import numpy as np
import pytest
from light import frames_source, play, srgb_light
from pipelines import launch, records
from test_shapes import complaint

SIZE = 60
CAPS = f"video/x-raw,format=GRAY8,width={SIZE},height={SIZE}"
RNG = np.random.default_rng(0)
FRAMES = (
    np.kron(RNG.random((2, 15, 15)), np.ones((4, 4))) * RNG.integers(150, 256, (2, SIZE, SIZE))
).astype("u1")
CENTER = [[0, 1, 1, 1, 0], [1, 2, 2, 2, 1], [1, 2, 3, 2, 1], [1, 2, 2, 2, 1], [0, 1, 1, 1, 0]]


def metered(levels, light, weights):
    """Of square pictures, whose zones all have the same size."""
    weights = np.array(weights, float)
    by_pixel = np.kron(weights, np.ones(np.floor_divide(levels.shape[-2:], weights.shape)))
    level, mean_light = (
        np.average(v, weights=np.broadcast_to(by_pixel, v.shape)) for v in (levels, light)
    )
    return pytest.approx([level, np.log2(mean_light / 0.18)], abs=1e-6)


def of_grey(frames, weights):
    return metered(frames / 255, srgb_light(frames / 255), weights)


def reading(record):
    return [record["metered-level"], record["metered-ev-error"]]


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ("metering=average", np.ones((5, 5))),
        ("metering=Center", CENTER),
        ("metering=spot", np.pad([[1]], 2)),
        ("metering=center grid-columns=3 grid-rows=3", [[1, 2, 1], [2, 3, 2], [1, 2, 1]]),
        ("metering=center grid-rows=4", [[1], [3], [3], [1]]),
        ("metering=spot grid-columns=4 grid-rows=3", [[0] * 4, [0, 1, 1, 0], [0] * 4]),
        ("metering=spot grid-columns=15 grid-rows=15", np.pad(np.ones((3, 3)), 6)),
        (
            "metering='0, 1, 2.5, 7, 0, 0.5' grid-columns=3 grid-rows=2 channels=diff regions='<[a,width=3],[b]>'",
            [[0, 1, 2.5], [7, 0, 0.5]],
        ),
    ],
)
def test_weights(tmp_path, backend, settings, weights):
    source = frames_source(tmp_path, FRAMES, CAPS)
    *frames, summary = records(
        f"{source} ! cudahistogram backend={backend} {settings}", "summary=true"
    )
    assert list(map(reading, frames)) == [of_grey(frame, weights) for frame in FRAMES]
    assert reading(summary) == of_grey(FRAMES, weights)


def test_bayer_and_rgb(tmp_path, backend):
    settings = f"backend={backend} metering=center"
    caps = f"width={SIZE},height={SIZE}"
    (rgb,), _ = play(
        tmp_path, FRAMES[:1, ..., None].repeat(3, 3), f"video/x-raw,format=RGB,{caps}", settings
    )
    assert list(rgb["regions"][0]["channels"]) == ["r", "g", "b"]
    assert reading(rgb) == of_grey(FRAMES[0], CENTER)
    (bayer,), _ = play(tmp_path, FRAMES[:1], f"video/x-bayer,format=rggb,{caps}", settings)
    greens = np.stack([FRAMES[0, ::2, 1::2], FRAMES[0, 1::2, ::2]]) / 255
    assert reading(bayer) == metered(greens, greens, CENTER)


def test_black_zones_have_a_say_and_empty_ones_none(tmp_path, backend):
    frames = np.array([[[0] * 4, [200] * 4], [[0] * 4] * 2], "u1")
    caps, settings = (
        "video/x-raw,format=GRAY8,width=4,height=2",
        f"backend={backend} grid-rows=4 metering=9,3,9,1",
    )
    (half, black), _ = play(tmp_path, frames, caps, settings)
    assert reading(half) == of_grey(frames[0], [[3], [1]])
    assert reading(black) == [0, None]


def test_alarms_and_csv(tmp_path):
    frames = np.zeros((6, SIZE, SIZE), "u1")
    frames[2:4, 24:36, 24:36] = 255
    rule = "[measure,field=metered-level,above=0.9]"
    text = launch(
        f"{frames_source(tmp_path, frames, CAPS)} ! cudahistogram metering=spot ! "
        f"histogramalarm alarms='<{rule}>' ! histogramlog format=csv ! fakesink"
    ).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(text), strict=True))
    assert [row["frame"] for row in rows if row["type"] == "alarm"] == ["2", "4"]
    assert "".join(row["metered-level"] for row in rows if row["region"] == "zone-0-0") == "001100"


def test_it_is_off_by_default(tmp_path):
    record = records(f"{frames_source(tmp_path, FRAMES, CAPS)} ! cudahistogram grid-rows=2")[0]
    assert not [key for key in record if key.startswith("metered")]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("metering=matrix", 'no pattern "matrix"; choose from: average, center, spot'),
        (
            "metering=1,2,1",
            "a weight for each zone, and has 3 for the 0 of grid-columns=0 and grid-rows=0",
        ),
        ("metering=1,2,1 grid-rows=2", "has 3 for the 2 of grid-columns=1 and grid-rows=2"),
        ("metering=0,0 grid-rows=2", "at least one weight must be above 0"),
        ("metering=1,-1 grid-rows=2", "weight=-1 must be a number from 0 to 1000000000"),
        (
            "! histogramalarm alarms='<[measure,field=metered-level,above=1]>'",
            "needs cudahistogram's metering",
        ),
    ],
)
def test_errors(tmp_path, settings, words):
    assert words in complaint(tmp_path, settings)
