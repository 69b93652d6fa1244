"""Echo's tools. The reader says which one is meant; they do it, and say what was done."""

from lumen_common.sums import calculate
from lumen_mind.tools.clock_setting import doubt_clock, set_clock
from lumen_mind.tools.order import ToolMemory
from lumen_mind.tools.schedule.reminders import pending
from lumen_mind.tools.toolbox import Toolbox
from lumen_mind.tools.undo import undoable

__all__ = ["ToolMemory", "Toolbox", "calculate", "doubt_clock", "pending", "set_clock", "undoable"]
