"""Keeps hearing and pinyin up with the words in the memory, on a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lumen_common.errors import EchoError
from lumen_memory.store import Lexicon, Store, read_lexicon
from lumen_mind.dialogue import Event, Forgot, Ready, Reply

_LOOK_EVERY_S = 60  # for what a sync, an import or idle work has brought
_AFTER_A_REPLY_S = 1.0  # its first words need the processor more


class LexiconWatcher:
    def __init__(self, home: Path, on_change: Callable[[Lexicon], None]) -> None:
        self._home, self._on_change = home, on_change
        self._lexicon, self._forgettings, self._closed = Lexicon(), 0, False
        self._lock, self._due = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="lexicon", daemon=True)

    def hear(self, event: Event) -> None:
        if isinstance(event, Ready):  # by now the mind has opened the memory, or mended it
            self._thread.start()
        elif isinstance(event, Forgot):
            with self._lock:
                self._forgettings += 1
                self._publish(Lexicon())
        if isinstance(event, Forgot | Reply):
            self._due.set()

    def close(self) -> None:
        self._closed = True
        self._due.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._closed:
            before = self._forgettings
            # The mind reports a memory that can't be read.
            with suppress(EchoError), Store(self._home) as store:
                lexicon = read_lexicon(store)
                with self._lock:
                    if before == self._forgettings:
                        self._publish(lexicon)
            if self._due.wait(_LOOK_EVERY_S) and not self._closed:
                time.sleep(_AFTER_A_REPLY_S)
                self._due.clear()

    def _publish(self, lexicon: Lexicon) -> None:
        if lexicon != self._lexicon:
            self._lexicon = lexicon
            self._on_change(lexicon)
