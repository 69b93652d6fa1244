"""The `lumen` command."""

from pathlib import Path

import click

from lumen_host.commands import LazyGroup, Workspace, run_program
from lumen_memory.search import Embedder
from lumen_models import ModelError

_COMMANDS = {
    "chat": "lumen_device.commands.chat:chat",
    "sleep": "lumen_device.commands.chat:sleep",
    "models": "lumen_device.commands.models:models",
    "bench": "lumen_device.commands.bench:bench",
    "memory": "lumen_host.commands.memory.group:memory",
    "reminders": "lumen_device.commands.tools:reminders",
    "tools": "lumen_device.commands.tools:tools",
    "serve": "lumen_device.serving.sync:serve",
    "pairings": "lumen_device.serving.sync:pairings",
    "talk": "lumen_device.commands.talk:talk",
    "wake": "lumen_device.commands.wake:wake",
    "doctor": "lumen_device.commands.doctor:doctor",
}


def _load_embedder(home: Path) -> Embedder:
    from lumen_mind.startup import load_embedder

    return load_embedder(home)


@click.group(cls=LazyGroup, lazy=_COMMANDS, invoke_without_command=True)
@click.option(
    "--model",
    envvar="LUMEN_MODEL",
    default="",
    help="A catalogue name, a GGUF file or a server's URL.",
)
@click.version_option(package_name="lumen-echo")
@click.pass_context
def lumen(context: click.Context, model: str) -> None:
    """Echo, a desk companion that remembers. With no command, it runs on the hardware at hand."""
    context.obj = workspace = Workspace(_load_embedder, model)
    if context.invoked_subcommand is None:
        from lumen_device.companion import run_companion

        run_companion(workspace.home, model)


def main() -> None:
    run_program(lumen, ModelError)
