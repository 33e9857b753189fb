# SPDX-License-Identifier: LGPL-2.1-or-later
"""Exposure, white balance and light levels against their formulas in double precision."""

import numpy as np
import pytest
from pipelines import channels_of, clip, ffmpeg, records


def pq_nits(signal):
    root = signal ** (4096 / 2523 / 128)
    return 10000 * (np.maximum(root - 3424 / 4096, 0) / (2413 / 128 - 2392 / 128 * root)) ** (
        16384 / 2610
    )


def hlg_nits(signal):
    a = 0.17883277
    b, c = 1 - 4 * a, 0.5 - a * np.log(4 * a)
    return 1000 * np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12) ** 1.2


def srgb_light(signal):
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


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
        largest = np.maximum(np.maximum(1.4746 * v, 1.8814 * u), -0.16455 * u - 0.57135 * v)
        light = nits((luma + largest).clip(0, 1))
        peaks.append(light.max())
        means.append(light.mean())
        region = record["regions"][0]
        assert region["light"] == pytest.approx(
            {"max-nits": peaks[-1], "mean-nits": means[-1]}, rel=0.02
        )
        ev_error = np.log2(nits(luma.clip(0, 1)).mean() / 203 / 0.18)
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
    def mean(codes):
        return light(codes[(codes > 0) & (codes < 255)] / 255).mean()

    return pytest.approx(
        {"red-gain": mean(green) / mean(red), "blue-gain": mean(green) / mean(blue)}
    )


def test_white_balance(tmp_path):
    pixels = (
        (np.random.default_rng(3).normal(100, 60, (32, 32, 3)) * [1.6, 1, 0.7])
        .clip(0, 255)
        .astype("u1")
    )
    rgb = measure(tmp_path, pixels, "video/x-raw,format=RGB,width=32,height=32")
    assert rgb["regions"][0]["white-balance"] == gains(*pixels.transpose(2, 0, 1), srgb_light)

    sites = pixels.reshape(32, 96)
    bayer = measure(tmp_path, sites, "video/x-bayer,format=gbrg,width=96,height=32")
    greens = np.append(sites[0::2, 0::2], sites[1::2, 1::2])
    assert bayer["regions"][0]["white-balance"] == gains(
        sites[1::2, 0::2], greens, sites[0::2, 1::2], lambda x: x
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
