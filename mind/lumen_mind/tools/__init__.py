"""Echo's tools. The reader says which one is meant; they do it, and say what was done."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.clock_setting import doubt_clock, set_clock
    from lumen_mind.tools.order import ToolMemory
    from lumen_mind.tools.toolbox import Toolbox
    from lumen_mind.tools.undo import undoable

__all__ = ["ToolMemory", "Toolbox", "doubt_clock", "set_clock", "undoable"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
