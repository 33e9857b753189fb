# SPDX-License-Identifier: LGPL-2.1-or-later
"""Matches the events that a detector found with the true ones, and counts the outcome."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Event(NamedTuple):
    """In frames of the clip before it was distorted. An instant ends where it starts."""

    start: int
    end: int

    def __str__(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start}-{self.end}"


@dataclass(frozen=True)
class Truth:
    events: tuple[Event, ...]
    tolerance: int  # for the start, and for the end
    unscored: tuple[Event, ...] = ()


class Score(NamedTuple):
    hits: int = 0
    missed: int = 0
    invented: int = 0

    @property
    def precision(self) -> float:
        return share(self.hits, self.hits + self.invented)

    @property
    def recall(self) -> float:
        return share(self.hits, self.hits + self.missed)

    @property
    def f1(self) -> float:
        return share(2 * self.hits, 2 * self.hits + self.missed + self.invented)


@dataclass(frozen=True)
class Outcome:
    hits: list[Event]
    missed: list[Event]
    invented: list[Event]

    @property
    def score(self) -> Score:
        return Score(len(self.hits), len(self.missed), len(self.invented))


def share(part: int, whole: int) -> float:
    """With no chance to be wrong, a detector is right."""
    return part / whole if whole else 1.0


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))


def is_unscored(event: Event, truth: Truth) -> bool:
    return any(span.start <= event.start and event.end <= span.end for span in truth.unscored)


def match(found: Iterable[Event], truth: Truth) -> Outcome:
    """Pairs events one to one in order of time, so a second report of an event is invented."""
    outcome = Outcome([], [], [])
    waiting = sorted(truth.events, reverse=True)
    for event in sorted(found):
        while waiting and waiting[-1].start < event.start - truth.tolerance:
            outcome.missed.append(waiting.pop())
        if waiting and distance(event, waiting[-1]) <= truth.tolerance:
            outcome.hits.append(waiting.pop())
        elif not is_unscored(event, truth):
            outcome.invented.append(event)
    outcome.missed.extend(reversed(waiting))
    return outcome


def distance(one: Event, other: Event) -> int:
    return max(abs(one.start - other.start), abs(one.end - other.end))
