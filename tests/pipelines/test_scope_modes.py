# SPDX-License-Identifier: LGPL-2.1-or-later
"""Several scopes on one picture, and the ways to draw them."""

import numpy as np
import pytest
from pipelines import launch, need_gpu
from scopes import HEIGHT, WIDTH, flat, frames_of, ink_of

FOUR = "histogram,waveform,parade,vectorscope"
SOURCE = "videotestsrc num-buffers=2 ! video/x-raw,width=640,height=362"
ON_DEVICE, BACK = "cudaupload ! video/x-raw(memory:CUDAMemory)", " ! cudadownload ! video/x-raw"
WARNING = b"An earlier histogramscope has drawn on this video"


@pytest.mark.parametrize(
    ("display", "parade", "vectorscope"),
    [
        ("scope", np.s_[HEIGHT // 2 :, : WIDTH // 2], np.s_[HEIGHT // 2 :, WIDTH // 2 :]),
        ("overlay opacity=1", np.s_[-224:-14, 14:438], np.s_[-224:-14, -224:-14]),
    ],
)
def test_grey_gives_one_dot_and_three_equal_parades(display, parade, vectorscope):
    steps = flat(0)
    steps[0] = np.repeat([100, 380, 600, 900], HEIGHT // 4)[:, None]
    ink = ink_of(steps, f"modes={FOUR} display={display}")
    assert np.ptp(np.argwhere(ink[vectorscope]), axis=0).max() <= 6
    red, green, blue = (
        lane[:, lane.shape[1] * 2 // 3] for lane in np.array_split(ink[parade], 3, axis=1)
    )
    assert red.tolist() == green.tolist() == blue.tolist()
    assert np.count_nonzero(np.diff(red)) == 8


def test_modes_replaces_mode():
    one = frames_of(f"{SOURCE} ! histogramscope mode=parade")
    assert (one == frames_of(f"{SOURCE} ! histogramscope mode=waveform modes=' parade,'")).all()
    assert (one == frames_of(f'{SOURCE} ! histogramscope mode=parade modes=\\"\\"')).all()


@pytest.mark.parametrize(
    ("chain", "warnings"),
    [
        ("histogramscope ! queue ! videoconvert ! histogramscope mode=vectorscope", 1),
        ("histogramscope opacity=0 ! histogramscope", 0),
        ("tee name=t ! queue ! histogramscope ! fakesink t. ! queue ! histogramscope", 0),
        (f"histogramscope modes={FOUR}", 0),
    ],
)
def test_earlier_ink_gives_a_warning(chain, warnings):
    done = launch(f"{SOURCE} ! {chain} ! fakesink", quiet=False)
    assert (done.stdout + done.stderr).count(WARNING) == warnings


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("mode=vectorscope", "mode=vectorscope needs colour"),
        ("modes=waveform,parade", "modes=waveform,parade needs colour"),
        ("modes=waveform,waveform", "has waveform twice"),
        ("modes=wavefrom", 'there is no mode "wavefrom"'),
    ],
)
def test_bad_modes(settings, words):
    done = launch(f"{SOURCE},format=GRAY8 ! histogramscope {settings} ! fakesink", False)
    assert done.returncode != 0
    assert words in done.stderr.decode()


@pytest.mark.parametrize("video", ["NV12", "v210"])
def test_threads_draw_what_one_does(video):
    scope = f"{SOURCE},format={video} ! histogramscope backend=cpu modes={FOUR},false-color"
    assert (frames_of(f"{scope} n-threads=3") == frames_of(f"{scope} n-threads=1")).all()


@pytest.mark.parametrize(
    "settings",
    [*(f"mode={mode}" for mode in FOUR.split(",")), f"modes={FOUR},false-color display=scope"],
)
def test_cuda_draws_what_the_cpu_does(settings):
    need_gpu()
    for video in ["NV12", "RGBA", "P010_10LE"]:
        source = f"{SOURCE},format={video}"
        on_cpu = frames_of(f"{source} ! histogramscope backend=cpu {settings}")
        on_gpu = frames_of(f"{source} ! {ON_DEVICE} ! histogramscope backend=cuda {settings}{BACK}")
        assert (on_gpu == on_cpu).all()
        assert (on_cpu != frames_of(source)).mean() > 0.02
    assert (frames_of(f"{source} ! histogramscope backend=cuda {settings}") == on_cpu).all()
