# SPDX-License-Identifier: LGPL-2.1-or-later
"""PySceneDetect, scdet and freezedetect: what each finds by default, and with other settings."""

import inspect
import itertools
import re
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from cache import cached_json
from distortions import RATE
from matching import Event
from videos import Video, raw_frames, run_ffmpeg

T = TypeVar("T")
# For each peer, the events under each of its settings. The first setting is its default.
Findings = dict[str, list[list[Event]]]

# PySceneDetect's defaults.
SHORTEST_SHOT_SECONDS = 0.6
SCALED_WIDTH = 256
LEAST_CONTENT = 15

# Other settings reach down far enough for video that spans a few codes.
CONTENT_THRESHOLDS = np.geomspace(0.05, 80, 60)
ADAPTIVE_THRESHOLDS = [1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 12]
LEAST_CONTENTS = [0.1, 0.25, 1, 2, 4, 7, 10, LEAST_CONTENT, 20]
SHORTEST_SHOTS = [0.2, SHORTEST_SHOT_SECONDS]
SCDET_THRESHOLDS = [10, *np.geomspace(0.01, 30, 60)]
FREEZE_NOISES = [0.001, 0.00003, 0.0001, 0.0003, 0.002, 0.004, 0.007, 0.012, 0.02]


def measured(measure: Callable[[Video], T], video: Video) -> T:
    recipe = (inspect.getsource(measure), video.path.name, video.filters_for_peers)
    return cached_json(recipe, lambda: measure(video))


def run_pyscenedetect(video: Video) -> dict[str, list[Any]]:
    """Each frame's content value, and the frames where the two detectors cut by default."""
    import cv2
    import scenedetect

    cv2.setNumThreads(1)
    values: list[float] = []
    content = scenedetect.ContentDetector(min_scene_len=SHORTEST_SHOT_SECONDS)
    adaptive = scenedetect.AdaptiveDetector(min_scene_len=SHORTEST_SHOT_SECONDS)
    # Both work out the same value, which is nearly all of their time.
    adaptive._calculate_frame_score = lambda *_: values[-1]
    cuts: dict[str, list[Any]] = {"content": [], "adaptive": []}
    width, rate = video.distortion.width, float(video.distortion.rate)
    height = video.distortion.height // (2 if video.distortion.scan == "alternate" else 1)
    with raw_frames(video.path, video.filters_for_peers, "bgr24") as frames:
        while data := frames.read(width * height * 3):
            picture = np.frombuffer(data, np.uint8).reshape(height, width, 3)
            picture = cv2.resize(picture, (SCALED_WIDTH, round(height * SCALED_WIDTH / width)))
            time = scenedetect.FrameTimecode(len(values), rate)
            cuts["content"] += [cut.frame_num for cut in content.process_frame(time, picture)]
            values.append(content._frame_score)
            cuts["adaptive"] += [cut.frame_num for cut in adaptive.process_frame(time, picture)]
    return {"values": values, **cuts}


def run_scdet(video: Video) -> list[float]:
    with tempfile.NamedTemporaryFile("r") as log:
        filters = f"{video.filters_for_peers},scdet,metadata=print:file={log.name}"
        run_ffmpeg(video.path, filters, "-f", "null", "-")
        return [float(score) for score in re.findall(r"scd\.score=(.*)", log.read())]


def run_freezedetect(video: Video, noises: list[float]) -> list[list[float]]:
    """For each noise setting, the times at which freezes start and end in turn."""
    with tempfile.TemporaryDirectory() as folder:
        filters = [video.filters_for_peers]
        for noise in noises:
            filters += [
                f"freezedetect={noise},metadata=print:file={folder}/{noise},metadata=delete"
            ]
        # It does not report the end of a freeze that lasts to the end of the video.
        filters += [f"metadata=add:seen:1,metadata=print:file={folder}/frames"]
        run_ffmpeg(video.path, ",".join(filters), "-f", "null", "-")
        end = Path(folder, "frames").read_text().count("seen=") / video.distortion.rate
        logs = [Path(folder, str(noise)).read_text() for noise in noises]
    changes = [re.findall(r"freeze_(?:start|end)=(.*)", log) for log in logs]
    return [[*map(float, times), *[float(end)] * (len(times) % 2)] for times in changes]


def adaptive_ratios(values: Any) -> Any:
    """Each content value over the mean of the two before it and the two after."""
    ratios = np.zeros(len(values))
    around = (values[:-4] + values[1:-3] + values[3:-1] + values[4:]) / 4
    ratios[2:-2] = values[2:-2] / np.maximum(around, 1e-5)
    return ratios


def spaced(is_cut: Any, least_gap: float) -> list[int]:
    """The frames that pass PySceneDetect's shortest shot, in its mode that suppresses cuts."""
    cuts = [0]
    for frame in np.flatnonzero(is_cut).tolist():
        if frame - cuts[-1] >= least_gap:
            cuts.append(frame)
    return cuts[1:]


def instants(frames: Iterable[int], video: Video) -> list[Event]:
    scale = float(RATE / video.distortion.rate)
    return [Event(at, at) for at in (round(frame * scale) for frame in frames)]


def find_cuts(video: Video) -> Findings:
    theirs = measured(run_pyscenedetect, video)
    values, scores = np.array(theirs["values"]), np.array(measured(run_scdet, video))
    ratios = adaptive_ratios(values)
    gaps = [round(seconds * video.distortion.rate) for seconds in SHORTEST_SHOTS]
    content = [spaced(values >= least, gap) for least in CONTENT_THRESHOLDS for gap in gaps]
    adaptive = [
        spaced((ratios >= ratio) & (values >= least), gap)
        for ratio, least, gap in itertools.product(ADAPTIVE_THRESHOLDS, LEAST_CONTENTS, gaps)
    ]
    frames = {
        "PySceneDetect content": [theirs["content"], *content],
        "PySceneDetect adaptive": [theirs["adaptive"], *adaptive],
        "scdet": [np.flatnonzero(scores > least).tolist() for least in SCDET_THRESHOLDS],
    }
    return {peer: [instants(cuts, video) for cuts in found] for peer, found in frames.items()}


def find_freezes(video: Video) -> Findings:
    found = []
    for times in run_freezedetect(video, FREEZE_NOISES):
        frames = [round(time * RATE) for time in times]
        found.append(list(map(Event, frames[::2], frames[1::2])))
    return {"freezedetect": found}
