"""`lumen tools home-assistant` and `lumen tools wyoming`."""

import sys
from dataclasses import asdict

import click

from lumen_common.home import remove, write_privately
from lumen_common.settings import HomeAssistantSettings, WyomingSettings, save_setting
from lumen_host.commands import Workspace
from lumen_mind.tools.house import TOKEN_FILE, HomeAssistant


@click.group("home-assistant")
def home_assistant() -> None:
    """Pass weather, music and lights to Home Assistant."""


@home_assistant.command("setup")
@click.option("--url", prompt="Its address (http://host:8123)", help="Home Assistant's address.")
@click.pass_obj
def set_up_passing(workspace: Workspace, url: str) -> None:
    """Ask for a long-lived access token, try it, and start passing requests on."""
    settings = HomeAssistantSettings.checked(url=url)
    token = click.prompt("Token", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    HomeAssistant(settings, token).check()
    write_privately(workspace.home / TOKEN_FILE, token.strip())
    save_setting(workspace.home, "home_assistant", "url", url)
    click.echo("Echo now passes weather, music and lights to Home Assistant.")


@home_assistant.command("off")
@click.pass_obj
def stop_passing(workspace: Workspace) -> None:
    """Stop passing requests on, and delete the token."""
    save_setting(workspace.home, "home_assistant", "url", "")
    remove(workspace.home / TOKEN_FILE)
    click.echo("Echo passes nothing to Home Assistant.")


@click.group()
def wyoming() -> None:
    """Let Home Assistant's voice satellites talk to Echo."""


@wyoming.command("setup")
@click.option("--host", prompt="Home Assistant's IP address", help="The one that Echo answers.")
@click.option("--port", default=WyomingSettings.port, show_default=True, help="Echo's port.")
@click.pass_obj
def set_up_link(workspace: Workspace, host: str, port: int) -> None:
    """Answer one host, from Echo's next start. Whoever uses that host can ask what Echo knows."""
    settings = WyomingSettings.checked(host=host or "?", port=port)
    for key, value in asdict(settings).items():
        save_setting(workspace.home, "wyoming", key, value)
    click.echo(
        f"From its next start, Echo answers {host} alone. In Home Assistant, add the "
        f"Wyoming Protocol integration with this machine's address and port {port}."
    )


@wyoming.command("off")
@click.pass_obj
def stop_link(workspace: Workspace) -> None:
    """Stop answering, at once."""
    save_setting(workspace.home, "wyoming", "host", "")
    click.echo("The Wyoming link is off.")
