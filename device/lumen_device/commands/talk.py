"""`lumen talk`."""

from pathlib import Path

import click

from lumen_host.commands import Workspace, print_json

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("recording", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=_OUTPUT, help="Write the spoken reply to this WAV file.")
@click.option("--screen", type=_OUTPUT, help="Write the screen's last frame to this PNG file.")
@click.pass_obj
def talk(workspace: Workspace, recording: Path, out: Path | None, screen: Path | None) -> None:
    """Take one spoken turn from a WAV file, and print what was heard and the reply."""
    from lumen_device.mocks import exchange_frame
    from lumen_device.voice import SPEAKER_RATE, read_wav, take_turn, write_wav

    for path in (out, screen):  # before the turn, which can't be taken back
        if path and not path.parent.is_dir():
            raise click.ClickException(f"There is no folder {path.parent}. Create it first.")
    heard, reply, sound = take_turn(workspace.home, workspace.model, read_wav(recording))
    if out:
        write_wav(out, sound, SPEAKER_RATE)
    if screen:
        exchange_frame(heard, reply).save(screen, "PNG")
    print_json({"heard": heard, "reply": reply})
