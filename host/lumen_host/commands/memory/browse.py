"""`memory ls`, `tree`, `show` and `grep`."""

import re
from collections.abc import Iterator

import click

from lumen_common.errors import InputError
from lumen_common.text import Folded, printable
from lumen_host.commands.program import Workspace
from lumen_memory.browse import Node, lookup
from lumen_memory.mirror import refresh_mirror

_ADDRESS = click.argument("address", default="/")


def _find(workspace: Workspace, address: str) -> Node:
    for problem in refresh_mirror(workspace.store):
        click.echo(problem, err=True)
    return lookup.find(workspace.store, address)


def _row(address: str, text: str, width: int = 0) -> str:
    return f"{click.style(printable(address).ljust(width), fg='cyan')}  {printable(text)}"


@click.command()
@_ADDRESS
@click.pass_obj
def ls(workspace: Workspace, address: str) -> None:
    """List what is at ADDRESS, a line each."""
    node = _find(workspace, address)
    rows = [(child.address, child.line()) for child in node.children()]
    if not rows and "/" not in node.address:
        click.echo(f"There are no {node.address} yet.", err=True)
        return
    width = max((len(child) for child, _ in rows), default=0)
    for child, line in rows or [(node.address, node.line())]:
        click.echo(_row(child, line, min(width, 30)))


@click.command()
@_ADDRESS
@click.option(
    "--levels", type=click.IntRange(1), default=2, show_default=True, help="How far down to go."
)
@click.pass_obj
def tree(workspace: Workspace, address: str, levels: int) -> None:
    """Draw what is under ADDRESS: months, weeks, conversations, turns."""
    node = _find(workspace, address)
    click.echo(_row(node.address, node.line()))
    for line in _branches(node, levels):
        click.echo(line)


def _branches(node: Node, levels: int) -> Iterator[str]:
    children = list(node.children()) if levels else []
    for child in children:
        twig, stem = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        yield twig + _row(child.address, child.line())
        yield from (stem + line for line in _branches(child, levels - 1))


@click.command()
@click.argument("address")
@click.option(
    "--depth",
    type=click.Choice(["line", "overview", "full"]),
    default="overview",
    show_default=True,
)
@click.pass_obj
def show(workspace: Workspace, address: str, depth: str) -> None:
    """Show what is at ADDRESS in one line, as an overview, or in full."""
    node = _find(workspace, address)
    if depth != "full":
        click.echo(printable(node.line() if depth == "line" else node.overview()))
        return
    for part in node.full():
        click.echo(printable(part))


@click.command()
@click.argument("text")
@_ADDRESS
@click.option("--regex", is_flag=True, help="Take TEXT as a regular expression.")
@click.pass_obj
def grep(workspace: Workspace, text: str, address: str, regex: bool) -> None:
    """Find the lines that hold TEXT, in any case. Exits with 1 if there is none."""
    try:
        pattern = re.compile(text if regex else re.escape(Folded(text).text), re.IGNORECASE)
    except re.error as error:
        raise InputError(f"That is no regular expression: {error}. Leave out --regex.") from None
    found = False
    for where, words in lookup.grep(_find(workspace, address), pattern):
        found = True
        click.echo(_row(where, words))
    if not found:
        click.echo("No line holds that. `memory search` also finds by meaning.", err=True)
        raise SystemExit(1)
