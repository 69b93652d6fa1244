"""`memory search`."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click

from lumen_common.text import shortened
from lumen_host.commands.program import Workspace, print_json
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import KINDS, Hit, Searcher, update_index

_EMBEDDED_FIRST = 64  # a longer backlog is left to `sleep`, and found by its words meanwhile


@click.command()
@click.argument("query", nargs=-1)
@click.option("--jsonl", is_flag=True, help='Answer each input line {"query": …} with one of hits.')
@click.option(
    "--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="The most hits."
)
@click.option(
    "--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind. Repeatable."
)
@click.pass_obj
def search(
    workspace: Workspace, query: tuple[str, ...], jsonl: bool, limit: int, kinds: tuple[str, ...]
) -> None:
    """Find what best answers QUERY, by words, meaning and time."""
    text = " ".join(query).strip()
    if jsonl == bool(text):
        raise click.UsageError("Give either a QUERY, or --jsonl with queries on standard input.")
    store, embedder = workspace.store, workspace.embedder
    for problem in refresh_mirror(store):
        click.echo(problem, err=True)
    searcher = Searcher(store, embedder)

    def find(question: str) -> list[Hit]:
        update_index(store, None)
        return searcher.search(question, limit=limit, kinds=kinds or None)

    update_index(store, None)
    update_index(store, embedder, limit=_EMBEDDED_FIRST)
    if jsonl:
        for line in sys.stdin:
            if line.strip():
                print_json(_answer(line, find))
        return
    hits = find(text)
    for hit in hits:
        click.secho(f"{hit.at:%Y-%m-%d}  {_origin(hit)}", dim=True)
        click.echo(f"    {_one_line(hit.passage)}")
    if not hits:
        click.echo("Nothing in the memory matches that.")


def _answer(line: str, find: Callable[[str], list[Hit]]) -> dict[str, Any]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict) or not isinstance(request.get("query"), str):
        return {"hits": [], "error": 'Each line must be a JSON object such as {"query": "tea"}.'}
    return {"hits": [_as_json(hit) for hit in find(request["query"])]}


def _as_json(hit: Hit) -> dict[str, Any]:
    plain = {name: getattr(hit, name) for name in ("kind", "source_id", "text", "role", "speaker")}
    return plain | {"id": hit.ref, "at": hit.at.isoformat(), "score": round(hit.score, 3)}


def _origin(hit: Hit) -> str:
    if hit.kind == "turn":
        return _one_line(hit.speaker or ("you" if hit.role == "user" else "Echo"))
    return f"document {_one_line(hit.source_id)}" if hit.kind == "document" else hit.kind


def _one_line(text: str) -> str:
    """Imported text may hold a terminal's control codes."""
    return "".join(filter(str.isprintable, shortened(text, 500)))
