"""Closed classes of words in both languages, and the ties between people."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Tie:
    name: str
    broader: frozenset[str] = frozenset()
    one_at_a_time: bool = False


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


@cache
def word_class(name: str) -> tuple[str, ...]:
    return tuple(w for folder in ("en", "zh") for w in _table(f"{folder}/words.toml")[name].split())


@cache
def ties() -> dict[str, Tie]:
    """Each tie by each of its words."""
    return {
        word.replace("_", " "): Tie(name, frozenset(tie.get("is", "").split()), "one" in tie)
        for name, tie in _table("ties.toml").items()
        for word in tie["words"].split()
    }
