"""`lumen serve` and `lumen pairings`, and the sync server inside the companion."""

import signal
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import click

from lumen_common.settings import SyncSettings, save_setting
from lumen_host.commands import Workspace, pairings_command, print_json
from lumen_host.link import CODE_LIFETIME_S, SyncServer, keys

__all__ = ["SyncServer", "pairings", "serve", "start_if_enabled", "turn_on"]

pairings = pairings_command(keys.Laptop)


def start_if_enabled(home: Path, on_code: Callable[[str], None]) -> SyncServer | None:
    """Offers a code by itself only while no laptop is paired."""
    settings = SyncSettings.load(home)
    if not settings.enabled:
        return None
    unpaired = not keys.pairings(home, keys.Laptop)
    server = SyncServer(home, settings.host, settings.port, on_code)
    if unpaired:
        server.offer_code()
    return server


def turn_on(
    home: Path, on_code: Callable[[str], None], host: str | None = None, port: int | None = None
) -> SyncServer:
    """Starts the server, and has `lumen` start it at the same address from now on."""
    settings = SyncSettings.load(home)
    host = host or settings.host
    server = SyncServer(home, host, settings.port if port is None else port, on_code)
    try:
        for key, value in (("host", host), ("port", server.port), ("enabled", True)):
            if value != getattr(settings, key):
                save_setting(home, "sync", key, value)
    except BaseException:
        server.close()
        raise
    return server


@click.command()
@click.option("--host", help="The address to listen on. At first: all of this machine's.")
@click.option("--port", type=click.IntRange(0, 65535), help="0 picks a free one. At first: 7326.")
@click.option("--off", is_flag=True, help="Turn sync off, so that `lumen` does not listen.")
@click.pass_obj
def serve(workspace: Workspace, host: str | None, port: int | None, off: bool) -> None:
    """Turn sync on, show a pairing code, and serve with no chat model until Ctrl+C."""
    if off:
        save_setting(workspace.home, "sync", "enabled", False)
        click.echo("Sync is off. If Echo is running, restart it.")
        return
    # Held open, so that SQLite does not make and remove its log files for each idle sync.
    home = workspace.store.home
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server = turn_on(home, lambda code: None, host, port)
    with suppress(KeyboardInterrupt), closing(server):
        code = server.offer_code()
        print_json({"url": server.url, "code": code})
        click.echo(
            f"Sync is on. To pair, within {CODE_LIFETIME_S // 60} minutes, run on the laptop:\n"
            f"  lumen-host pair {server.url} {code}",
            err=True,
        )
        while True:
            time.sleep(3600)
