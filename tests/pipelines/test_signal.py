# SPDX-License-Identifier: LGPL-2.1-or-later
"""What codes mean: colorimetry that is partial or wrong, sensors' levels, and HDR."""

import numpy as np
import pytest
from light import frames_source, hlg_signal, play, pq_signal
from pipelines import channels_of, launch

SIZE = "width=16,height=16"
LEVELS = "[black,hold=0],[underexposed,hold=0],[overexposed,hold=0],[illegal-levels,hold=0]"


def flat(code, dtype="u1"):
    return np.full((1, 16, 16), code, dtype)


def yuv(luma, depth=8):
    frame = np.full((1, 3, 16, 16), 2 ** (depth - 1), "u1" if depth == 8 else "<u2")
    frame[:, 0] = luma
    return frame


def judge(folder, frames, caps, settings):
    """The first record, and the kinds of alarm that its levels raise."""
    found, events = play(folder, frames, f"{caps},{SIZE}", settings, LEVELS)
    return found[0], [alarm for alarm, state, _ in events if state == "start"]


def exposure_of(record):
    return record["regions"][0]["exposure"]


@pytest.mark.parametrize(
    ("tagged", "setting", "used"),
    [
        ("1:0:0:0", "", "1:4:16:4"),
        ("1:0:5:1", "", "1:4:5:1"),
        ("1:3:0:0", "", "1:3:16:4"),
        ("1:1:7:1", "", "1:4:7:1"),
        ("1:99:5:1", "", "1:4:5:1"),
        ("bt709", "colorimetry=1:0:0:0", "1:3:5:1"),
        ("bt709", "colorimetry=1:4:16:4", "1:4:16:4"),
    ],
)
def test_full_range_is_kept(tmp_path, backend, tagged, setting, used):
    caps = f"video/x-raw,format=Y444,colorimetry=(string){tagged}"
    record, alarms = judge(tmp_path, yuv(245), caps, f"backend={backend} {setting}")
    assert record["colorimetry"] == used
    assert channels_of(record)["y"]["over-nominal"] == 0
    assert alarms == []


def test_limited_range_is_judged(tmp_path):
    caps = "video/x-raw,format=Y444,colorimetry=(string)0:3:0:0"
    record, alarms = judge(tmp_path, yuv(250), caps, "")
    assert record["colorimetry"] == "2:3:16:4"
    assert alarms == ["overexposed", "illegal-levels"]


def test_the_scope_follows_colorimetry(tmp_path):
    def drawn(tagged, setting):
        source = f"videotestsrc num-buffers=1 ! video/x-raw,format=I420,colorimetry=bt601 ! capssetter caps=video/x-raw,colorimetry={tagged}"
        return launch(f"{source} ! histogramscope mode=vectorscope {setting} ! fdsink").stdout

    assert drawn("bt2020", "colorimetry=BT601") == drawn("bt601", "") != drawn("bt2020", "")


GREY_CARDS = [
    (flat(118), "video/x-raw,format=GRAY8", ""),
    (np.full((1, 16, 16, 3), 118, "u1"), "video/x-raw,format=RGB", "channels=y"),
    (yuv(106), "video/x-raw,format=Y444,colorimetry=bt709", ""),
    (flat(46), "video/x-bayer,format=rggb", ""),
    (flat(46), "video/x-raw,format=GRAY8", "colorimetry=0:0:1:0"),
    (flat(11796, "<u2"), "video/x-raw,format=GRAY16_LE", ""),
    (flat(737, "<u2"), "video/x-raw,format=GRAY16_LE", "significant-bits=12"),
    (flat(947, ">u2"), "video/x-bayer,format=bggr16be", "significant-bits=12 black-level=256"),
    (flat(8072, "<u2"), "video/x-raw,format=GRAY16_LE", "black-level=8000 white-level=8400"),
    (yuv(round(64 + 876 * pq_signal(26)), 10), "video/x-raw,format=Y444_10LE,colorimetry=bt2100-pq", ""),
    (yuv(round(64 + 876 * hlg_signal(26)), 10), "video/x-raw,format=Y444_10LE,colorimetry=bt2100-hlg", ""),
    (yuv(round(64 + 876 * pq_signal(26)), 10), "video/x-raw,format=Y444_10LE", "colorimetry=bt2100-pq"),
]  # fmt: skip


@pytest.mark.parametrize(("frames", "caps", "settings"), GREY_CARDS)
def test_a_grey_card_is_well_exposed(tmp_path, backend, frames, caps, settings):
    record, alarms = judge(tmp_path, frames, caps, f"backend={backend} {settings}")
    assert exposure_of(record)["ev-error"] == pytest.approx(0, abs=0.02)
    assert alarms == []


def bt709_light(level):
    return level / 4.5 if level < 0.081 else ((level + 0.099) / 1.099) ** (1 / 0.45)


