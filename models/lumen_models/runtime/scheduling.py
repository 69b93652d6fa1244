"""The models take turns on the processor.

llama.cpp's threads spin while they wait for each other. Beside Whisper or Piper they get next to
nothing done, and still take half of the cores. So the chat model stands aside, between two batches.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Cores:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._urgent = self._patient = 0

    @contextmanager
    def urgently(self) -> Iterator[None]:
        """For hearing and speech. Waits only for the batch that is under way."""
        try:
            with self._changed:
                self._urgent += 1
                self._changed.wait_for(lambda: not self._patient)
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    @contextmanager
    def when_free(self) -> Iterator[None]:
        """For one batch of the chat model."""
        with self._changed:
            self._changed.wait_for(lambda: not self._urgent)
            self._patient += 1
        try:
            yield
        finally:
            with self._changed:
                self._patient -= 1
                self._changed.notify_all()


cores = Cores()
