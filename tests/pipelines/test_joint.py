# SPDX-License-Identifier: LGPL-2.1-or-later
"""HSV, joint channels and the comparisons, against OpenCV."""

import csv
import ctypes
import io
import json
import sys

import numpy as np
import opencv
import pytest
from light import frames_source
from masks import saved_mask
from pipelines import BUILD, channels_of, launch, records
from test_examples import output_with_introspection
from test_shapes import DRAWING, HEIGHT, WIDTH, complaint, regions_of, source

COLOURS = np.random.default_rng(2).integers(0, 256, (HEIGHT, WIDTH, 3), "u1")
NAMES = ["r", "g", "b", "hsv-h", "hsv-s", "hsv-v"]
HUE_AND_SATURATION = "channels=hsv-h+hsv-s channel-bins='<[hsv-h,bins=30],[hsv-s,bins=32]>'"


def hue_and_saturation(picture, inside=None):
    return opencv.calc_hist(opencv.hsv_of(picture), [0, 1], inside, [30, 32], [0, 180, 0, 256])


def test_hsv_of_every_colour(tmp_path, backend):
    """Shuffled, so that two errors are unlikely to cancel out in a zone."""
    shuffled = (np.arange(1 << 24, dtype="<u4") * np.uint32(2654435761)).view("u1")
    rgb = shuffled.reshape(4096, 4096, 4)[..., :3].copy()
    settings = "channels=hsv-h,hsv-s,hsv-v upper=256 grid-rows=32 grid-columns=8"
    (record,) = records(
        f"{source(tmp_path, rgb, 'RGB')} ! cudahistogram backend={backend} {settings}"
    )
    ours = [[c["counts"] for c in zone["channels"].values()] for zone in record["regions"][1:]]
    assert np.array_equal(ours, opencv.hsv_counts_of_tiles(rgb, 32, 8))


@pytest.mark.parametrize("seed", range(4))
def test_random_axes_bins_and_regions(tmp_path, backend, seed):
    rng = np.random.default_rng(seed)
    planes = np.dstack([COLOURS, opencv.hsv_of(COLOURS)])
    # OpenCV rounds its scale, so these are bins whose edges it has exactly.
    widths, lowers, bins = (
        2 ** rng.integers(0, 5, 6),
        rng.integers(0, 3, 6) * 20,
        rng.integers(1, 30, 6),
    )
    uppers = lowers + widths * bins
    joints = {tuple(rng.permutation(6)[: rng.integers(2, 4)].tolist()) for _ in range(6)}
    names = {axes: "+".join(NAMES[axis] for axis in axes) for axes in sorted(joints)}
    overrides = ",".join(
        f"[{NAMES[i]},bins={bins[i]},lower={lowers[i]},upper={uppers[i]}]"
        for i in sorted({axis for axes in joints for axis in axes})
    )
    (record,) = records(
        f"{source(tmp_path, COLOURS, 'RGB')} ! cudahistogram backend={backend} grid-columns=2 "
        f"channels={','.join(names.values())} channel-bins='<{overrides}>' "
        + regions_of("x=0", f"mask={saved_mask(tmp_path, DRAWING)}")
    )
    left = np.broadcast_to(np.arange(WIDTH) < WIDTH // 2, DRAWING.shape)
    for region, inside in zip(record["regions"], [left | True, DRAWING, left, ~left], strict=True):
        for axes, name in names.items():
            sizes = [int(bins[axis]) for axis in axes]
            ranges = [int(end[axis]) for axis in axes for end in (lowers, uppers)]
            counts = opencv.calc_hist(planes, list(axes), inside, sizes, ranges).ravel().tolist()
            assert region["channels"][name] == {
                "samples": inside.sum(),
                "axis-bins": sizes,
                "counts": counts,
            }


def test_an_axis_with_edges_beside_its_own_channel(tmp_path, backend):
    settings = "channels='G, g + R' bins=2 channel-bins='<[g,edges=<0,10,200,256>]>'"
    (record,) = records(
        f"{source(tmp_path, COLOURS, 'RGB')} ! cudahistogram backend={backend} {settings}"
    )
    expected = np.histogram2d(
        COLOURS[..., 1].ravel(), COLOURS[..., 0].ravel(), [[0, 10, 200, 256], [0, 128, 256]]
    )[0]
    assert channels_of(record)["g+r"]["counts"] == expected.ravel().tolist()
    assert channels_of(record)["g"]["counts"] == expected.sum(axis=1).tolist()


def test_sums_in_csv(tmp_path, backend):
    frames = np.stack([COLOURS, COLOURS // 3])
    video = frames_source(tmp_path, frames, f"video/x-raw,format=RGB,width={WIDTH},height={HEIGHT}")
    settings = HUE_AND_SATURATION.replace("=hsv-h+hsv-s", "=hsv-h+hsv-s,r")
    text = launch(
        f"{video} ! cudahistogram backend={backend} {settings} ! "
        "histogramlog format=csv interval=9000000000 summary=true ! fakesink"
    ).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(text), strict=True))
    assert [(row["channel"], row["axis-bins"], row["frames"]) for row in rows] == [
        ("hsv-h+hsv-s", "30 32", "2"),
        ("r", "", "2"),
    ] * 2
    expected = " ".join(map(str, sum(map(hue_and_saturation, frames)).ravel()))
    assert [(row["counts"], row["mean"]) for row in rows[::2]] == [(expected, "")] * 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (
            "channels=r+g+b",
            "channels: r+g+b has 256x256x256 bins, and at most 65536 cells are allowed",
        ),
        ("channels=y+u+v+r", "a joint channel has two or three names, and y+u+v+r has 4"),
        ("channels=y+Y", "y+Y has y twice"),
        ("channels=y+", 'there is no channel ""'),
        ("channels=hsv-h+sat2", 'there is no channel "sat2"'),
        (
            "channels=u+v channel-bins='<[u+v,bins=3]>'",
            'no counted channel "u+v"; choose from: u, v',
        ),
    ],
)
def test_errors(tmp_path, settings, words):
    assert words in complaint(tmp_path, settings, "format=I420")


