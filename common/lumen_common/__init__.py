"""What every part of Echo shares."""

from lumen_common._cancelling import Cancelled, never
from lumen_common._faces import lazy_face
from lumen_common._says import Language, listed, say, sayings
from lumen_common._slots import named
from lumen_common._words import Tie, ties, word_class

__all__ = [
    "Cancelled", "Language", "Tie", "lazy_face", "listed", "named", "never", "say", "sayings",
    "ties", "word_class",
]  # fmt: skip
