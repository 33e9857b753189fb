# SPDX-License-Identifier: LGPL-2.1-or-later
"""The set that scores `cut`: whole clips, against their labels."""

from collections.abc import Iterator

import distortions as d
from clips import Clip
from matching import Event, Score, Truth
from peers import find_cuts
from trials import ScoringSet, Trial
from videos import Scene

# A cut may be blended over two frames, split between fields, or under a flash.
TOLERANCE = 2


def trials_of(clip: Clip) -> Iterator[Trial]:
    least_frames = max(clip.cuts, default=0) + 1
    scene = Scene("whole", clip, frames=clip.frames, least_frames=least_frames)
    yield Trial(scene, Truth(tuple(Event(at, at) for at in clip.cuts), TOLERANCE, clip.unscored))


def describe(score: Score) -> str:
    return f"{score.precision:.2f} {score.recall:.2f} {score.f1:.3f}"


CUT_SET = ScoringSet(
    alarm="cut",
    trials_of=trials_of,
    distortions=(
        *(d.PLAIN, d.TWICE, d.THRICE, d.TWICE_CODED, d.PULLDOWN, d.INTERLACED, d.FIELDS),
        *(d.SHORT_FLASHES, d.LONG_FLASHES, d.PILLARBOX, d.LETTERBOX, d.TICKER),
        *(d.MPEG2, d.H264, d.NOISE, d.DIM, d.LOW_CONTRAST, d.GRAY16),
    ),
    find_with_peers=find_cuts,
    legend="precision, recall and F1",
    describe=describe,
)
