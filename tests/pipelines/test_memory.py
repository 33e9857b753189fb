# SPDX-License-Identifier: LGPL-2.1-or-later
"""Memory follows the answers that are asked for, so fine grids on deep video fit a small cap."""

import resource

import numpy as np
import pytest
from pipelines import launch, parse_lines

WIDTH, HEIGHT, FRAMES = 640, 384, 3
# A counter for each code of each zone would take several times this.
CAP = 64 * 2**20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


@pytest.mark.parametrize(
    ("video_format", "depth", "side"),
    [("P010_10LE", 10, 32), ("GRAY16_LE", 16, 16), ("P016_LE", 16, 16), ("GRAY16_LE", 16, 32)],
)
def test_grid_with_alarms(tmp_path, video_format, depth, side):
    rows = HEIGHT if video_format == "GRAY16_LE" else HEIGHT * 3 // 2
    codes = np.random.default_rng(1).integers(0, 2**depth, (rows, WIDTH), "<u2")
    path = tmp_path / "frames.raw"
    path.write_bytes((codes << (16 - depth)).tobytes() * FRAMES)
    caps = f"video/x-raw,format={video_format},width={WIDTH},height={HEIGHT},framerate=1/2"
    source = f"filesrc location={path} blocksize={codes.nbytes} ! {caps}"
    grid = f"cudahistogram backend=cpu grid-columns={side} grid-rows={side}"

    # Scanning for plugins must not happen under the cap.
    launch("fakesrc num-buffers=1 ! fakesink")
    pipeline = f"{source} ! {grid} ! histogramalarm ! histogramlog counts=false ! fakesink"
    found = parse_lines(launch(pipeline, preexec_fn=cap_memory).stdout)

    assert ("freeze", "start") in [(r.get("alarm"), r.get("state")) for r in found]
    results = [record for record in found if record["type"] == "histogram"]
    assert len(results) == FRAMES
    zones = (
        codes[:HEIGHT].reshape(side, HEIGHT // side, side, -1).swapaxes(1, 2).reshape(side**2, -1)
    )
    lumas = [region["channels"]["y"] for region in results[-1]["regions"][1:]]
    assert [luma["mean"] for luma in lumas] == pytest.approx(zones.mean(axis=1), rel=1e-12)
    medians = np.sort(zones)[:, (zones.shape[1] - 1) // 2]
    assert [luma["percentiles"]["50"] for luma in lumas] == medians.tolist()
