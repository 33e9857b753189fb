# SPDX-License-Identifier: LGPL-2.1-or-later
"""Exposure, white balance and light levels against their formulas in double precision."""

import numpy as np
import pytest
from light import hlg_brightest_nits, hlg_nits, play, pq_nits, srgb_light
from pipelines import channels_of, clip, ffmpeg, records


@pytest.mark.parametrize(
    ("name", "nits"), [("rooftops-pq.mp4", pq_nits), ("chart-hlg.mp4", hlg_nits)]
)
def test_light_levels(name, nits):
    raw = ffmpeg(
        "-i", clip(name), "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "yuv420p10le", "-"
    )
    *found, summary = records(
        f"filesrc location={clip(name)} ! decodebin ! cudahistogram channels=y,maxrgb",
        "counts=false summary=true",
    )
    peaks, means = [], []
    for record, frame in zip(
        found, np.frombuffer(raw, "<u2").reshape(-1, 1620 * 1920), strict=True
    ):
        # Each chroma sample stands beside its four pixels.
        luma = (frame[: 1080 * 1920].reshape(540, 2, 960, 2) - 64.0) / 876
        u, v = (frame[1080 * 1920 :].reshape(2, 540, 1, 960, 1) - 512.0) / 896
        rgb = [(luma + c).clip(0, 1) for c in [1.4746 * v, -0.16455 * u - 0.57135 * v, 1.8814 * u]]
        light = hlg_brightest_nits(*rgb) if nits is hlg_nits else nits(np.maximum.reduce(rgb))
        peaks.append(light.max())
        means.append(light.mean())
        region = record["regions"][0]
        assert region["light"] == pytest.approx(
            {"max-nits": peaks[-1], "mean-nits": means[-1]}, rel=0.02
        )
        ev_error = np.log2(nits(luma.clip(0, 1)).mean() / 26)
        assert region["exposure"]["ev-error"] == pytest.approx(ev_error, abs=1e-4)
    assert summary["regions"][0]["light"]["max-cll"] == pytest.approx(max(peaks), rel=0.02)
    assert summary["regions"][0]["light"]["max-fall"] == pytest.approx(max(means), rel=0.02)


def measure(tmp_path, samples, caps, settings=""):
    samples.tofile(tmp_path / "frame")
    source = f"filesrc location={tmp_path}/frame blocksize={samples.nbytes} ! {caps},framerate=1/1"
    return records(f"{source} ! cudahistogram {settings}")[0]


def test_exposure_and_nominal_range(tmp_path, backend):
    frame = np.random.default_rng(2).integers(0, 1024, (3, 32, 32)).astype("<u2")
    record = measure(
        tmp_path, frame, "video/x-raw,format=Y444_10LE,width=32,height=32", f"backend={backend}"
    )
    luma, level = frame[0], (frame[0] - 64.0) / 876
    signal = level.clip(0, 1)
    light = np.where(signal < 0.081, signal / 4.5, ((signal + 0.099) / 1.099) ** (1 / 0.45))
    assert record["colorimetry"] == "bt601"
    assert "light" not in record["regions"][0]
    assert record["regions"][0]["exposure"] == pytest.approx(
        {
            "level": level.mean(),
            "shadows-clipped": (luma <= 64).mean(),
            "highlights-clipped": (luma >= 940).mean(),
            "ev-error": np.log2(light.mean() / 0.18),
        }
    )
    channels = channels_of(record)
    assert channels["y"]["under-nominal"] == (luma < 64).mean()
    assert channels["y"]["over-nominal"] == (luma > 940).mean()
    assert channels["v"]["over-nominal"] == (frame[2] > 960).mean()


def gains(red, green, blue, light):
    """Each colour has its samples of a pixel, or of a Bayer cell, along the last axis."""
    samples = np.dstack([red, green, blue])
    unclipped = ((samples > 0) & (samples < 255)).all(axis=2)

    def mean(codes):
        return light(codes[unclipped] / 255).mean()

    return pytest.approx(
        {"red-gain": mean(green) / mean(red), "blue-gain": mean(green) / mean(blue)}
    )


def test_white_balance(tmp_path, backend):
    pixels = (
        (np.random.default_rng(3).normal(100, 60, (32, 32, 3)) * [1.6, 1, 0.7])
        .clip(0, 255)
        .astype("u1")
    )
    rgb = measure(
        tmp_path, pixels, "video/x-raw,format=RGB,width=32,height=32", f"backend={backend}"
    )
    assert rgb["regions"][0]["white-balance"] == gains(*pixels.transpose(2, 0, 1), srgb_light)

    sites = pixels.reshape(32, 96)
    bayer = measure(
        tmp_path, sites, "video/x-bayer,format=gbrg,width=96,height=32", f"backend={backend}"
    )
    greens = np.dstack([sites[0::2, 0::2], sites[1::2, 1::2]])
    assert bayer["regions"][0]["white-balance"] == gains(
        sites[1::2, 0::2], greens, sites[0::2, 1::2], lambda x: x
    )


def test_white_balance_under_clipping(tmp_path, backend):
    frames = np.repeat(np.array([[40, 80, 50], [200, 255, 250]], "u1"), 128, axis=0)[None]
    caps = "video/x-raw,format=RGB,width=16,height=16,colorimetry=(string)1:1:1:1"
    found, _ = play(tmp_path, frames.repeat(2, 0), caps, f"backend={backend}", log="summary=true")
    assert [record["regions"][0]["white-balance"] for record in found] == [
        pytest.approx({"red-gain": 2, "blue-gain": 1.6})
    ] * 3


@pytest.mark.parametrize(("rgb", "nits"), [((0, 0, 1), 568), ((1, 0, 0), 765), ((1, 1, 1), 1000)])
def test_hlg_gamma_applies_to_luminance(tmp_path, backend, rgb, nits):
    frames = np.tile(65535 * np.array([1, *rgb], "<u2"), (1, 256))
    caps = "video/x-raw,format=ARGB64,width=16,height=16,colorimetry=(string)1:1:15:7"
    found, _ = play(
        tmp_path, frames, caps, f"backend={backend} channels=maxrgb", log="summary=true"
    )
    assert found[-1]["regions"][0]["light"] == pytest.approx(
        dict.fromkeys(["max-nits", "mean-nits", "max-cll", "max-fall"], nits), abs=1.5
    )


@pytest.mark.parametrize(
    ("caps", "channel", "expected"),
    [
        ("format=I420,colorimetry=bt601", "r", 255),
        ("format=I420,colorimetry=bt709", "r", 255),
        ("format=Y444_10LE,colorimetry=bt2020", "r", 1023),
        ("format=Y444,colorimetry=1:4:5:1", "maxrgb", 255),
        ("format=RGB", "y", 0.2126 * 255),
        ("format=RGB,colorimetry=1:1:7:7", "y", 0.2627 * 255),
    ],
)
def test_derived_channels_follow_the_colorimetry(caps, channel, expected):
    source = "videotestsrc pattern=red num-buffers=1 ! video/x-raw,format=ARGB64 ! videoconvert dither=none"
    found = channels_of(
        records(f"{source} ! video/x-raw,{caps} ! cudahistogram channels={channel},g")[0]
    )
    assert found[channel]["mean"] == pytest.approx(expected, rel=0.02)
    assert found["g"]["max"] <= 2 ** found["g"]["depth"] / 100
