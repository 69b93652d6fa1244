"""`lumen wake`."""

from pathlib import Path

import click

from lumen_common.home import remove
from lumen_host.commands import Workspace


@click.group()
def wake() -> None:
    """Teach Echo how you say the wake phrase."""


@wake.command()
@click.argument(
    "recordings", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.pass_obj
def enrol(workspace: Workspace, recordings: tuple[Path, ...]) -> None:
    """Say "Hey Echo" three times, or give three WAV files of it."""
    from lumen_device.voice import enrol_owner

    enrol_owner(workspace.home, recordings, lambda message: click.echo(message, err=True))
    click.echo("Echo knows your call from its next start.")


@wake.command()
@click.pass_obj
def forget(workspace: Workspace) -> None:
    """Erase what `enrol` stored."""
    from lumen_device.voice import ENROLMENT

    remove(workspace.home / ENROLMENT)
    click.echo("It is erased.")