def histogram_pairs():
    """Dense, sparse, lopsided, equal, disjoint, flat and empty ones."""
    rng = np.random.default_rng(3)
    random = [
        rng.integers(0, top, 64) * (rng.random(64) < share)
        for top in (3, 1000, 10**6)
        for share in (0.1, 0.6, 1)
    ]
    edges = [np.zeros(64), np.full(64, 7), np.eye(64)[0], np.eye(64)[63] * 5]
    return np.array([(a, b) for a in random + edges for b in random + edges], "<u8")


def compared_by_the_engine(pairs, normalize):
    compare = ctypes.CDLL(BUILD / "kernels" / "libcuhist.so").cuhist_compare
    compare.restype = ctypes.c_double
    compare.argtypes = [ctypes.c_char_p] * 2 + [ctypes.c_size_t, ctypes.c_int, ctypes.c_bool]
    return [
        [compare(a.tobytes(), b.tobytes(), len(a), how, normalize) for how in range(6)]
        for a, b in pairs
    ]


def compared_in_python(pairs, normalize):
    program = f"""if True:
        import gi, json, sys, numpy
        gi.require_version("GstHistogram", "1.0")
        from gi.repository import GLib, GstHistogram
        names = "CORRELATION CHI_SQUARE INTERSECTION BHATTACHARYYA CHI_SQUARE_ALT KULLBACK_LEIBLER"
        ways = [getattr(GstHistogram.Comparison, name) for name in names.split()]
        pairs = [[GLib.Bytes(h.tobytes()) for h in p] for p in numpy.array(json.load(sys.stdin), "<u8")]
        print([[GstHistogram.compare(a, b, way, {normalize}) for way in ways] for a, b in pairs])
    """
    return json.loads(
        output_with_introspection(sys.executable, "-c", program, input=json.dumps(pairs.tolist()))
    )


@pytest.mark.parametrize("compared", [compared_by_the_engine, compared_in_python])
@pytest.mark.parametrize("normalize", [False, True])
def test_comparisons(compared, normalize):
    pairs = histogram_pairs()
    given = pairs / np.maximum(pairs.sum(axis=2, keepdims=True), 1) if normalize else pairs
    # OpenCV's histograms are floats, and a root near 0 magnifies their rounding.
    np.testing.assert_allclose(
        compared(pairs, normalize), opencv.compare_hist(given), rtol=1e-6, atol=1e-6
    )
