"""The frame of both programs: commands that load on demand, and failures without tracebacks."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from lumen_common.errors import EchoError
from lumen_common.home import find_home
from lumen_memory.search import Embedder
from lumen_memory.store import Store


@dataclass
class Workspace:
    """What commands get as `click.pass_obj`. Each part opens when it is first used."""

    load_embedder: Callable[[Path], Embedder | None] = lambda home: None
    model: str = ""  # the choice of chat model, for `lumen`

    @cached_property
    def home(self) -> Path:
        return find_home()

    @cached_property
    def store(self) -> Store:
        store = Store(self.home, or_read_only=True)
        return click.get_current_context().find_root().with_resource(store)

    @cached_property
    def embedder(self) -> Embedder | None:
        return self.load_embedder(self.home)


class LazyGroup(click.Group):
    """Imports a command, given as "module:name", only when it is asked for."""

    def __init__(self, *args: Any, lazy: Mapping[str, str], **options: Any) -> None:
        super().__init__(*args, **options)
        self._lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *self._lazy])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._lazy:
            return super().get_command(ctx, cmd_name)
        module, _, name = self._lazy[cmd_name].partition(":")
        command: click.Command = getattr(import_module(module), name)
        return command


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def run_program(group: click.Group, *expected: type[Exception]) -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    debugging = bool(os.environ.get("LUMEN_DEBUG"))
    if debugging:
        logging.basicConfig(level=logging.DEBUG)
    try:
        group()
    except Exception as error:
        if debugging:
            raise
        if isinstance(error, (EchoError, OSError, *expected)):
            sys.exit(f"Error: {error}")
        if isinstance(error, ModuleNotFoundError):
            sys.exit(f"Error: {error.name} is not installed. The README says how to install Echo.")
        sys.exit(f"Error: Echo hit a bug ({error!r}). LUMEN_DEBUG=1 shows where it is.")
