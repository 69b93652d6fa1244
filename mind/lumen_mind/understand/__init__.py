"""Reads a turn. Nothing else in Echo interprets the user's words."""

from lumen_mind.understand._context import CUE, context_after, context_for
from lumen_mind.understand._loading import load_readers
from lumen_mind.understand._pairs import PairReader, Verdict
from lumen_mind.understand._reader import Reader
from lumen_mind.understand._reading import Part, Reading, Span, Telling

__all__ = [
    "CUE", "PairReader", "Part", "Reader", "Reading", "Span", "Telling", "Verdict",
    "context_after", "context_for", "load_readers",
]  # fmt: skip
