"""`memory backup`, `memory check` and `memory recover`."""

import click

from lumen_common.errors import DamagedError, SettingsError
from lumen_common.settings import FILE_NAME
from lumen_host.commands.program import Workspace
from lumen_memory.backup import check_memory, is_sound, recovery
from lumen_memory.store import Backup, backup_steps, backups_to_keep, list_backups


@click.command()
@click.pass_obj
def backup(workspace: Workspace) -> None:
    """Make a backup now, in place of the oldest. An idle Echo does so by itself."""
    if not backups_to_keep(workspace.home):
        raise SettingsError(f"Backups are off. Raise keep under [backups] in {FILE_NAME}.")
    list(backup_steps(workspace.store))
    click.echo(f"Backed up to {list_backups(workspace.home)[0].path}.")


@click.command()
@click.pass_obj
def check(workspace: Workspace) -> None:
    """Look for damage in the memory and its backups. Exits with 1 if the memory has any."""
    backups = list_backups(workspace.home)
    for line in map(_state, backups) if backups else ["There is no backup yet."]:
        click.echo(line)
    click.echo(f"The memory is sound. Turns: {check_memory(workspace.home):,}.")


def _state(backup: Backup) -> str:
    if not is_sound(backup):
        return f"{backup.path} is damaged. It is made anew when its turn comes."
    if not backup.at:
        return f"{backup.path} is unfinished."
    return f"{backup.path} of {backup.at:%Y-%m-%d %H:%M} is sound."


@click.command()
@click.pass_obj
def recover(workspace: Workspace) -> None:
    """Rebuild a damaged memory from what is readable and the backups. The old file is kept."""
    try:
        check_memory(workspace.home)
    except DamagedError:
        click.echo("Recovering. A large memory takes some minutes.", err=True)
        click.echo(recovery.recover(workspace.home).summary())
    else:
        click.echo("The memory is sound, so nothing was changed.")
