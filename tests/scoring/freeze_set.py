# SPDX-License-Identifier: LGPL-2.1-or-later
"""The set that scores `freeze`: freezes planted in footage, and scenes that only look frozen."""

from collections.abc import Iterator

import distortions as d
from clips import Clip
from matching import Event, Score, Truth
from peers import find_freezes
from trials import ScoringSet, Trial
from videos import RESTAMP, Scene

# Half a second: an encoder goes on sharpening a picture after it has stopped.
TOLERANCE = d.RATE // 2
MOVING_FRAMES = 100
QUIET_FRAMES = 150
HELD_FRAME = 40


def stalled(frames: int) -> str:
    """The held frame is shown this many times in all, and then the shot goes on."""
    return f"setpts='N+{frames - 1}*gt(N,{HELD_FRAME})',fps={d.RATE}"


def still(frames: int, before: str = "null") -> str:
    held = f"trim=start_frame={HELD_FRAME}:end_frame={HELD_FRAME + 1}"
    return f"{held},{before},loop={frames - 1}:1,{RESTAMP}"


# Half black and half white, to show on any picture. It is 8 pixels of 320, and moves 25 a second.
SMALL_OBJECT = (
    f"{still(125)}[still];"
    f"color=white:2x2:{d.RATE},pad=4:2,scale={{width}}/40:{{width}}/40:flags=neighbor[object];"
    "[still][object]overlay=W/4+n*W/320:H/2:shortest=1"
)
# A quarter of a pixel a frame.
SLOW_PAN = f"{still(125, 'scale=5*iw:ih')},crop=4*{{width}}:ih:n:0:exact=1,scale={{width}}:ih"

PLANTED: dict[str, tuple[str, tuple[Event, ...]]] = {
    "freeze": (stalled(75), (Event(HELD_FRAME, HELD_FRAME + 75),)),
    "still": (still(200), (Event(0, 200),)),
    "short stall": (stalled(25), ()),
    "slow fade": (f"{still(200)},fade=out:0:200", ()),
    "small object": (SMALL_OBJECT, ()),
    "slow pan": (SLOW_PAN, ()),
}


def trials_of(clip: Clip) -> Iterator[Trial]:
    if clip.moving is not None:
        for name, (filters, freezes) in PLANTED.items():
            scene = Scene(name, clip, clip.moving, MOVING_FRAMES, MOVING_FRAMES, filters)
            yield Trial(scene, Truth(freezes, TOLERANCE))
    if clip.quiet is not None:
        scene = Scene("quiet shot", clip, clip.quiet, QUIET_FRAMES, QUIET_FRAMES)
        yield Trial(scene, Truth((), TOLERANCE))


def describe(score: Score) -> str:
    return f"{score.missed} / {score.invented}"


FREEZE_SET = ScoringSet(
    alarm="freeze",
    trials_of=trials_of,
    distortions=(
        *(d.PLAIN, d.MPEG2_SD, d.H264, d.SLIGHT_NOISE, d.PILLARBOX, d.LETTERBOX),
        *(d.INTERLACED, d.FIELDS, d.LOW_CONTRAST, d.GRAY16),
    ),
    find_with_peers=find_freezes,
    legend="missed / invented",
    describe=describe,
)
