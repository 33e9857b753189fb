# SPDX-License-Identifier: LGPL-2.1-or-later
"""histogramscope's pictures, read as a person would: the trace against the graticule."""

import numpy as np
import pytest
from pipelines import launch, need_gpu

WIDTH, HEIGHT = 1260, 720
BARS = (
    np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1]]) * 0.75
)
WEIGHTS = {"bt709": [0.2126, 0.7152, 0.0722], "bt601": [0.299, 0.587, 0.114]}


def frames_of(pipeline):
    return np.frombuffer(launch(f"{pipeline} ! fdsink").stdout, np.uint8)


def picture(settings, pattern="smpte75", video="Y444", colorimetry="bt709"):
    tag = "" if "RGB" in video else f",colorimetry={colorimetry}"
    source = f"videotestsrc num-buffers=1 pattern={pattern} ! video/x-raw,format={'AYUV' if tag else 'ARGB'}{tag}"
    video += tag
    scoped = f"{source},width={WIDTH},height={HEIGHT} ! videoconvert ! video/x-raw,format={video} ! histogramscope {settings}"
    return (
        frames_of(f"{scoped} ! videoconvert ! video/x-raw,format=RGB")
        .reshape(HEIGHT, WIDTH, 3)
        .astype(int)
    )


def legal_lines(image):
    """The rows of the two amber lines, at 100% and at 0%."""
    amber = (image[..., 0] > 110) & (image[..., 0] > image[..., 2] + 50)
    rows = np.flatnonzero(amber.mean(axis=1) > 0.3)
    return rows[rows < len(image) / 2].mean(), rows[rows > len(image) / 2].mean()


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
    [("Y444", "bt709"), ("Y444", "bt601"), ("Y444_10LE", "bt709"), ("RGBx", "bt709")],
)
def test_bars_land_in_the_vectorscopes_targets(video, colorimetry):
    settings = "mode=vectorscope display=scope"
    empty = picture(settings, "black", video, colorimetry)
    trace = abs(picture(settings, "smpte75", video, colorimetry) - empty).max(axis=2) > 60
    rows, columns = np.nonzero(empty.min(axis=2) > 150)
    neutral = np.array([rows.mean(), columns.mean()])
    spots = np.argwhere(trace) - neutral
    targets = np.ptp(empty, axis=2) > 60

    kr, _, kb = WEIGHTS[colorimetry]
    luma = BARS[1:] @ WEIGHTS[colorimetry]
    expected = np.stack([(luma - BARS[1:, 0]) / (1 - kr), (BARS[1:, 2] - luma) / (1 - kb)], axis=1)
    expected *= np.hypot(*spots.T).max() / np.hypot(*expected.T).max()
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


@pytest.mark.parametrize("mode", ["histogram", "waveform", "parade", "vectorscope", "false-color"])
def test_cuda_draws_what_the_cpu_does(mode):
    need_gpu()
    for video in ["NV12", "RGBA"]:
        source = f"videotestsrc num-buffers=2 ! video/x-raw,format={video},width=640,height=362"
        on_cpu = frames_of(f"{source} ! histogramscope backend=cpu mode={mode}")
        on_device = "video/x-raw(memory:CUDAMemory)"
        on_gpu = frames_of(
            f"{source} ! cudaupload ! {on_device} ! histogramscope backend=cuda mode={mode} ! cudadownload ! video/x-raw"
        )
        assert abs(on_gpu.astype(int) - on_cpu).max() <= 1
        assert (on_cpu != frames_of(source)).mean() > 0.02


def test_grey_has_no_vectorscope():
    done = launch(
        "videotestsrc ! video/x-raw,format=GRAY8 ! histogramscope mode=vectorscope ! fakesink",
        False,
    )
    assert b"mode=vectorscope needs colour" in done.stderr
