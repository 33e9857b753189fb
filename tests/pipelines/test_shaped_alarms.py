# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each kind of alarm finds its fault inside a shape, undiluted, and sees nothing outside it."""

import numpy as np
import pytest
from light import frames_source, pq_signal
from masks import saved_mask
from pipelines import records
from scenes import HEIGHT, WIDTH, between_bars, drawn, landscape, shot, with_noise
from test_camera import ACROSS, DOWN, covered, defocused, during, street, turned
from test_fades import mixed, ramp

RADIUS = np.hypot(ACROSS - 0.5, DOWN - 0.5)
SHAPES = {
    "all-but-a-clock": (ACROSS < 0.69) | (DOWN > 0.13),
    "triangle": ACROSS < DOWN,
    "ring": (RADIUS > 0.25) & (RADIUS < 0.5),
    "two-corners": (abs(ACROSS + DOWN - 1) > 0.4) & (abs(ACROSS - DOWN) < 0.4),
}
BARS = np.array([[int(bit) for bit in f"{n:03b}"] for n in (7, 6, 3, 2, 5, 4, 1, 0)], np.float32)


def grown(inside, pixels=4):
    """`detail` and `gamut` read their neighbours, wherever those are."""
    steps = range(-pixels, pixels + 1)
    padded = np.pad(inside, pixels)
    return np.any([np.roll(padded, (y, x), (0, 1)) for x in steps for y in steps], 0)[
        pixels:-pixels, pixels:-pixels
    ]


def composed(inside, within, around):
    return np.where(inside[..., None] if within.ndim == 4 else inside, within, around)


def events(folder, backend, frames, inside, rule, rate=10):
    """Levels in colour are played as RGB."""
    if frames.ndim == 4:
        caps = f"video/x-raw,format=RGB,width={WIDTH},height={HEIGHT},framerate={rate}/1"
        source = frames_source(folder, (255 * frames).round().astype("u1"), caps)
    else:
        source = drawn(folder, frames, rate)
    return events_from(folder, backend, source, inside, rule)


def events_from(folder, backend, source, inside, rule):
    """Of the shape, and of the rest of the picture."""
    mask = saved_mask(folder, inside)
    found = records(
        f"{source} ! cudahistogram backend={backend} regions='<[in,mask={mask}],[out,mask={mask},invert=true]>' ! "
        f"histogramalarm alarms='<[{rule},region=in],[{rule},region=out]>'",
        "counts=false interval=99000000000",
    )
    return [[r for r in found if r.get("region") == name] for name in ("in", "out")]


def frames_of(found):
    return [event["frame"] for event in found]


def replaced(fault):
    """Frames 20 to 34 of a pan."""
    frames = shot(1, 40)
    frames[20:35] = fault(frames[20:35])
    return frames


def in_colour(frames):
    return frames[..., None].repeat(3, axis=3)


def with_colours(colours):
    frames = in_colour(shot(1, 40))
    frames[20:35] = colours
    return frames


def flashing():
    frames = np.full((40, HEIGHT, WIDTH), 0.1, np.float32)
    frames[20:35:2] = 0.9
    return frames


