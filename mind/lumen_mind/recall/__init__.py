"""Finds the memories that bear on a turn."""

from lumen_mind.recall.note_finder import NoteFinder, time_note
from lumen_mind.recall.notes import BY_CODE, Note

__all__ = ["BY_CODE", "Note", "NoteFinder", "time_note"]
