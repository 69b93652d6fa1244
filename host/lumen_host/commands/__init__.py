"""The commands of `lumen-host`, and the frame that `lumen` shares with it."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_host.commands.pairings import pairings_command
    from lumen_host.commands.program import LazyGroup, Workspace, print_json, run_program

__all__ = ["LazyGroup", "Workspace", "pairings_command", "print_json", "run_program"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
