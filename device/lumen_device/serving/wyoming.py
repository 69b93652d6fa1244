"""Serves Wyoming's `handle`, by which Home Assistant's voice satellites talk to Echo.

The protocol has no credentials, so only one host is answered, and its turns are `by_link`.
"""

import io
import logging
import queue
import socket
import socketserver
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from typing import Any, BinaryIO, cast

from wyoming.asr import Transcript
from wyoming.event import Event, read_event, write_event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong

from lumen_common import say
from lumen_common.errors import EchoError, NetworkError
from lumen_common.settings import WyomingSettings
from lumen_common.text import language_of
from lumen_mind.dialogue import Failure, Reply
from lumen_mind.run import Runner

MAX_CHARACTERS, MAX_BYTES, MAX_CONNECTIONS = 1000, 64_000, 8
READING_S, REPLYING_S = 10.0, 60.0
_log = logging.getLogger(__name__)


class WyomingServer(socketserver.ThreadingTCPServer):
    """Listens until it is closed, which must come before the runner's end."""

    allow_reuse_address = daemon_threads = True

    def __init__(self, home: Path, settings: WyomingSettings, runner: Runner) -> None:
        self._home, self._runner, self._host = home, runner, ip_address(settings.host)
        self._free = threading.Semaphore(MAX_CONNECTIONS)
        self._closed = threading.Event()
        self.address_family = socket.AF_INET6 if self._host.version == 6 else socket.AF_INET
        own = "::1" if self._host.version == 6 else "127.0.0.1"
        try:
            super().__init__((own if self._host.is_loopback else "", settings.port), _Connection)
        except OSError as error:
            raise NetworkError(f"Can't listen on port {settings.port}: {error.strerror}.") from None
        threading.Thread(target=self.serve_forever, args=[0.2], name="wyoming", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.shutdown()
        self.server_close()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """Runs before anything is read."""
        caller = ip_address(client_address[0])
        return caller == self._host and self._is_still_on() and self._free.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            super().finish_request(request, client_address)
        finally:
            self._free.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log.debug("a Wyoming connection was dropped", exc_info=True)

    def answer(self, event: Event) -> Event | None:
        """None for what is not Echo's to answer, which the protocol says to ignore."""
        if Describe.is_type(event.type):
            return _description().event()
        if Ping.is_type(event.type):
            return Pong(Ping.from_event(event).text).event()
        if Transcript.is_type(event.type) and self._is_still_on():
            text = event.data.get("text")
            return self._reply_to(text if isinstance(text, str) else "").event()
        return None

    def _is_still_on(self) -> bool:
        """Turning the link off must not wait for a restart."""
        with suppress(EchoError, ValueError):
            named = ip_address(WyomingSettings.load(self._home).host)
            return named == self._host and not self._closed.is_set()
        return False

    def _reply_to(self, text: str) -> Handled | NotHandled:
        language = language_of(text)
        if len(text) > MAX_CHARACTERS:
            return NotHandled(say(language, "house.too_long"))
        endings: queue.SimpleQueue[Reply | Failure] = queue.SimpleQueue()
        deadline = time.monotonic() + REPLYING_S
        self._runner.relay(
            text, endings.put, lambda: self._closed.is_set() or time.monotonic() > deadline
        )
        with suppress(queue.Empty):
            match endings.get(timeout=REPLYING_S):
                case Reply(words, interrupted=False):
                    return Handled(words)
                case Failure(message):
                    return NotHandled(message)
        return NotHandled(say(language, "house.busy"))


class _Connection(socketserver.BaseRequestHandler):
    """Anything malformed, too large or too slow ends it."""

    server: WyomingServer

    def handle(self) -> None:
        source = _Rationed(self.request)
        reader = _Reader(source)
        with self.request.makefile("wb") as writer:
            while event := read_event(cast(BinaryIO, reader)):
                if answer := self.server.answer(event):
                    self.request.settimeout(READING_S)
                    write_event(answer, writer)
                    source.deadline = time.monotonic() + READING_S


class _Rationed(io.RawIOBase):
    """A socket that gives only so many bytes, and none after its deadline."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._left = connection, MAX_BYTES
        self.deadline = time.monotonic() + READING_S

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if (seconds := self.deadline - time.monotonic()) <= 0 or self._left <= 0:
            raise ConnectionAbortedError("too slow or too large")
        self._connection.settimeout(seconds)
        count = self._connection.recv_into(buffer, min(len(buffer), self._left))
        self._left -= count
        return count


class _Reader(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        """The library asks for whatever length a header claims, which would be allocated."""
        if size is None or size > MAX_BYTES:
            raise ConnectionAbortedError("too large")
        return super().read(size)


def _description() -> Info:
    about: dict[str, Any] = {
        "name": "Echo",
        "attribution": Attribution(name="Echo", url=""),
        "installed": True,
        "description": "A desk companion that remembers",
        "version": version("lumen-echo"),
    }
    model = HandleModel(**about, languages=["en", "zh", "zh-CN"])
    return Info(handle=[HandleProgram(**about, models=[model])])


@contextmanager
def serving(home: Path, runner: Runner, on_trouble: Callable[[str], None]) -> Iterator[None]:
    """Listens meanwhile, if the link is set up. If it can't, Echo goes on without."""
    with ExitStack() as parts:
        try:
            if (settings := WyomingSettings.load(home)).host:
                parts.enter_context(closing(WyomingServer(home, settings, runner)))
        except EchoError as error:
            on_trouble(f"The Wyoming link is off. {error}")
        yield