# For each kind: frames with its fault, the frames of its events, and the bounds of its first value.
FAULTS = {
    "black": (lambda: replaced(lambda f: 0), [20, 35], (1, 1)),
    "underexposed": (lambda: replaced(lambda f: 0.15), [20, 35], (1, 1)),
    "overexposed": (lambda: replaced(lambda f: 1), [20, 35], (1, 1)),
    "color-cast": (lambda: with_colours([0, 0, 1]), [20, 35], (0.95, 1.05)),
    "freeze,hold=1": (lambda: with_noise(replaced(lambda f: f[0]), 0.02), [21, 35], (0, 0)),
    "cut": (lambda: replaced(lambda f: shot(2, 15)), [20, 35], (0.6, 1)),
    "fade": (lambda: mixed(1, 2, ramp(15, 12))[:40], pytest.approx([12, 27], abs=2), (0.7, 1)),
    "blank": (lambda: with_noise(during(covered, street(0)), 0.01), [20, 35], (0.9, 1)),
    "blur": (lambda: during(defocused, street(0)), [20, 35], (0, 0.4)),
    "moved": (lambda: during(turned, street(0)), [20, 35], (0.7, 1)),
    "flash": (flashing, pytest.approx([20, 36], abs=1), (1, 1)),
    "measure,field=y-min,above=200": (lambda: replaced(lambda f: 0.8), [20, 35], (204, 204)),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rule", FAULTS)
def test_a_fault_inside_alone(tmp_path, backend, shape, rule):
    make, expected, (least, most) = FAULTS[rule]
    inside, faulty = SHAPES[shape], make()
    healthy = (
        during(lambda picture: picture, street(5))
        if rule in ("blank", "blur", "moved")
        else shot(5, 40, 2)
    )
    healthy = in_colour(healthy) if faulty.ndim == 4 else healthy
    drawn_on = grown(inside, 1) if rule == "blur" else inside
    within, around = events(tmp_path, backend, composed(drawn_on, faulty, healthy), inside, rule)
    assert frames_of(within) == expected
    assert least <= within[0]["value"] <= most
    assert around == []


@pytest.mark.parametrize("shape", ["all-but-a-clock", "triangle", "ring"])
def test_colour_bars(tmp_path, backend, shape):
    inside = SHAPES[shape]
    frames = composed(
        inside, with_colours(0.75 * BARS.repeat(WIDTH // 8, axis=0)), in_colour(shot(5, 40))
    )
    within, around = events(tmp_path, backend, frames, inside, "bars")
    assert (frames_of(within), around) == ([20, 35], [])
    assert within[0]["value"] == pytest.approx(
        inside[:, : WIDTH * 7 // 8].sum() / inside.sum(), abs=0.06
    )


@pytest.mark.parametrize("rule", ["gamut", "illegal-levels", "light-level"])
def test_legal_limits(tmp_path, backend, rule):
    inside = SHAPES["triangle"]
    is_hdr = rule == "light-level"
    planes = np.full((30, 3, HEIGHT, WIDTH), 512, "<u2")
    planes[:, 0] = 200
    planes[5:25, 0, inside] = 64 + 876 * pq_signal(800) if is_hdr else 1019
    light = "bt2100-pq,content-light-level=(string)1000:400" if is_hdr else "bt709"
    caps = f"video/x-raw,format=Y444_10LE,width={WIDTH},height={HEIGHT},colorimetry={light}"
    within, around = events_from(
        tmp_path, backend, frames_source(tmp_path, planes, caps), inside, rule
    )
    assert (frames_of(within), around) == ([5, 25], [])
    assert within[0]["value"] == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_pan_behind_a_shape_is_no_fault(tmp_path, backend, shape):
    """Nor does the shape's edge make a pan's sudden start a cut."""
    picture = landscape(3)
    frames = np.stack([np.roll(picture, max(i - 15, 0) * 9 + i, axis=1) for i in range(40)])
    for rule in ("cut", "fade", "blank"):
        assert events(tmp_path, backend, frames, SHAPES[shape], rule)[0] == []


def test_slivers_of_cells_hide_no_freeze(tmp_path, backend):
    """The noise of a cell with one sample inside is eight times that of a whole one."""
    inside = np.kron(RADIUS < 0.5, np.ones((2, 2))) > 0
    still = np.kron(shot(0, 30, speed=0), np.ones((2, 2), np.float32))
    within, _ = events(tmp_path, backend, with_noise(still, 0.03), inside, "freeze")
    assert frames_of(within) == [1, 30]


def test_slow_change_in_a_small_shape_is_no_freeze(tmp_path, backend):
    inside = abs(ACROSS - DOWN) < 0.04
    frames = shot(0, 40, speed=0) + inside * np.linspace(0, 0.04, 40)[:, None, None]
    within, around = events(tmp_path, backend, frames, inside, "freeze")
    assert (within, frames_of(around)) == ([], [1, 40])


def test_black_bars_are_left_out_by_their_share_of_the_shape(tmp_path, backend):
    """They are half of the picture, but a quarter of the diamond."""
    inside = abs(ACROSS - 0.5) + abs(DOWN - 0.5) < 0.5
    frames = between_bars(replaced(lambda f: 1), across=1, down=2)
    within, around = events(tmp_path, backend, frames, inside, "overexposed")
    assert [within[0]["value"], around[0]["value"]] == pytest.approx([1, 1], abs=0.01)
    frames = between_bars(replaced(lambda f: np.where(ACROSS < 0.5, 1, 0.5)), across=1, down=2)
    within, around = events(tmp_path, backend, frames, inside, "overexposed")
    assert [within[0]["value"], around[0]["value"]] == pytest.approx([0.5, 0.5], abs=0.01)
