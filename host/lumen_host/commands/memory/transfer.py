"""`memory import`, `memory imports` and `memory export`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from lumen_common.errors import InputError
from lumen_common.home import writing
from lumen_common.text import counted, printable
from lumen_host.commands.program import Workspace, print_json
from lumen_host.commands.progress import Progress
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.transfer import FORMATS, Report, import_file, past_imports, undo_import


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show what would be added, and change nothing.")
@click.pass_obj
def import_(workspace: Workspace, files: tuple[Path, ...], dry_run: bool) -> None:
    """Add transcripts, chat exports, documents, facts or calendars.

    The format is found from the content. Folders and zips are read file by file.
    """
    failures, anything_read, progress = [], False, Progress()
    for path, name in _named(files).items():
        reading = partial(progress.count, printable(f"Reading {name}"))
        report = import_file(workspace.store, path, name=name, dry_run=dry_run, progress=reading)
        progress.clear()
        _tell(report, dry_run)
        anything_read |= bool(report.added.total() or report.known)
        if report.error:
            failures.append(f"{report.name}: {report.error}")
    if anything_read and not dry_run:  # also finishes an import that was interrupted
        _refresh(workspace)
        update_index(workspace.store, None)  # found by its words even if the embedder fails
        embedding = partial(progress.count, "Making it searchable")
        update_index(workspace.store, workspace.embedder, progress=embedding)
        progress.clear()
    if failures:
        raise InputError(printable("\n".join(failures)))


def _named(files: Iterable[Path]) -> dict[Path, str]:
    """Files of one name are told apart by their folders."""
    paths = list(dict.fromkeys(Path(os.path.abspath(file)) for file in files))
    depth, names = 1, {path: path.name for path in paths}
    while clashes := {name for name, n in Counter(names.values()).items() if n > 1}:
        depth += 1
        names |= {p: Path(*p.parts[-depth:]).as_posix() for p in paths if names[p] in clashes}
    return names


def _tell(report: Report, dry_run: bool) -> None:
    for problem in report.problems:
        click.echo(printable(f"{report.name}: {problem}"), err=True)
    if report.error and not report.added.total():
        return
    click.echo(printable(report.summary(dry_run)))
    for sample in report.samples if dry_run else []:
        click.echo(printable(f"  {sample}"))
    if report.batch:
        click.echo(f"  To take it back: memory imports --undo {report.batch}")


def _refresh(workspace: Workspace) -> None:
    for problem in refresh_mirror(workspace.store):
        click.echo(printable(problem), err=True)


@click.command()
@click.option("--undo", "batch", metavar="ID", help="Take back what this import added.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.pass_obj
def imports(workspace: Workspace, batch: str | None, as_json: bool) -> None:
    """List past imports, or undo one."""
    if batch is not None:
        _refresh(workspace)
        click.echo(undo_import(workspace.store, batch).summary())
        return
    found = past_imports(workspace.store)
    if as_json:
        print_json([vars(past) | {"at": past.at and past.at.isoformat()} for past in found])
        return
    for past in found:
        when = f"{past.at:%Y-%m-%d %H:%M}" if past.at else ""
        click.echo(printable(f"{past.id}  {when:16}  {past.name}: {counted(past.holds)}"))
    if not found:
        click.echo("Nothing has been imported.")


@click.command()
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS)), default="transcript", show_default=True
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a new file that only you can read, instead of printing.",
)
@click.pass_obj
def export(workspace: Workspace, form: str, output: Path | None) -> None:
    """Print every turn as a transcript, or the memory in another format."""
    if form != "transcript":
        _refresh(workspace)
    shown = printable if output is None and sys.stdout.isatty() else str  # CSV escapes nothing
    pieces = (shown(piece).encode() for piece in FORMATS[form](workspace.store))
    if output is None:
        with closing(pieces):  # before the store is, if the reader stops early
            sys.stdout.buffer.writelines(pieces)
        return
    if output.exists():
        raise InputError(f"{output} exists already. Remove it, or choose another name.")
    with writing(output) as file, closing(pieces):  # half a backup must not pass for a whole one
        file.writelines(pieces)
