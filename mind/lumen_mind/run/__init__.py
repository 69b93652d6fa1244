"""The mind as a program runs it: the Python API, its thread, and the slash commands."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.run.api import Echo, Fact, Hit
    from lumen_mind.run.mind import Mind
    from lumen_mind.run.runner import Runner
    from lumen_mind.run.slash import COMMANDS

__all__ = ["COMMANDS", "Echo", "Fact", "Hit", "Mind", "Runner"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
