# SPDX-License-Identifier: LGPL-2.1-or-later
"""histogramscope's pictures, read as a person would: the trace against the graticule."""

import numpy as np
import pytest
from scopes import HEIGHT, WIDTH, drawn, flat, frames_of, ink_of, legal_lines, picture

BARS = (
    np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1]]) * 0.75
)
WEIGHTS = {
    "bt709": [0.2126, 0.7152, 0.0722],
    "bt601": [0.299, 0.587, 0.114],
    "bt2020": [0.2627, 0.678, 0.0593],
}


def bars(colorimetry):
    """The planes of 75% bars in 10-bit codes, by the standards' equations."""
    kr, _, kb = WEIGHTS[colorimetry]
    luma = BARS @ WEIGHTS[colorimetry]
    u, v = (BARS[:, 2] - luma) / (2 - 2 * kb), (BARS[:, 0] - luma) / (2 - 2 * kr)
    codes = np.stack([64 + 876 * luma, 512 + 896 * u, 512 + 896 * v])
    return codes.repeat(WIDTH // 7, axis=1)[:, None].repeat(HEIGHT, axis=1)


@pytest.mark.parametrize("video", ["Y444", "NV12", "v210", "P010_10LE", "RGBx"])
def test_bars_land_at_the_waveforms_levels(video):
    image = picture("mode=waveform display=scope", video=video)
    white, black = legal_lines(image)
    green = (image[..., 1] - image[..., 0]).clip(0) * (image[..., 1] > 120)
    columns = np.flatnonzero(green.max(axis=0) > 40)
    for bar, color in enumerate(BARS):
        column = green[:, int(np.interp(bar + 0.5, [0, 7], columns[[0, -1]]))]
        level = (black - np.average(np.arange(HEIGHT), weights=column)) / (black - white)
        assert level == pytest.approx(color @ WEIGHTS["bt709"], abs=0.008)


@pytest.mark.parametrize(
    ("video", "colorimetry"),
    [("Y444", "bt601"), ("Y444", "bt709"), ("Y444_10LE", "bt2020"), ("RGBx", "")],
)
def test_bars_land_in_the_vectorscopes_targets(video, colorimetry):
    settings = "mode=vectorscope display=scope"
    if colorimetry:
        empty = drawn(flat(64), settings, colorimetry, video=video)
        shown = drawn(bars(colorimetry), settings, colorimetry, video=video)
    else:
        empty, shown = (picture(settings, pattern, video) for pattern in ["black", "smpte75"])
        colorimetry = "bt709"
    trace = abs(shown - empty).max(axis=2) > 60
    neutral = np.array([HEIGHT - 1, WIDTH - 1]) / 2
    spots = np.argwhere(trace) - neutral
    targets = np.ptp(empty, axis=2) > 60

    kr, _, kb = WEIGHTS[colorimetry]
    luma = BARS[1:] @ WEIGHTS[colorimetry]
    expected = np.stack([(luma - BARS[1:, 0]) / (1 - kr), (BARS[1:, 2] - luma) / (1 - kb)], axis=1)
    expected *= np.hypot(*spots.T).mean() / np.hypot(*expected.T).mean()
    distances = np.linalg.norm(spots[:, None] - expected, axis=2)
    assert distances.min(axis=1).max() < 9
    for bar in range(6):
        y, x = (spots[distances[:, bar] < 9].mean(axis=0) + neutral).round().astype(int)
        rays = [targets[y, x:], targets[y, x::-1], targets[y:, x], targets[y::-1, x]]
        walls = [ray.argmax() for ray in rays]
        assert 8 <= min(walls) <= max(walls) <= 17, "the spot is not in the middle of a box"


def test_parade_shows_each_primary():
    image = picture("mode=parade display=scope", "green")
    white, black = legal_lines(picture("mode=parade display=scope"))
    for lane, row in enumerate([black, white, black]):
        column = image[:, WIDTH * (2 * lane + 1) // 6 + 30]
        assert abs((2 * column[:, lane] - column.sum(axis=1)).argmax() - row) <= 3


@pytest.mark.parametrize("red", [1.4, 1.05, -0.15])
def test_illegal_red_lies_in_the_warning_zone(red):
    luma = red / 2 + 0.15
    video = flat(64 + 876 * luma, v=512 + 896 * (red - luma) / 1.5748)
    settings = "mode=parade display=scope"
    image = drawn(video, settings)
    white, black = legal_lines(image)
    row = np.flatnonzero(ink_of(video, settings)[:, WIDTH // 5]).mean()
    assert (black - row) / (black - white) == pytest.approx(red, abs=0.008)
    beside = image[round(row) - 6 : round(row) + 7, WIDTH * 5 // 6]
    assert np.median(beside[:, 0] - beside[:, 2]) > 12, "the zone is not red"


@pytest.mark.parametrize("display", ["overlay opacity=1", "scope"])
def test_a_code_above_white_is_told_from_white(display):
    settings = f"mode=waveform display={display} position-x=0 position-y=0"

    def row(code):
        return np.flatnonzero(ink_of(flat(code), settings)[:280, 200]).mean()

    assert row(943) <= row(941) < row(940)


@pytest.mark.parametrize(("colorimetry", "level"), [("bt2100-pq", 0.5807), ("bt2100-hlg", 0.75)])
@pytest.mark.parametrize("units", ["auto", "codes"])
def test_reference_white_is_marked(colorimetry, level, units):
    """The levels of 203 nits are from ITU-R BT.2408."""
    image = drawn(flat(300), f"mode=waveform display=scope units={units}", colorimetry)
    white, black = legal_lines(image)
    row = np.flatnonzero((image[..., 2] > image[..., 0] + 60).mean(axis=1) > 0.5).mean()
    assert (black - row) / (black - white) == pytest.approx(level, abs=0.004)


@pytest.mark.parametrize(("colorimetry", "units"), [("bt709", "percent"), ("bt2100-pq", "nits")])
def test_automatic_units(colorimetry, units):
    def shown(units):
        return drawn(flat(300), f"mode=waveform units={units}", colorimetry)

    automatic = shown("auto")
    assert [u for u in ["percent", "codes", "nits"] if (shown(u) == automatic).all()] == [units]


def test_histogram_shows_the_bars_levels():
    image = picture("mode=histogram display=scope")
    white, black = legal_lines(image.transpose(1, 0, 2))
    columns = np.flatnonzero(image[HEIGHT // 7].min(axis=1) > 70)
    peaks = [
        run.mean()
        for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
        if run[0] > white
    ]
    levels = (np.array(peaks) - white) / (black - white)
    assert levels == pytest.approx(sorted(BARS @ WEIGHTS["bt709"]), abs=0.008)


def test_false_colour():
    row = picture("mode=false-color display=scope")[10, 90::180]
    assert row[3] == pytest.approx([0xFF, 0x8C, 0xB4], abs=4), "green bars are at skin level"
    assert row[6] == pytest.approx([0x28, 0x60, 0xF0], abs=4), "blue bars are near black"
    assert row[0] == pytest.approx([191] * 3, abs=3)


@pytest.mark.parametrize(
    ("nits", "color"), [(2000, 0xF02020), (203, 0x28D8E8), (85, 0xFF8CB4), (26, 0x28C840)]
)
def test_false_colour_of_hdr(nits, color):
    power = (nits / 10000) ** (2610 / 16384)
    level = ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)
    shown = drawn(flat(64 + 876 * level), "mode=false-color opacity=1", "bt2100-pq")[10, 10]
    expected = np.array(list(color.to_bytes(3, "big")))
    assert shown == pytest.approx(expected * 191 / expected.max(), abs=4)


@pytest.mark.parametrize(("across", "down"), [(4, 3), (2, 1), (10, 11)])
def test_vectorscope_is_round_on_the_display(across, down):
    def extent(mask):
        return np.ptp(np.argwhere(mask), axis=0)

    settings, aspect = "mode=vectorscope display=scope", f"{across}/{down}"
    image = drawn(flat(64), settings, aspect=aspect)
    lines = image.max(axis=2) > 45
    height, width = (
        extent(lines[:, WIDTH // 2 - 9 : WIDTH // 2 + 9])[0],
        extent(lines[HEIGHT // 2 - 9 : HEIGHT // 2 + 9])[1],
    )
    assert width * across / down == pytest.approx(height, rel=0.01)
    diagonal = flat(500, 312, 312)
    diagonal[1:, :, WIDTH // 2 :] = 712
    height, width = extent(ink_of(diagonal, settings, aspect=aspect))
    assert width * across / down == pytest.approx(height, rel=0.04)


@pytest.mark.parametrize("colorimetry", ["bt709", "bt2100-pq"])
@pytest.mark.parametrize("units", ["percent", "codes", "nits"])
def test_small_labels_stand_apart(colorimetry, units):
    settings = f"mode=waveform units={units} opacity=1 position-x=0 position-y=0"
    margin = drawn(flat(64)[:, :240, :426], settings, colorimetry)[:96, :19]
    rows = np.flatnonzero(margin.max(axis=(1, 2)) > 50)
    labels = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    assert len(labels) >= 3
    assert max(map(len, labels)) <= 8


@pytest.mark.parametrize(
    "video", ["I420", "YUY2", "v210", "NV12_10LE40", "Y410", "RGB16", "GRAY16_BE", "YUV9", "BGRA"]
)
def test_overlay_changes_only_its_own_corner(video):
    source = f"videotestsrc num-buffers=1 pattern=smpte75 ! video/x-raw,format={video},width=321,height=243"

    def through(element):
        return frames_of(f"{source} ! {element} ! videoconvert ! video/x-raw,format=RGBA").reshape(
            243, 321, 4
        )

    changed = (
        through("histogramscope mode=waveform position-x=1 position-y=1 size=0.4")
        != through("identity")
    ).any(axis=2)
    assert not changed[:136].any()
    assert not changed[:, :146].any()
    assert changed[150:, 160:].mean() > 0.8


@pytest.mark.parametrize("size", ["width=1,height=1", "width=9,height=400", "width=400,height=3"])
def test_tiny_pictures(size):
    scopes = " ! ".join(
        f"histogramscope mode={m} display=scope"
        for m in ["histogram", "waveform", "parade", "vectorscope", "false-color"]
    )
    source = f"videotestsrc num-buffers=2 pattern=white ! video/x-raw,format=RGBA,{size}"
    assert frames_of(f"{source} ! {scopes}").min() < 200
