# SPDX-License-Identifier: LGPL-2.1-or-later
"""OpenCV as the oracle. Its answers are kept in the build folder, for GPU hosts that lack it."""

import hashlib
import os

import numpy as np
import pytest
from pipelines import BUILD

try:
    import cv2
except ImportError:
    cv2 = None


def kept(compute):
    def cached(*arguments):
        parts = (a.tobytes() if isinstance(a, np.ndarray) else repr(a).encode() for a in arguments)
        key = hashlib.sha256(b"".join(parts)).hexdigest()[:16]
        path = BUILD / "tests" / "oracle" / f"{compute.__name__}-{key}.npz"
        if cv2 is None and not path.exists():
            pytest.skip("no OpenCV")
        if cv2 is None:
            return np.load(path)["answer"]
        answer = np.asarray(compute(*arguments))
        path.parent.mkdir(parents=True, exist_ok=True)
        # Both back ends' tests may be writing it.
        draft = path.with_suffix(f".{os.getpid()}.npz")
        np.savez_compressed(draft, answer=answer)
        draft.replace(path)
        return answer

    return cached


@kept
def hsv_of(rgb):
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)


@kept
def calc_hist(picture, channels, inside, bins, ranges):
    mask = None if inside is None else inside.astype("u1")
    return cv2.calcHist([picture], channels, mask, bins, ranges).astype(int).reshape(bins)


@kept
def hsv_counts_of_tiles(rgb, rows, columns):
    """256 of each of H, S and V, for each tile."""
    strips = np.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV), rows)
    tiles = [tile.copy() for strip in strips for tile in np.split(strip, columns, axis=1)]
    counts = [[cv2.calcHist([t], [c], None, [256], [0, 256]) for c in range(3)] for t in tiles]
    # OpenCV 4 gives each as a column, and 5 as a row.
    return np.array(counts, int).reshape(len(tiles), 3, 256)


@kept
def polygon_sides(corners, width, height):
    """For each pixel's centre, 1 inside, -1 outside and 0 on an edge."""
    contour = corners.astype(np.float32)
    return [
        [cv2.pointPolygonTest(contour, (x + 0.5, y + 0.5), False) for x in range(width)]
        for y in range(height)
    ]


@kept
def compare_hist(pairs):
    """All six, for each pair."""
    return [[cv2.compareHist(a, b, method) for method in range(6)] for a, b in pairs.astype("f4")]


@kept
def equalize_hist(frames):
    return [cv2.equalizeHist(frame) for frame in frames]


@kept
def clahe(frames, clip_limit, columns, rows):
    return [cv2.createCLAHE(clip_limit, (columns, rows)).apply(frame) for frame in frames]