@pytest.mark.parametrize(
    ("colorimetry", "encode"),
    [
        ("bt709", lambda level: level),
        ("2:3:1:1", bt709_light),
        ("bt2100-pq", lambda level: pq_signal(203 * level**2.4)),
        ("bt2100-hlg", lambda level: hlg_signal(203 * level**2.4)),
    ],
)
def test_thresholds_mean_the_same_light(tmp_path, backend, colorimetry, encode):
    burnt_out = 4 ** (1 / 2.4) if colorimetry.startswith("bt2100") else 1
    levels = [0.09, 0.11, 0.19, 0.21, 0.97 * burnt_out, 0.99 * burnt_out]
    frames = np.concatenate([yuv(round(64 + 876 * encode(level)), 10) for level in levels])
    caps = f"video/x-raw,format=Y444_10LE,{SIZE},colorimetry=(string){colorimetry}"
    rules = LEVELS.replace("hold=0", "hold=0,hysteresis=0")
    assert play(tmp_path, frames, caps, f"backend={backend}", rules)[1] == [
        ("black", "start", 0),
        ("black", "end", 1),
        ("underexposed", "start", 1),
        ("underexposed", "end", 3),
        ("overexposed", "start", 5),
        ("overexposed", "end", 6),
    ]


@pytest.mark.parametrize(("nits", "alarms"), [(400, []), (1000, ["overexposed"])])
def test_pq_burns_out_well_above_reference_white(tmp_path, backend, nits, alarms):
    caps = "video/x-raw,format=Y444_10LE,colorimetry=bt2100-pq"
    frames = yuv(round(64 + 876 * pq_signal(nits)), 10)
    assert judge(tmp_path, frames, caps, f"backend={backend}")[1] == alarms


@pytest.mark.parametrize("code", [4095, 4096, 65535])
def test_significant_bits(tmp_path, backend, code):
    settings = f"backend={backend} significant-bits=12"
    record, alarms = judge(tmp_path, flat(code, "<u2"), "video/x-raw,format=GRAY16_LE", settings)
    luma = channels_of(record)["y"]
    assert (luma["depth"], luma["min"], luma["upper"]) == (12, 4095, 4096)
    assert exposure_of(record)["highlights-clipped"] == 1
    assert alarms == ["overexposed"]


def test_a_sensors_noise_is_not_illegal(tmp_path, backend):
    frames = np.random.default_rng(1).normal(8000, 2, (1, 16, 16)).astype("<u2")
    settings = f"backend={backend} black-level=8000 white-level=8400"
    assert judge(tmp_path, frames, "video/x-raw,format=GRAY16_LE", settings)[1] == ["black"]


def test_bayer_with_a_black_level(tmp_path, backend):
    frames = np.tile(np.array([[114, 160], [168, 89]], "u1"), (1, 8, 8))
    settings = f"backend={backend} black-level=64"
    record, _ = judge(tmp_path, frames, "video/x-bayer,format=rggb", settings)
    assert record["regions"][0]["white-balance"] == pytest.approx({"red-gain": 2, "blue-gain": 4})
    assert exposure_of(record)["level"] == pytest.approx(100 / 191)


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ("cudahistogram colorimetry=full", "colorimetry=full is not known"),
        ("cudahistogram colorimetry=1:99:0:0", "colorimetry=1:99:0:0 is not known"),
        ("histogramscope colorimetry=full", "colorimetry=full is not known"),
        ("cudahistogram significant-bits=12", "significant-bits=12 is more than the 8"),
        ("cudahistogram white-level=256", "white-level=256 is past 255"),
        ("cudahistogram significant-bits=6 black-level=64", "black-level (64) must be below"),
        ("cudahistogram black-level=9 white-level=9", "must be below white-level (9)"),
    ],
)
def test_bad_corrections(tmp_path, element, words):
    source = frames_source(tmp_path, flat(0), f"video/x-raw,format=GRAY8,{SIZE}")
    done = launch(f"{source} ! {element} ! fakesink", check=False)
    assert done.returncode != 0
    assert words in done.stderr.decode()


def test_a_region_outside_the_picture():
    def warnings(region):
        pipeline = f"videotestsrc num-buffers=3 ! cudahistogram roi-meta=true regions='<[in],[far,{region}]>' ! fakesink"
        done = launch(pipeline, quiet=False)
        text = (done.stdout + done.stderr).decode()
        return text.count("regions, for far: it is wholly outside the picture of 320x240")

    outside = ["x=320", "y=-9,height=9", "unit=fraction,y=1"]
    assert [warnings(region) for region in outside] == [1, 1, 1]
    assert [warnings(region) for region in ["x=319", "y=-9,height=10", "y=-9"]] == [0, 0, 0]
