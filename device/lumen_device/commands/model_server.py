"""What `lumen models server` does."""

import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import click

from lumen_common.home import remove, write_privately
from lumen_common.settings import ChatSettings, ServerSettings, save_setting
from lumen_mind.startup import SERVER_KEY_FILE, is_url, server_at, what_is_sent
from lumen_models import ModelError
from lumen_models.chat import ServerChat, ServerError

_FIRST_REPLY_S = 120  # a server may have to load its model first


def set_up(home: Path, url: str, use: str, has_key: bool) -> None:
    """Changes nothing unless the server answers."""
    server, earlier = server_at(home, url), ServerSettings.load(home).url
    if has_key:
        key = click.prompt("Key", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
        server = replace(server, key=key.strip())
    model = ServerChat(server, patience_s=_FIRST_REPLY_S)
    try:
        model.try_out()
    except ServerError as error:
        remedy = "Give it with --key" if error.status in (401, 403) else "Check it and its address"
        raise ModelError(f"The server at {server.url} {error}. {remedy}.") from None
    if has_key or not server.is_at(earlier):
        remove(home / SERVER_KEY_FILE)
    if not server.model and len(model.on_offer) > 1:  # so that the choice holds
        url = f"{url.strip().removesuffix('#')}#{quote(model.model, ':/')}"
    save_setting(home, "model_server", "use", use)
    save_setting(home, "model_server", "url", url.strip())
    if has_key:
        write_privately(home / SERVER_KEY_FILE, server.key)
    click.echo(f"{model.name} answers. Echo uses it from its next start.")


def turn_off(home: Path) -> None:
    remove(home / SERVER_KEY_FILE)
    if ServerSettings.load(home).url:
        save_setting(home, "model_server", "url", "")
    if is_url(ChatSettings.load(home).model):
        save_setting(home, "chat", "model", "")


def show(home: Path) -> None:
    settings, model = ServerSettings.load(home), ChatSettings.load(home).model
    uses = [(settings.url, settings.use)] if settings.url else []
    if is_url(model) and (not settings.url or settings.use == "consolidation"):
        uses.append((model, "replies"))
    for url, use in uses:
        click.echo(what_is_sent(server_at(home, url), use))
    if not uses:
        click.echo("No server is set up.")
