# SPDX-License-Identifier: LGPL-2.1-or-later
"""histogramequalize against OpenCV, and its smoothing on real footage."""

import itertools

import numpy as np
import opencv
import pytest
from pipelines import clip, launch

# Both sides divide, neither does, and only one does, which pads both. The last is smaller than its padding.
SIZES = [(320, 240), (333, 251), (320, 243), (324, 240), (5, 3)]


def pictures(width, height, dtype):
    """Noise, a dim scene with a bright corner, two flat halves, and one flat code."""
    top, rng = np.iinfo(dtype).max, np.random.default_rng(width * height)
    y, x = np.mgrid[:height, :width]
    scene = 0.2 + 0.1 * np.sin(x / 23) * np.cos(y / 17) + rng.normal(0, 0.004, x.shape)
    scene[: height // 4, : width // 3] += 0.6
    halves = np.where(x + y < width // 2, 0.1, 0.9)
    return (np.array([rng.random(x.shape), scene, halves, 0 * x + 0.4]) * top).astype(dtype)


def equalized(frames, settings, folder, rate="25/1"):
    _, height, width = frames.shape
    name, stride = ("gray8" if frames.itemsize == 1 else "gray16-le"), width * frames.itemsize
    frames.tofile(folder / "frames.raw")
    layout = f"plane-strides=<{stride}> plane-offsets=<0> frame-size={stride * height}"
    output = launch(
        f"filesrc location={folder / 'frames.raw'} ! rawvideoparse format={name} width={width} "
        f"height={height} framerate={rate} {layout} ! histogramequalize {settings} ! fdsink"
    ).stdout
    # The parser pads its rows for a sink that knows no video meta.
    return np.frombuffer(output, frames.dtype).reshape(len(frames), height, -1)[..., :width]


@pytest.mark.parametrize("size", SIZES[:2])
def test_equalize_is_equalize_hist(backend, size, tmp_path):
    frames = pictures(*size, np.uint8)
    ours = equalized(frames, f"backend={backend} mode=equalize", tmp_path)
    assert np.array_equal(ours, opencv.equalize_hist(frames))


def test_equalize_rounds_as_opencv_does(backend, tmp_path):
    """In small pictures, many codes fall half way between two."""
    frames = np.random.default_rng(1).integers(0, 40, (400, 4, 8), np.uint8)
    ours = equalized(frames, f"backend={backend} mode=equalize", tmp_path)
    assert np.array_equal(ours, opencv.equalize_hist(frames))


CLAHE_CASES = [
    *itertools.product(SIZES, [(2, 8, 8)]),
    (SIZES[0], (40, 4, 6)),
    (SIZES[1], (0, 3, 5)),
    (SIZES[1], (300.5, 64, 2)),
    (SIZES[1], (4, 1, 1)),
]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(("size", "clahe"), CLAHE_CASES)
def test_clahe_is_opencvs(backend, dtype, size, clahe, tmp_path):
    frames = pictures(*size, dtype)
    settings = (
        "" if clahe == (2, 8, 8) else "clip-limit={} tile-columns={} tile-rows={}".format(*clahe)
    )
    ours = equalized(frames, f"backend={backend} {settings}", tmp_path)
    assert abs(ours.astype(int) - opencv.clahe(frames, *clahe)).max() <= 1


def grey_frames(name, width, height, n_frames):
    caps = f"video/x-raw,format=GRAY8,width={width},height={height}"
    decoded = launch(
        f"filesrc location={clip(name)} ! decodebin ! video/x-raw ! "
        f"identity eos-after={n_frames + 1} ! videoscale ! videoconvert ! {caps} ! fdsink"
    )
    return np.frombuffer(decoded.stdout, np.uint8).reshape(-1, height, width)


@pytest.fixture(scope="module")
def cars():
    return grey_frames("intel-cars.mp4", 192, 108, 377)


def flicker(frames):
    """The RMS and the largest of the steps in mean brightness."""
    steps = np.diff(frames.mean(axis=(1, 2)))
    return np.array([np.sqrt(np.mean(steps**2)), abs(steps).max()])


@pytest.mark.parametrize("mode", ["clahe", "equalize", "stretch", "plateau"])
def test_smoothing_adds_no_flicker(backend, mode, cars, tmp_path):
    """The camera's exposure swings as cars pass. Contrast rises, and yet those swings do not."""
    steady = equalized(cars, f"backend={backend} mode={mode} smoothing=2", tmp_path, "25/2")
    assert (flicker(steady) < flicker(cars) * [1.1, 1]).all()
    assert steady[0].std() > 1.1 * cars[0].std()


def test_stretch_flickers_without_smoothing(backend, cars, tmp_path):
    jumpy = equalized(cars, f"backend={backend} mode=stretch", tmp_path, "25/2")
    assert (flicker(jumpy) > 4 * flicker(cars)).all()


def test_smoothing_restarts_at_cuts(backend, tmp_path):
    """Only then is a frame as it would be with no smoothing. Black frames always are.

    The cuts are model-labelled."""
    first = 320
    frames = grey_frames("sintel-trailer.mp4", 160, 92, 680)[first:]
    steady, plain = (
        equalized(frames, f"backend={backend} smoothing={seconds}", tmp_path) for seconds in (5, 0)
    )
    restarts = first + np.flatnonzero(
        (steady == plain).all(axis=(1, 2)) & (frames.std(axis=(1, 2)) > 1)
    )
    assert restarts.tolist() == [first, 336, 398, 406, 573, 623, 660]
