# SPDX-License-Identifier: LGPL-2.1-or-later
"""Polygons, masks and their inverses count the pixels that OpenCV does, or say what is wrong."""

import os

import numpy as np
import opencv
import pytest
from light import frames_source
from masks import GREY_ALPHA, PALETTE, RGB, RGBA, png, saved_mask
from pipelines import ENVIRONMENT, launch, records

WIDTH, HEIGHT = 72, 46
PICTURE = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH), "u1")
DRAWING = np.random.default_rng(1).random((HEIGHT, WIDTH)) < 0.4


def source(folder, picture=PICTURE, name="GRAY8"):
    height, width = picture.shape[:2]
    caps = f"video/x-raw,format={name},width={width},height={height}"
    return frames_source(folder, picture[None], caps)


def regions_of(*fields):
    return "regions='<" + ",".join(f"[r{i},{text}]" for i, text in enumerate(fields)) + ">'"


def polygon(corners):
    return f"polygon=<{','.join(map(str, np.ravel(corners)))}>"


def stretched(mask, width=WIDTH, height=HEIGHT):
    """Each pixel takes the one that its centre is in."""
    rows, columns = (
        (2 * np.arange(n) + 1) * of // (2 * n)
        for n, of in zip((height, width), mask.shape, strict=True)
    )
    return mask[np.ix_(rows, columns)]


def inside_polygon(corners):
    sides = opencv.polygon_sides(np.asarray(corners, float), WIDTH, HEIGHT)
    assert sides.all(), "OpenCV has no rule for a centre on an edge"
    return sides > 0


def counts_in(inside, picture=PICTURE):
    return opencv.calc_hist(picture, [0], inside, [256], [0, 256]).tolist()


def bounds(inside):
    rows, columns = np.nonzero(inside)
    if not inside.any():
        return [0, 0, 0, 0]
    return [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]


def assert_regions(record, insides):
    for region, inside in zip(record["regions"], insides, strict=True):
        assert region["channels"]["y"]["counts"] == counts_in(inside), region["name"]
        assert [region[key] for key in ("x", "y", "width", "height")] == bounds(inside)


def random_shape(rng, folder, name):
    """A region's fields, and its pixels. Polygons may cross themselves and the picture's edges."""
    kind = rng.integers(4)
    if kind == 0:
        corners = rng.uniform(-20, 90, (rng.integers(3, 12), 2)).astype("f4").astype(float)
        return polygon(corners), inside_polygon(corners)
    if kind == 1:
        corners = rng.random((rng.integers(3, 12), 2)).round(4)
        return f"unit=fraction,{polygon(corners)}", inside_polygon(corners * [WIDTH, HEIGHT])
    if kind == 2:
        mask = rng.random(rng.integers(1, 150, 2)) < rng.random()
        return f"mask={saved_mask(folder, mask, name)}", stretched(mask)
    x, y, width, height = rng.integers(0, 40, 4)
    inside = np.zeros((HEIGHT, WIDTH), bool)
    inside[y : y + height, x : x + width] = True
    return f"x={x},y={y},width={width},height={height}", inside


def random_shapes(seed, folder):
    rng = np.random.default_rng(seed)
    shapes = [random_shape(rng, folder, f"{i}.png") for i in range(24)]
    inverses = [(f"{fields},invert=true", ~inside) for fields, inside in shapes]
    return zip(*[s for s in shapes if not s[0].startswith("x=")], *inverses, strict=True)


@pytest.mark.parametrize("seed", range(3))
def test_random_shapes(tmp_path, backend, seed):
    fields, insides = random_shapes(seed, tmp_path)
    (record,) = records(
        f"{source(tmp_path)} ! cudahistogram backend={backend} {regions_of(*fields)}"
    )
    assert_regions(record, insides)


