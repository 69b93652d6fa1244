"""`lumen doctor`: tries each part, and says how to mend what fails."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

import click

from lumen_common import machine
from lumen_common.clock import Clock
from lumen_common.errors import DiskFullError, EchoError
from lumen_common.settings import (
    ChatSettings,
    KeySettings,
    ScreenSettings,
    ServerSettings,
    check_settings,
)
from lumen_device.keys import UsbKeyboards, cardkb_keys
from lumen_device.parts import Hardware, PartError, find_hardware
from lumen_host.commands import Workspace
from lumen_memory.backup import check_memory
from lumen_memory.store import Store
from lumen_mind.startup import is_url, load_chat_model, load_embedder, server_at
from lumen_mind.tools import doubt_clock
from lumen_mind.understand import load_readers
from lumen_models import ModelError
from lumen_models.catalogue import catalogue, defaults

TEST_PATTERN_S = 3.0
_LEAST_FREE_MB = 200
_MARKS = {"ok": ("ok", "green"), "absent": ("--", None), "fault": ("FAULT", "red")}


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "absent", "fault"]
    text: str


@click.command()
@click.pass_obj
def doctor(workspace: Workspace) -> None:
    """Test each part, and say how to mend what fails. Nothing is downloaded."""
    faults = 0
    for finding in examine(workspace.home, workspace.model, find_hardware()):
        mark, colour = _MARKS[finding.state]
        click.echo(f"{click.style(f'{mark:5}', fg=colour)}  {finding.part:12}  {finding.text}")
        faults += finding.state == "fault"
    if faults:
        sys.exit(f"{faults} to mend. Echo runs without a missing screen, keyboard or sound.")


def examine(home: Path, model: str, hardware: Hardware | None) -> Iterator[Finding]:
    yield _try("settings", lambda: _settings(home))
    yield _try("memory", lambda: _memory(home))
    yield _try("clock", lambda: _clock(home))
    yield _try("chat model", lambda: _chat_model(home, model))
    yield _try("model server", lambda: _model_server(home, model))
    yield _try("embedding", lambda: _embedding(home))
    yield _try("readers", _readers)
    if not hardware:
        yield Finding("hardware", "absent", "Not a Raspberry Pi: the terminal is screen and keys.")
    elif machine.service_is_running("lumen"):
        yield Finding("hardware", "fault", "Echo is using it. First: sudo systemctl stop lumen")
        return
    else:
        yield from examine_hardware(home, hardware)
    try:
        from lumen_device.voice import check_voice

        for part, works, text in check_voice(home):
            yield Finding(part, "ok" if works else "fault", text)
    except Exception as error:
        yield _fault("voice", error)


def examine_hardware(home: Path, hardware: Hardware) -> Iterator[Finding]:
    yield _try("power", _power)
    yield _try("screen", lambda: _screen(home, hardware))
    yield _try("keyboard", lambda: _keyboard(home, hardware))
    yield _try("CardKB", lambda: _cardkb(home, hardware))
    yield _try("button", lambda: _button(home, hardware))


def _try(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, "ok", check())
    except Exception as error:
        return _fault(part, error)


def _fault(part: str, error: Exception) -> Finding:
    if isinstance(error, PartError | EchoError | ModelError):
        optional = isinstance(error, PartError) and error.optional
        return Finding(part, "absent" if optional else "fault", str(error))
    return Finding(part, "fault", f"{error!r}. Installing Echo again may mend it.")


def _require(wanted: object) -> None:
    if not wanted:
        raise PartError("Switched off", "in settings.toml.", optional=True)


def _settings(home: Path) -> str:
    check_settings(home)
    return "Every setting is known, and within its bounds."


def _memory(home: Path) -> str:
    turns = check_memory(home)
    if (free := shutil.disk_usage(home).free // 10**6) < _LEAST_FREE_MB:
        raise DiskFullError(f"Only {free} MB are free in {home}. Remove a model, or other files.")
    return f"{turns:,} turns in {home}, with {free:,} MB free."


def _clock(home: Path) -> str:
    with Store(home, Clock(home=home)) as store:
        if doubt := doubt_clock(store):
            raise EchoError(doubt)
        return f"{store.clock.now():%Y-%m-%d %H:%M %Z}. If that is wrong, type /time in Echo."


def _require_fetched(choice: str, kind: str) -> str:
    listed = [item for item in catalogue() if item.name == choice] if choice else defaults(kind)
    present = [item.name for item in listed if item.path.exists()]
    if listed and not present:
        raise ModelError(f"Not on this machine. Run `{f'lumen models fetch {choice}'.strip()}`.")
    return present[0] if present else choice


def _chat_model(home: Path, model: str) -> str:
    local = (name for name in (model, ChatSettings.load(home).model) if name and not is_url(name))
    name = _require_fetched(next(local, ""), "chat")
    load_chat_model(home, name).close()
    return f"{name} loads."


def _server_address(home: Path, model: str) -> str:
    choices = (model, ServerSettings.load(home).url, ChatSettings.load(home).model)
    return next(filter(is_url, choices), "")


def _model_server(home: Path, model: str) -> str:
    from lumen_models.chat import ServerChat, ServerError

    if not (address := _server_address(home, model)):
        raise PartError("None is set up;", "Echo needs none.", optional=True)
    server = server_at(home, address)
    with closing(ServerChat(server)) as chat:
        try:
            chat.try_out()
        except ServerError as error:
            raise ModelError(f"{server.url} {error}. Check it, its address and its key.") from None
    return f"{server.url} answers."


def _embedding(home: Path) -> str:
    name = _require_fetched(ChatSettings.load(home).embedding, "embedding")
    load_embedder(home)
    return f"{name} loads."


def _readers() -> str:
    from lumen_models.encoder import made_from

    if absent := [item.name for item in made_from() if not item.path.exists()]:
        raise ModelError(f"Not on this machine. Run `lumen models fetch {' '.join(absent)}`.")
    load_readers()
    return "Both load."


def _power() -> str:
    if machine.is_under_voltage():
        raise PartError("The voltage is too low.", "Use the Pi's own supply, and a short cable.")
    return "No low-voltage alarm."


def _screen(home: Path, hardware: Hardware) -> str:
    from lumen_device.screen import View, draw, open_panel  # the chat extra has no screen

    settings = ScreenSettings.load(home)
    _require(settings.bus != "none")
    with closing(open_panel(settings, hardware)) as panel:
        pattern = draw(View("code", code="你好 Echo", lines=("Screen test", settings.controller)))
        pattern.paste(255, (0, 0, 1, pattern.height))
        pattern.paste(255, (pattern.width - 1, 0, pattern.width, pattern.height))
        panel.show(pattern)
        time.sleep(TEST_PATTERN_S)
    return (
        f"Sent a greeting between two bars to an {settings.controller.upper()}. If you saw noise "
        "or only one bar, change `controller` or `offset` under [screen]."
    )


def _keyboard(home: Path, hardware: Hardware) -> str:
    _require(KeySettings.load(home).usb)
    with closing(UsbKeyboards(hardware)) as keyboards:
        return ", ".join(keyboards.names())


def _cardkb(home: Path, hardware: Hardware) -> str:
    _require(KeySettings.load(home).cardkb)
    with cardkb_keys(hardware, lambda key: None):
        return "It answers."


def _button(home: Path, hardware: Hardware) -> str:
    from lumen_device.companion import open_button

    _require(pin := KeySettings.load(home).button)
    with open_button(hardware, pin) as button:
        if button.is_pressed:
            raise PartError(
                f"GPIO{pin} reads as pressed.", "Use the two legs that only a press joins."
            )
    return f"GPIO{pin} is free and reads as released."
