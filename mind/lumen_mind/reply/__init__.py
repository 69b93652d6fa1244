"""Writes the reply: lays out the prompt, runs the chat model and checks its words."""

from lumen_mind.reply.prompt import Exchange
from lumen_mind.reply.style import Style
from lumen_mind.reply.warmth import Warmth
from lumen_mind.reply.window import Window
from lumen_mind.reply.writer import Writer

__all__ = ["Exchange", "Style", "Warmth", "Window", "Writer"]
