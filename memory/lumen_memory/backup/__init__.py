"""Keeps the memory from being lost: when to back up, the integrity check and recovery."""

from lumen_memory.backup import recovery
from lumen_memory.backup.integrity import check_memory, is_sound
from lumen_memory.backup.recovery import recover
from lumen_memory.backup.upkeep import Upkeep, back_up_if_due

__all__ = ["Upkeep", "back_up_if_due", "check_memory", "is_sound", "recover", "recovery"]
