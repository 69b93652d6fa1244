"""What every part of Echo shares."""

from lumen_common._says import Language, listed, say
from lumen_common._slots import named

__all__ = ["Language", "listed", "named", "say"]
