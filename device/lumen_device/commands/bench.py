"""`lumen bench`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lumen_common.settings import FILE_NAME, save_setting
from lumen_host.commands import Workspace
from lumen_models import ModelError
from lumen_models.catalogue import QUANTIZATIONS, Listing, fetch

if TYPE_CHECKING:
    from lumen_models.chat import Speed


@click.command()
@click.option(
    "--quantization",
    "quantizations",
    type=click.Choice(QUANTIZATIONS, case_sensitive=False),
    multiple=True,
    help="Also fetch and time the model in this quantization. May be repeated.",
)
@click.option("--dry-run", is_flag=True, help="Measure, and keep nothing.")
@click.pass_obj
def bench(workspace: Workspace, quantizations: tuple[str, ...], dry_run: bool) -> None:
    """Find the quickest way to run the chat model on this machine, and keep it."""
    from lumen_common.settings import ChatSettings
    from lumen_mind.startup import claim_home, is_url, locate_chat_model
    from lumen_models.chat import quickest, tune

    home = workspace.home
    lock = claim_home(home)  # a running Echo would spoil the timings
    try:
        settings = ChatSettings.load(home)
        chosen, item = locate_chat_model(home, workspace.model)
        others = _fetch_others(item, quantizations)
        click.echo(f"Timing {chosen.stem}, in tokens a second. Leave the machine alone meanwhile.")
        click.echo(f"{'':32}{'Reading':>9}{'Decoding':>10}")
        path = quickest([chosen, *others], _report) if others else chosen
        tuning = asdict(tune(path, _report))
    finally:
        lock.release()
    click.echo(f"Best: {', '.join(f'{key} {str(value).lower()}' for key, value in tuning.items())}")
    if dry_run:
        return
    for key, value in tuning.items():
        save_setting(home, "tuning", key, value)
    click.echo(f"Kept under [tuning] in {home / FILE_NAME}.")
    if path != chosen and not is_url(settings.model):
        save_setting(home, "chat", "model", path.stem)
        click.echo(f"The model under [chat] is now {path.stem}.")
    if settings.threads:
        click.echo("`threads` under [chat] overrides these thread counts. Set it to 0 to use them.")


def _fetch_others(item: Listing | None, quantizations: tuple[str, ...]) -> list[Path]:
    if not item:
        if quantizations:
            raise ModelError("Only a catalogue model comes in other quantizations.")
        return []
    variants = (item.quantized(quantization) for quantization in dict.fromkeys(quantizations))
    return [fetch(variant) for variant in variants if variant.name != item.name]


def _report(trial: str, speed: "Speed") -> None:
    click.echo(f"{trial:32}{speed.read:9.1f}{speed.decode:10.1f}")
