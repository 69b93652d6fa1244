"""The `lumen-host` command."""

import click

from lumen_host.commands.program import LazyGroup, Workspace, run_program

_COMMANDS = {
    "pair": "lumen_host.commands.sync:pair",
    "pairings": "lumen_host.commands.sync:pairings",
    "sync": "lumen_host.commands.sync:sync",
    "web": "lumen_host.commands.web:web",
    "memory": "lumen_host.commands.memory.group:memory",
    "mcp": "lumen_host.mcp:mcp",
}


@click.group(cls=LazyGroup, lazy=_COMMANDS)
@click.version_option(package_name="lumen-echo")
@click.pass_context
def lumen_host(context: click.Context) -> None:
    """A full copy of Echo's memory on your laptop: sync it, browse it, correct it."""
    context.obj = Workspace()


def main() -> None:
    run_program(lumen_host)
