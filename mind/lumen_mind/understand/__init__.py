"""Reads a turn. Nothing else in Echo interprets the user's words."""

from lumen_mind.understand._loading import load_readers
from lumen_mind.understand._pairs import PairReader, Verdict
from lumen_mind.understand._reader import Reader
from lumen_mind.understand._reading import Part, Reading, Span, State, Telling

__all__ = [
    "PairReader", "Part", "Reader", "Reading", "Span", "State", "Telling", "Verdict",
    "load_readers",
]  # fmt: skip
