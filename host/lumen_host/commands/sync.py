"""`lumen-host pair`, `pairings` and `sync`."""

import time
from contextlib import suppress
from pathlib import Path

import click

from lumen_common.errors import EchoError
from lumen_common.settings import SyncSettings
from lumen_host.commands.pairings import pairings_command
from lumen_host.commands.program import Workspace
from lumen_host.commands.progress import Progress
from lumen_host.link import Device, Found, devices, discover
from lumen_memory.merge import SyncError
from lumen_memory.store import Store

WATCH_PAUSE_S = 5
NOTE_EVERY_S = 600

pairings = pairings_command(Device)


@click.command()
@click.argument("url", required=False)
@click.argument("code", nargs=-1)
@click.pass_obj
def pair(workspace: Workspace, url: str | None, code: tuple[str, ...]) -> None:
    """Pair with an Echo, by the CODE that it shows.

    Without a URL, it looks for one on the local network.
    """
    if url and url.replace("-", "").isdecimal():  # the code alone
        code, url = (url, *code), None
    addresses = [url] if url else _choose_device(workspace.home).urls
    typed = "".join(code) or click.prompt("The code that Echo shows", err=True)
    device = devices.pair(workspace.home, addresses, typed)
    click.echo(f"Paired with {device.name} at {device.url}. Next: lumen-host sync")


def _choose_device(home: Path) -> Found:
    click.echo("Looking for Echo…", err=True)
    found = list(discover(SyncSettings.load(home).host))
    if not found:
        raise SyncError(
            "No Echo answers on this network. Turn its sync on (`lumen serve`), or give its "
            "address: lumen-host pair URL CODE."
        )
    for number, device in enumerate(found, 1):
        click.echo(f"  {number}. {device.name} at {device.urls[0]}", err=True)
    if len(found) == 1:
        return found[0]
    return found[int(click.prompt("Which", type=click.IntRange(1, len(found)), err=True)) - 1]


class _Progress(Progress):
    def __call__(self, doing: str, left: int) -> None:
        if left:
            self.show(f"{doing}: {left:,} changes to go")


@click.command()
@click.option("--watch", is_flag=True, help="Keep syncing, until Ctrl+C.")
@click.pass_obj
def sync(workspace: Workspace, watch: bool) -> None:
    """Merge the memory both ways with each paired Echo."""
    if watch:
        with suppress(KeyboardInterrupt):
            _watch(workspace.store)
        return
    failures, progress = [], _Progress()
    for device, result in devices.sync_all(workspace.store, progress):
        progress.clear()
        if isinstance(result, SyncError):
            failures.append(f"{device.name}: {result}")
            continue
        for problem in result.problems:
            click.echo(problem, err=True)
        click.echo(f"{device.name}: {result.summary()}")
        for conflict in result.conflicts:
            click.echo(conflict)
    if failures:
        raise SyncError("\n".join(failures))


def _watch(store: Store) -> None:
    """Outlives a device that is off or away, and says a thing again only when it has changed."""
    said: dict[str, list[str]] = {}
    noted: dict[str, float] = {}
    progress = _Progress()
    while True:
        for device in devices.paired_devices(store.home):
            try:
                outcome = devices.sync_with(store, device, progress)
                moved = bool(outcome.received or outcome.sent or outcome.conflicts)
                state = outcome.problems
                headline = "\n".join([outcome.summary(), *outcome.conflicts])
                if moved or time.monotonic() > noted.get(device.id, 0):
                    devices.note_sync(store, device)
                    noted[device.id] = time.monotonic() + NOTE_EVERY_S
            except EchoError as error:
                moved, state, headline = False, [str(error)], "Not synced. Trying again."
            progress.clear()
            if moved or state != said.get(device.id):
                click.echo(
                    "\n".join([f"{store.clock.now():%H:%M} {device.name}: {headline}", *state])
                )
            said[device.id] = state
        time.sleep(WATCH_PAUSE_S)
