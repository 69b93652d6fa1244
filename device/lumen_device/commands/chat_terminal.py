"""`lumen chat` for people: line editing, history, and replies that Ctrl-C interrupts."""

import re
import sys
import threading
from contextlib import nullcontext, suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.patch_stdout import patch_stdout

from lumen_device.serving import serving
from lumen_memory.store import Store, said_to_echo, unmasked
from lumen_mind.dialogue import (
    Announcement,
    Event,
    Failure,
    Forgot,
    Ready,
    Remembered,
    Reply,
    Token,
)
from lumen_mind.run import COMMANDS, Mind, Runner
from lumen_models.catalogue import tell_stderr

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)  # remembered text must not drive the terminal
_HISTORY_LINES = 200


class _Terminal:
    def __init__(self, home: Path, model: str) -> None:
        self._home = home
        self._runner = Runner(lambda: Mind(home, model), self._show)
        self._turn_over = threading.Event()
        self._fatal = ""
        self._mid_reply = False
        self._learned: tuple[str, ...] = ()
        self._session: PromptSession[str] | None = None

    def run(self) -> None:
        self._runner.start()
        self._turn_over.wait()
        try:
            with serving(self._home, self._runner, tell_stderr):
                while not self._fatal and (line := self._read()) is not None:
                    if line.strip() in ("/quit", "/exit"):
                        break
                    if line.strip():
                        self._say(line)
        finally:
            self._runner.close()
        if self._fatal:
            sys.exit(f"Error: {self._fatal}")

    def _read(self) -> str | None:
        if not sys.stdin.isatty():
            return line.removesuffix("\n") if (line := sys.stdin.readline()) else None
        session = self._session = self._session or self._new_session()
        with patch_stdout(raw=True) if sys.stdout.isatty() else nullcontext():
            try:
                return session.prompt([("bold", "you> ")])
            except KeyboardInterrupt:
                return ""
            except EOFError:
                return None

    def _new_session(self) -> PromptSession[str]:
        """The history comes from the log, so that there is no second copy to forget."""
        with Store(self._home) as store:
            turns = said_to_echo(store, _HISTORY_LINES)
        said = [text for turn in turns if (text := unmasked(turn.text))]
        session: PromptSession[str] = PromptSession(
            history=InMemoryHistory(said),
            completer=WordCompleter([*COMMANDS, "/quit"], sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
        )
        session.default_buffer.on_text_changed += lambda buffer: self._runner.draft(buffer.text)
        return session

    def _say(self, line: str) -> None:
        self._turn_over.clear()
        self._runner.say(line)
        while not self._turn_over.is_set():
            with suppress(KeyboardInterrupt):
                self._turn_over.wait()
                break
            self._runner.interrupt()

    def _show(self, event: Event) -> None:
        match event:
            case Ready():
                click.secho("/help lists commands. Ctrl-C stops a reply; Ctrl-D leaves.", dim=True)
                self._turn_over.set()
            case Token(text):
                lead = "" if self._mid_reply else click.style("echo> ", fg="cyan", bold=True)
                self._mid_reply = True
                click.echo(lead + _CONTROLS.sub("", text), nl=False)
            case Remembered(statements):
                self._learned = statements
            case Forgot():
                self._session = None
            case Announcement(_, text):
                click.echo(click.style("echo> ", fg="cyan", bold=True) + _CONTROLS.sub("", text))
            case Reply():
                self._end_turn(" …" * event.interrupted)
            case Failure(message, fatal):
                self._fatal = message if fatal else ""
                self._end_turn("" if fatal else click.style(message, fg="red"))

    def _end_turn(self, ending: str) -> None:
        if self._mid_reply or ending:
            click.echo(ending)
        for statement in self._learned:
            click.secho(f"      ✦ {_CONTROLS.sub('', statement)}", dim=True)
        self._mid_reply, self._learned = False, ()
        self._turn_over.set()


def converse(home: Path, model: str) -> None:
    _Terminal(home, model).run()
