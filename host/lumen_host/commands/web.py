"""`lumen-host web`."""

import time
import webbrowser
from contextlib import closing, suppress

import click

from lumen_host.commands.program import Workspace
from lumen_host.web import WebServer
from lumen_memory.store import Store


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.pass_obj
def web(workspace: Workspace, port: int, no_open: bool) -> None:
    """Open the memory in a browser, on this machine only."""
    Store(workspace.home).close()  # a memory that can't be used is better found out now
    with suppress(KeyboardInterrupt), closing(WebServer(workspace.home, port)) as server:
        click.echo(server.url)
        click.echo(
            "That address opens the memory, so keep it to yourself. Ctrl+C ends it.", err=True
        )
        if not no_open:
            webbrowser.open(server.url)
        while True:
            time.sleep(3600)
