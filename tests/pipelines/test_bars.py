# SPDX-License-Identifier: LGPL-2.1-or-later
"""Black bars: the active area, and the measures and alarms that leave them out."""

import numpy as np
import pytest
from light import play, pq_signal
from pipelines import channels_of

WIDTH, HEIGHT = 192, 108
WHOLE = (0, 0, WIDTH, HEIGHT)
GREY = f"video/x-raw,format=GRAY8,width={WIDTH},height={HEIGHT}"


def boxed(box, codes, black=0, size=(HEIGHT, WIDTH), dtype="u1"):
    x, y, width, height = box
    frame = np.full(size, black, dtype)
    frame[y : y + height, x : x + width] = codes
    return frame


def area_of(record):
    return record["active-x"], record["active-y"], record["width"], record["height"]


def areas(folder, frames, caps=GREY, backend="cpu"):
    found, _ = play(folder, np.array(frames), caps, f"backend={backend} active-area=true")
    return [area_of(record) for record in found]


@pytest.mark.parametrize("seed", range(8))
def test_any_bars_are_found_to_the_pixel(tmp_path, backend, seed):
    random = np.random.default_rng(seed)
    width, height = (4 * int(side) for side in random.integers(20, [200, 1100][seed == 0], 2))
    shares = [(0, 0.3), (0.33, 0), (0.1, 0.15), (0, 0.02)][seed % 4]
    left, right, top, bottom = (
        int(size * share * random.uniform(0.7, 1))
        for size, share in zip([width] * 2 + [height] * 2, np.repeat(shares, 2), strict=True)
    )
    box = (left, top, width - left - right, height - top - bottom)
    picture = random.integers(0, 256, (box[3], box[2]))
    frame = boxed(box, picture, random.integers(0, 4), (height, width))
    caps = f"video/x-raw,format=GRAY8,width={width},height={height}"
    (record,), _ = play(tmp_path, frame[None], caps, f"backend={backend} active-area=true")
    assert area_of(record) == box
    assert channels_of(record)["y"]["mean"] == pytest.approx(picture.mean())


def test_the_area_only_grows(tmp_path, backend):
    narrow, wide = (0, 24, WIDTH, 60), (0, 14, WIDTH, 80)
    shots = [(WHOLE, 0), (narrow, 99), (narrow, 0), ((50, 40, 90, 30), 99), (wide, 99)]
    shots += [(narrow, 99), (WHOLE, 99), (narrow, 99)]
    assert areas(tmp_path, [boxed(*shot) for shot in shots], backend=backend) == [
        *[WHOLE, narrow, narrow, narrow],
        *[wide, wide, WHOLE, WHOLE],
    ]


def test_a_caption_is_no_part_of_the_picture(tmp_path):
    box = (0, 20, WIDTH, 68)
    frame = boxed(box, 99)
    frame[96:102, 60:132] = 255
    assert areas(tmp_path, [frame] * 2) == [box] * 2


def spotlight():
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    return (255 * np.exp(-((x - 96) ** 2 + (y - 54) ** 2) / 900)).astype("u1")


@pytest.mark.parametrize(
    "frame",
    [boxed((70, 40, 52, 28), 255), boxed((0, 54, WIDTH, 54), 99), spotlight()],
    ids=["title", "night-sky", "spotlight"],
)
def test_dark_pictures_have_no_bars(tmp_path, frame):
    assert areas(tmp_path, [frame] * 2) == [WHOLE] * 2


def test_bars_in_other_kinds_of_video(tmp_path, backend):
    box, size = (0, 14, WIDTH, 80), f"width={WIDTH},height={HEIGHT}"
    frame = boxed(box, 99)
    fields = f"video/x-raw(format:Interlaced),format=GRAY8,{size},interlace-mode=alternate"
    for frames, caps in [
        (frame, f"video/x-bayer,format=grbg,{size}"),
        (np.dstack([frame] * 3), f"video/x-raw,format=BGR,{size}"),
        (frame[::2], fields),
    ]:
        assert areas(tmp_path, [frames], caps, backend) == [box]


def test_regions_are_inside_the_bars(tmp_path):
    frame = boxed((40, 0, 112, HEIGHT), np.repeat([50, 150], 56))
    (record,), _ = play(tmp_path, frame[None], GREY, "active-area=true grid-columns=2")
    assert [zone["channels"]["y"]["mean"] for zone in record["regions"]] == [100, 50, 150]


@pytest.mark.parametrize("active_area", ["false", "true"])
def test_max_fall_leaves_bars_out(tmp_path, backend, active_area):
    luma = boxed((0, 14, WIDTH, 80), round(64 + 876 * pq_signal(400)), 64, dtype="<u2")
    frames = np.array([[luma, np.full_like(luma, 512), np.full_like(luma, 512)]] * 2)
    caps = f"video/x-raw,format=Y444_10LE,width={WIDTH},height={HEIGHT},colorimetry=bt2100-pq"
    settings = f"backend={backend} channels=maxrgb active-area={active_area}"
    found, _ = play(tmp_path, frames, caps, settings, "[illegal-levels]", "summary=true")
    assert found[-1]["regions"][0]["light"]["max-fall"] == pytest.approx(400, rel=0.01)


def test_exposure_alarms_leave_bars_out(tmp_path, backend):
    pillar = (66, 0, 60, HEIGHT)
    # A quarter of this picture is well lit, which is under a tenth of the frame.
    contrasty = np.where(np.arange(HEIGHT)[:, None] % 4, 40, 200)
    frames = np.array([boxed(pillar, codes) for codes in [contrasty, 255, 40, 0]])
    rules = "[black,hold=0],[underexposed,hold=0],[overexposed,hold=0]"
    found, events = play(tmp_path, frames, GREY, f"backend={backend}", rules)
    assert sorted((frame, alarm) for alarm, state, frame in events if state == "start") == [
        (1, "overexposed"),
        (2, "underexposed"),
        (3, "black"),
    ]
    assert found[0]["width"] == WIDTH
    assert found[0].get("active-x") is None
