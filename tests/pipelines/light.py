# SPDX-License-Identifier: LGPL-2.1-or-later
"""The standards' transfer functions, and a way to play frames that a test has made."""

import numpy as np
from pipelines import records

PQ_M1, PQ_M2 = 2610 / 16384, 2523 / 4096 * 128
PQ_C1, PQ_C2, PQ_C3 = 3424 / 4096, 2413 / 128, 2392 / 128
HLG_A = 0.17883277
HLG_B, HLG_C = 1 - 4 * HLG_A, 0.5 - HLG_A * np.log(4 * HLG_A)


def pq_nits(signal):
    root = signal ** (1 / PQ_M2)
    return 10000 * (np.maximum(root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root)) ** (1 / PQ_M1)


def pq_signal(nits):
    power = (nits / 10000) ** PQ_M1
    return ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power)) ** PQ_M2


def hlg_scene(signal):
    return np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12)


def hlg_nits(signal):
    """Of grey, on a display of 1000 nits."""
    return 1000 * hlg_scene(signal) ** 1.2


def hlg_signal(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    return np.sqrt(3 * scene) if scene <= 1 / 12 else HLG_A * np.log(12 * scene - HLG_B) + HLG_C


def hlg_brightest_nits(red, green, blue):
    red, green, blue = hlg_scene(red), hlg_scene(green), hlg_scene(blue)
    luminance = 0.2627 * red + 0.678 * green + 0.0593 * blue
    return 1000 * luminance**0.2 * np.maximum(np.maximum(red, green), blue)


def srgb_light(signal):
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def frames_source(folder, frames, caps):
    """Plays an array with a frame in each row, at 25 a second unless the caps say otherwise."""
    frames = np.ascontiguousarray(frames)
    frames.tofile(folder / "frames")
    rate = "" if "framerate" in caps else ",framerate=25/1"
    return f"filesrc location={folder}/frames blocksize={frames[0].nbytes} ! '{caps}{rate}'"


def play(folder, frames, caps, settings="", rules="", log=""):
    """The records of the frames, and each event as (alarm, state, frame)."""
    watcher = f"histogramalarm alarms='<{rules}>'" if rules else "histogramalarm"
    found = records(
        f"{frames_source(folder, frames, caps)} ! cudahistogram {settings} ! {watcher}",
        f"counts=false {log}",
    )
    events = [(r["alarm"], r["state"], r["frame"]) for r in found if r["type"] == "alarm"]
    return [r for r in found if r["type"] != "alarm"], events
