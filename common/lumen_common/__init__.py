"""What every part of Echo shares."""

from lumen_common._says import Language, listed, say
from lumen_common._slots import named
from lumen_common._words import Tie, ties, word_class

__all__ = ["Language", "Tie", "listed", "named", "say", "ties", "word_class"]
