"""The work between turns: catching up with changes, cards, the index and backups."""

from lumen_mind.idle.catching_up import CatchingUp
from lumen_mind.idle.consolidation import Consolidator, consolidate

__all__ = ["CatchingUp", "Consolidator", "consolidate"]
