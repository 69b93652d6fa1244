"""Reads a turn. Nothing else in Echo interprets the user's words."""

from lumen_mind.understand._reading import Part, Reading, Span, State, Telling

__all__ = ["Part", "Reading", "Span", "State", "Telling"]
