"""The `memory` group."""

import click

from lumen_host.commands.program import LazyGroup

_HERE = "lumen_host.commands.memory"


@click.group(
    cls=LazyGroup,
    lazy={
        "import": f"{_HERE}.transfer:import_",
        "imports": f"{_HERE}.transfer:imports",
        "export": f"{_HERE}.transfer:export",
        "search": f"{_HERE}.search:search",
        "facts": f"{_HERE}.facts:facts",
        "forget": f"{_HERE}.facts:forget",
        "backup": f"{_HERE}.backup:backup",
        "check": f"{_HERE}.backup:check",
        "recover": f"{_HERE}.backup:recover",
        "ls": f"{_HERE}.browse:ls",
        "tree": f"{_HERE}.browse:tree",
        "show": f"{_HERE}.browse:show",
        "grep": f"{_HERE}.browse:grep",
    },
)
def memory() -> None:
    """Look into Echo's memory, add to it, or erase from it."""
