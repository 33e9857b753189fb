# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes PNG files of every kind, which no library that the GPU hosts have can do."""

import struct
import zlib

import numpy as np

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
# Each pass's first column and row, and its steps across and down.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]  # fmt: skip


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def packed_row(samples, depth):
    bits = samples.reshape(-1, 1).astype(int) >> np.arange(depth)[::-1] & 1
    return b"\0" + np.packbits(bits.astype("u1")).tobytes()


def png(samples, kind=GREY, depth=8, interlaced=False, size=None, **chunks):
    """`size` replaces the true width and height."""
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(packed_row(row, depth) for part in passes if part.size for row in part)
    header = struct.pack(">2I5B", *(size or samples.shape[1::-1]), depth, kind, 0, 0, interlaced)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(k.encode(), bytes(v)) for k, v in parts.items())


def saved_mask(folder, inside, name="mask.png"):
    (folder / name).write_bytes(png(inside, depth=1))
    return folder / name
