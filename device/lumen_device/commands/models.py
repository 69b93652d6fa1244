"""`lumen models`."""

import click

from lumen_host.commands import Workspace
from lumen_models.catalogue import (
    can_convert,
    catalogue,
    chat_models,
    defaults,
    fetch,
    fetch_default,
    listing,
    models_folder,
    remove,
)

_CHAT_KINDS, _VOICE_KINDS = ["chat", "embedding"], ["hearing", "speech"]


@click.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List, fetch and remove models."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@models.command("list")
def list_() -> None:
    """Show the catalogue, and what is on this machine."""
    others = (item for item in chat_models() if item not in catalogue() and item.path.exists())
    items = [*catalogue(), *others]
    width = max(len(item.name) for item in items)
    for item in items:
        state = "fetched" if item.path.exists() else ""
        click.echo(
            f"{item.name:{width}}  {item.kind:9}  {'+'.join(item.languages):5}  "
            f"{item.megabytes:5} MB  {state:7}  {item.licence}"
        )
    click.echo(f"\nDefault, in order: {', '.join(item.name for item in defaults('chat'))}")
    click.echo(f"Folder: {models_folder()}")


@models.command("fetch")
@click.argument("names", nargs=-1)
def fetch_(names: tuple[str, ...]) -> None:
    """Download models by name, or this machine's default of each kind and the readers."""
    kinds = _CHAT_KINDS + _VOICE_KINDS
    if not names and not all(map(can_convert, defaults("hearing"))):
        click.echo("The voice is not installed, so its models are left out.", err=True)
        kinds = _CHAT_KINDS
    for item in [listing(name) for name in names] or map(fetch_default, kinds):
        click.echo(fetch(item))
    if not names:
        from lumen_mind.understand import load_readers

        load_readers()
        click.echo("The readers are ready.")


@models.command("remove")
@click.argument("names", nargs=-1, required=True)
def remove_(names: tuple[str, ...]) -> None:
    """Delete models from this machine. The memory is untouched."""
    for item in [listing(name) for name in names]:
        click.echo(f"Removed {item.name}." if remove(item) else f"{item.name} is not here.")


@models.command()
@click.pass_obj
def path(workspace: Workspace) -> None:
    """Print the chosen model's GGUF file, fetching it if need be.

    With a server, that is the model which answers while the server is away.
    """
    from lumen_mind.startup import locate_chat_model

    click.echo(locate_chat_model(workspace.home, workspace.model)[0])


@models.command()
@click.argument("url", required=False)
@click.option(
    "--for",
    "use",
    type=click.Choice(["replies", "consolidation", "both"]),
    default="replies",
    show_default=True,
    help="What the server is to do.",
)
@click.option("--key", "has_key", is_flag=True, help="Ask for the server's API key, and keep it.")
@click.option("--off", is_flag=True, help="Stop using the server, and delete its key.")
@click.pass_obj
def server(workspace: Workspace, url: str | None, use: str, has_key: bool, off: bool) -> None:
    """Use a bigger model on an OpenAI-compatible server, or show which is in use.

    URL may end in #MODEL. Without that, the one that the server has had longest is used.
    """
    from lumen_device.commands import model_server

    if (url and off) or (has_key and not url):
        raise click.UsageError("Give a URL, with --key if it needs one, or else --off.")
    if off:
        model_server.turn_off(workspace.home)
    elif url:
        model_server.set_up(workspace.home, url, use, has_key)
    model_server.show(workspace.home)
