"""What every part of Echo shares."""

from lumen_common._says import Language, listed, say

__all__ = ["Language", "listed", "say"]
