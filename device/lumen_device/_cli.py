"""The `lumen` command."""

from pathlib import Path

import click

from lumen_memory._commands.program import LazyGroup, Workspace, run_program
from lumen_memory._embedder import Embedder
from lumen_models import ModelError

_COMMANDS = {
    "chat": "lumen_device._chat_command:chat",
    "sleep": "lumen_device._chat_command:sleep",
    "models": "lumen_device._models_command:models",
    "bench": "lumen_device._bench_command:bench",
    "memory": "lumen_memory._commands.group:memory",
    "reminders": "lumen_device._tools_command:reminders",
    "tools": "lumen_device._tools_command:tools",
    "serve": "lumen_device._serve:serve",
    "pairings": "lumen_device._serve:pairings",
    "talk": "lumen_device._voice.command:talk",
    "doctor": "lumen_device._doctor:doctor",
}


def _load_embedder(home: Path) -> Embedder:
    from lumen_mind._loading import load_embedder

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
        from lumen_device._companion import run_companion

        run_companion(workspace.home, model)


def main() -> None:
    run_program(lumen, ModelError)
