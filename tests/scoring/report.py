# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes results as a Markdown table, and as a list of mistakes."""

from collections.abc import Iterator

from matching import total
from trials import ScoringSet, TrialResult, scores_by_detector

Results = dict[str, list[TrialResult]]  # by distortion


def aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        yield f"| {' | '.join(map(str.ljust, row, widths))} |"


def table(scoring_set: ScoringSet, results: Results) -> Iterator[str]:
    rows = {distortion: scores_by_detector(trials) for distortion, trials in results.items()}
    first = next(iter(results))
    detectors = list(rows[first])
    rows["all"] = {name: total(row[name] for row in rows.values()) for name in detectors}
    ours = rows[first][detectors[0]]
    yield (
        f"`{scoring_set.alarm}`: {scoring_set.legend}, "
        f"for {ours.hits + ours.missed} events in {len(results[first])} scenes"
    )
    yield ""
    cells = [[name, *map(scoring_set.describe, row.values())] for name, row in rows.items()]
    yield from aligned([["Distortion", *detectors], *cells])


def mistakes(results: Results) -> Iterator[str]:
    for distortion, trials in results.items():
        for scene, outcome, _ in trials:
            where = f"{distortion}, {scene.clip.path.name}, {scene.name}"
            for kind, events in [("missed", outcome.missed), ("invented", outcome.invented)]:
                if events:
                    yield f"{where}: {kind} {' '.join(map(str, events))}"