def test_chroma_follows_its_top_left_pixel(tmp_path, backend):
    fields, insides = random_shapes(3, tmp_path)
    chroma = PICTURE[: HEIGHT // 2, ::-1].reshape(HEIGHT // 2, -1, 2).copy()
    caps = f"video/x-raw,format=NV12,width={WIDTH},height={HEIGHT}"
    frames = frames_source(tmp_path, np.append(PICTURE, chroma)[None], caps)
    (record,) = records(f"{frames} ! cudahistogram backend={backend} {regions_of(*fields)}")
    for region, inside in zip(record["regions"], insides, strict=True):
        assert region["channels"]["v"]["counts"] == counts_in(
            inside[::2, ::2], chroma[..., 1].copy()
        )


def test_the_picture_is_the_active_area(tmp_path, backend):
    fields, insides = random_shapes(4, tmp_path)
    lit = PICTURE | 64
    framed = source(tmp_path, np.pad(lit, ((12, 12), (0, 0))))
    (record,) = records(
        f"{framed} ! cudahistogram backend={backend} active-area=true {regions_of(*fields)}"
    )
    assert (record["active-y"], record["height"]) == (12, HEIGHT)
    for region, inside in zip(record["regions"], insides, strict=True):
        assert region["channels"]["y"]["counts"] == counts_in(inside, lit)
        assert region["y"] == bounds(inside)[1]


def test_sums_over_time(tmp_path, backend):
    frames = np.stack([PICTURE, ~PICTURE, PICTURE // 2])
    caps = f"video/x-raw,format=GRAY8,width={WIDTH},height={HEIGHT}"
    regions = regions_of(f"mask={saved_mask(tmp_path, DRAWING)}")
    found = records(
        f"{frames_source(tmp_path, frames, caps)} ! cudahistogram backend={backend} {regions}",
        "interval=9000000000 summary=true",
    )
    expected = np.sum([counts_in(DRAWING, frame) for frame in frames], axis=0).tolist()
    assert [r["regions"][0]["channels"]["y"]["counts"] for r in found] == [expected] * 2


def painted(inside, outside):
    return np.where(DRAWING[..., None], inside, outside)


PNGS = {
    "one-bit": png(DRAWING, depth=1),
    "two-bit": png(painted(1, 0), depth=2),
    "grey": png(painted(255, 0)),
    "labels": png(DRAWING * (PICTURE % 3 + 1), gAMA=(100000).to_bytes(4)),
    "deep-labels": png(painted(1, 0), depth=16),
    "deep-high-byte": png(painted(256, 0), depth=16),
    "blue": png(painted([0, 0, 1], 0), RGB),
    "deep-green": png(painted([0, 1, 0], 0), RGB, 16),
    "palette": png(painted(1, 0), PALETTE, 4, PLTE=[0, 0, 0, 128, 0, 0]),
    "palette-with-white-first": png(painted(0, 1), PALETTE, 1, PLTE=[255, 255, 255, 0, 0, 0]),
    "transparent-palette": png(painted(1, 0), PALETTE, PLTE=[9] * 6, tRNS=[0]),
    "transparent-white": png(painted(7, 255), tRNS=[0, 255]),
    "opaque-alpha": png(painted([255] * 4, [0, 0, 0, 255]), RGBA),
    "red-on-transparent-white": png(painted([255, 0, 0, 40], [255, 255, 255, 0]), RGBA),
    "black-on-transparent": png(painted([0, 0, 0, 255], 0), RGBA),
    "deep-grey-and-alpha": png(painted([1, 1], [65535, 0]), GREY_ALPHA, 16),
    "interlaced-one-bit": png(DRAWING, depth=1, interlaced=True),
    "interlaced-deep": png(painted([0, 0, 1, 1], [0, 0, 0, 1]), RGBA, 16, interlaced=True),
    "bad-colour-profile": png(DRAWING, iCCP=b"x\0\0junk"),
}


def test_every_kind_of_png(tmp_path):
    for name, data in PNGS.items():
        (tmp_path / name).write_bytes(data)
    regions = ",".join(f"[{name},mask={tmp_path / name}]" for name in PNGS)
    (record,) = records(f"{source(tmp_path)} ! cudahistogram regions='<{regions}>'")
    assert_regions(record, [DRAWING] * len(PNGS))


def test_interlaced_masks_with_empty_passes(tmp_path):
    masks = [~DRAWING[:rows, :columns] for rows in (1, 2, 5) for columns in (1, 3, 9)]
    for i, mask in enumerate(masks):
        (tmp_path / f"{i}").write_bytes(png(mask, interlaced=True))
    regions = regions_of(*(f"mask={tmp_path}/{i}" for i in range(len(masks))))
    (record,) = records(f"{source(tmp_path)} ! cudahistogram {regions}")
    assert_regions(record, map(stretched, masks))


def test_in_a_settings_file(tmp_path):
    (tmp_path / "site" / "my masks").mkdir(parents=True)
    mask = saved_mask(tmp_path / "site" / "my masks", DRAWING, "door é.png")
    spellings = ["3,4.25,60,9,20,40", "3, 4.25, 60, 9, 20, 40", "3,4.25, 60,9, 20,40", "3;4.25;60;9;20;40;",
        "3,4.25; 60,9; 20,40", "3,4.25 60,9 20,40", "<3,4.25,60,9,20,40>", "[[3, 4.25], [60, 9], [20, 40]]",
        "(3, 4.25), (60, 9), (20, 40), (3, 4.25)"]  # fmt: skip
    keys = [f"polygon = {text}" for text in spellings]
    keys += ["mask = my masks/door é.png", f'Mask = "{mask}"\ninvert = yes']
    settings = tmp_path / "site" / "a.ini"
    settings.write_text("".join(f"[region r{i}]\n{key}\n" for i, key in enumerate(keys)))
    (record,) = records(f"{source(tmp_path)} ! cudahistogram config={settings}")
    triangle = inside_polygon([(3, 4.25), (60, 9), (20, 40)])
    assert_regions(record, [triangle] * len(spellings) + [DRAWING, ~DRAWING])


def complaint(folder, settings, caps="width=64,height=48"):
    pipeline = (
        f"videotestsrc num-buffers=1 ! video/x-raw,{caps} ! cudahistogram {settings} ! fakesink"
    )
    done = launch(pipeline, check=False, cwd=folder)
    assert done.returncode != 0
    return done.stderr.decode()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("polygon = 1,2,3,4,5", "polygon has 5 numbers, and needs an x and a y for each corner"),
        ("polygon = 1,2,3,4", "polygon has 2 corners, and needs from 3 to 4096"),
        (f"polygon = {'1,2,' * 4097}", "polygon has 4097 corners"),
        ("polygon = 1,2,3,4,5,6px", "polygon=6px must be a number from -1000000 to 1000000"),
        ("polygon = 0,0,1,0,1,50\nunit = fraction", "polygon=50 must be a number from 0 to 1"),
        (
            "polygon = 0,0,1,0,1,0.5",
            "polygon lies within one pixel; for shares of the picture, add unit=fraction",
        ),
        ("polygon = 0,0,9,0,9,9\nx = 3", "polygon cannot go with x"),
        ("polygon = 0,0,9,0,9,9\nmask = good", "mask cannot go with polygon"),
        ("invert = maybe", "invert=maybe must be true or false"),
        ("mask =", "mask must be the path of a PNG file"),
        ("mask = absent", "mask=./absent cannot be read: No such file"),
        ("mask = fifo", "mask=./fifo is not a regular file"),
        ("mask = a.ini", "mask=./a.ini is not a PNG file"),
        ("mask = short", "mask=./short is damaged: it is cut short"),
        ("mask = spoilt", "mask=./spoilt is damaged: IDAT"),
        ("mask = wide", "mask=./wide is 16385x1, and its width and height must be at most 16384"),
        (
            "mask = huge",
            "mask=./huge is 16384x16384, and all masks together may have at most 268435456 pixels",
        ),
    ],
    ids=lambda text: text[:24],
)
def test_errors_name_the_file_group_and_key(tmp_path, keys, words):
    good = png(DRAWING)
    files = {"good": good, "short": good[:-40], "spoilt": good[:60] + bytes(9) + good[69:],
        "wide": png(DRAWING, size=(16385, 1)), "huge": png(DRAWING, size=(16384, 16384)),
        "a.ini": f"[region first]\nmask = good\n[region door]\n{keys}\n".encode()}  # fmt: skip
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    os.mkfifo(tmp_path / "fifo")
    assert f"a.ini:3, [region door]: {words}" in complaint(tmp_path, "config=a.ini")


def test_too_many_large_shapes(tmp_path):
    regions = regions_of(*["width=1,invert=true"] * 130)
    words = "at 3840x2160, the rectangles round the shapes have 1078272000 pixels, and at most 1073741824"
    assert words in complaint(tmp_path, regions, "format=GRAY8,width=3840,height=2160")


def test_an_empty_shape_gives_a_warning(tmp_path):
    regions = regions_of(f"mask={saved_mask(tmp_path, DRAWING & False)}")
    done = launch(f"{source(tmp_path)} ! cudahistogram {regions} ! fakesink", quiet=False)
    assert b"for r0: its shape holds no pixel of the picture of 72x46" in done.stdout + done.stderr


def test_shapes_are_prepared_once_for_each_size(tmp_path):
    regions = regions_of(*[f"mask={saved_mask(tmp_path, DRAWING)}"] * 2)
    sources = " ".join(
        f"videotestsrc num-buffers=4 ! video/x-raw,format=I420,width={width},height=48 ! joined."
        for width in (64, 32, 64)
    )
    log = launch(
        f"concat name=joined ! cudahistogram roi-meta=true {regions} ! histogramalarm ! fakesink {sources}",
        env={**ENVIRONMENT, "GST_DEBUG": "*histogram*:5"},
    ).stderr
    assert (log.count(b"read the mask"), log.count(b"prepared the shapes")) == (1, 2)
