"""Echo's mind. `turn.py` is the place to start; docs/programming.md describes these names."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.run import Echo, Fact, Hit

__all__ = ["Echo", "Fact", "Hit"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
