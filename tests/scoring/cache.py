# SPDX-License-Identifier: LGPL-2.1-or-later
"""Keeps what is slow to make, under a name that says what it was made from."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

T = TypeVar("T")


def cached_file(recipe: object, suffix: str, make: Callable[[Path], object]) -> Path:
    """Several runs may share the cache, so a file has its name only once it is whole."""
    folder = Path(os.environ["SCORING_CACHE"])
    path = folder / (hashlib.sha256(repr(recipe).encode()).hexdigest()[:24] + suffix)
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{os.getpid()}-{path.name}")
        try:
            make(unfinished)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    return path


def cached_json(recipe: object, compute: Callable[[], T]) -> T:
    path = cached_file(recipe, ".json", lambda path: path.write_text(json.dumps(compute())))
    return cast(T, json.loads(path.read_text()))
