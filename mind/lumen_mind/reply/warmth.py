"""Keeps the model's cache as near to the next prompt as can be known, also across a restart."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lumen_common import Cancelled, never
from lumen_common.errors import EchoError
from lumen_common.home import remove
from lumen_memory.store import SPARE_BYTES, free_bytes
from lumen_mind.dialogue import Snippet
from lumen_mind.reply.drafts import Draft, DraftSnippets
from lumen_mind.reply.prompt import Exchange, system_message
from lumen_mind.reply.window import Window
from lumen_models.chat import Message

_PAUSE_S = 0.45
_ABANDONED_S = 120  # then idle work goes on, though the draft is still on the screen


class Warmth:
    def __init__(
        self,
        home: Path,
        window: Window,
        recall: Callable[[str], list[Snippet]],
        lay_out: Callable[[str], Exchange],
    ) -> None:
        """`recall` and `lay_out` do for a draft what is done for a message."""
        self._window, self._recall, self._lay_out = window, recall, lay_out
        self._home, self._snapshot = home, home / "cache" / "opening"
        self._saved: list[Message] = []
        self._snippets = DraftSnippets(lambda text: window.model.count(text))
        self._draft, self._drafted_at = Draft(""), 0.0
        self._recalled: tuple[str, list[Snippet]] = "", []

    @property
    def drafting(self) -> bool:
        return bool(self._draft.text) and time.monotonic() - self._drafted_at < _ABANDONED_S

    def restore(self) -> None:
        self._saved = []
        self._window.model.restore(self._snapshot)

    def warm(self, cancelled: Cancelled = never) -> bool:
        """Reads all that the next prompt will start with. False if it was cancelled."""
        model = self._window.model
        if (opening := [system_message(self._window.opening)]) != self._saved:
            if not model.read(opening, cancelled):
                return False
            if free_bytes(self._home) > SPARE_BYTES:  # what room is left is for new turns
                model.save(self._snapshot, opening)
            self._saved = opening
        return model.read(self._window.prompt(None), cancelled)

    def read_draft(self, text: str, cancelled: Cancelled, outdated: Cancelled) -> None:
        shrank = len(text) < len(self._draft.text)
        self._draft, self._drafted_at = self._draft.grown_to(text), time.monotonic()
        if shrank:
            self._snippets.keep_only(self._wanted())
        self._read(cancelled, outdated)

    def use_a_pause(self, cancelled: Cancelled) -> None:
        """Once the writing stops, there is time for the rest of the snippets."""
        if not self._draft.paused and time.monotonic() - self._drafted_at >= _PAUSE_S:
            self._draft = replace(self._draft, paused=True)
            self._read(cancelled, never)

    def settle(self, wanted: list[Snippet]) -> list[Snippet]:
        return self._snippets.settle(wanted)

    def drop_draft(self) -> None:
        self._draft, self._recalled = Draft(""), ("", [])
        self._snippets.clear()

    def wipe(self) -> None:
        self._window.model.wipe()
        self._saved = []
        with suppress(EchoError):  # forgetting removed it; this is for one saved just after
            remove(self._snapshot)

    def _wanted(self) -> list[Snippet]:
        if (words := self._draft.query) != self._recalled[0]:
            self._recalled = words, self._recall(words) if words else []
        return self._recalled[1]

    def _read(self, cancelled: Cancelled, outdated: Cancelled) -> None:
        """A snippet at a time, so that a newer draft has its say in the next."""
        window, draft = self._window, self._draft
        wanted, exchange = self._wanted(), self._lay_out(draft.text)
        steps = self._snippets.steps(wanted, hurried=draft.being_typed)
        for snippets in () if draft.about_to_be_sent else steps:
            so_far = replace(exchange, snippets=tuple(snippets), said="", hint="")
            if not window.model.read(window.prompt(so_far), cancelled):
                self._snippets.retract()
                return
            if outdated():
                return
        messages = window.prompt(replace(exchange, snippets=tuple(self._snippets.shown(wanted))))
        if draft.finished or not draft.being_typed:
            messages.append(Message("assistant", ""))
        window.model.read(messages, cancelled)
