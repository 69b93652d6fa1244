"""Requests to an OpenAI-compatible server, which can be dropped at any moment.

They go through `http.client`, since it follows no redirect and uses no proxy: the user's words
reach the one address that the user gave.
"""

import http.client
import ipaddress
import json
import queue
import re
import socket
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from lumen_common import Cancelled
from lumen_models._errors import ModelError

CONNECT_S = 3.0
_MAX_BYTES = 4_000_000
_GLANCE_S = 0.02  # how often a wait looks whether it was cancelled
_OLLAMA_PORT = 11434
_EXAMPLE = "such as http://laptop.local:8080, or http://laptop.local:11434#qwen3:8b"


class ServerError(ModelError):
    """The message goes on from "The server …"."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Server:
    url: str  # what `/chat/completions` is added to
    model: str
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[!-~]{0,4096}", self.key):
            raise ModelError("The server's key must be one line of ASCII, without spaces.")

    @classmethod
    def at(cls, address: str) -> "Server":
        """The address is never quoted in an error, since it may hold a password."""
        try:
            parts = urlsplit(address.strip())
            host, _ = (parts.hostname or "").encode("idna"), parts.port
        except ValueError:
            raise ModelError(f"That is no server's address. Give one {_EXAMPLE}.") from None
        if parts.scheme not in ("http", "https") or not re.fullmatch(rb"[\w.:%-]+", host):
            raise ModelError(f"A server's address is an http or https URL, {_EXAMPLE}.")
        if "@" in parts.netloc or parts.query:
            raise ModelError(
                "A server's address can't hold a password or a query. "
                "Give a key with `lumen models server URL --key`, or in LUMEN_SERVER_KEY."
            )
        path = quote(parts.path.rstrip("/").removesuffix("/chat/completions"), "/%:") or "/v1"
        return cls(f"{parts.scheme}://{parts.netloc.lower()}{path}", unquote(parts.fragment))

    def is_at(self, address: str) -> bool:
        try:
            return self.at(address).url == self.url
        except ModelError:
            return False

    @property
    def is_exposed(self) -> bool:
        """Whether requests cross a network unencrypted."""
        return self.url.startswith("http:") and not self._is_here

    @property
    def may_be_ollama_elsewhere(self) -> bool:
        return urlsplit(self.url).port == _OLLAMA_PORT and not self._is_here

    @property
    def _is_here(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def request(
        self, path: str, body: object, patience_s: float, cancelled: Cancelled
    ) -> Generator[Any, None, None]:
        """Each JSON value of the answer: one, or a stream's. A None says that a stream is whole."""
        exchange = _Exchange(self, path, body, patience_s)
        threading.Thread(target=exchange.run, name="model server", daemon=True).start()
        try:
            deadline = time.monotonic() + patience_s
            while not cancelled():
                try:
                    value = exchange.received.get(timeout=_GLANCE_S)
                except queue.Empty:
                    if time.monotonic() > deadline:
                        raise ServerError(f"said nothing for {patience_s:g} s") from None
                    continue
                if isinstance(value, ServerError):
                    raise value
                if value is exchange:
                    return
                yield value
                deadline = time.monotonic() + patience_s
        finally:
            exchange.drop()

    def complaint(self, answer: Any) -> str:
        """The server's own words for an error, fit to be shown."""
        error = answer.get("error", answer) if isinstance(answer, dict) else ""
        text = error.get("message") if isinstance(error, dict) else error
        text = text if isinstance(text, str) else ""
        text = text.replace(self.key, "…") if self.key else text
        return "".join(filter(str.isprintable, text[:160]))


class _Exchange:
    """One request, on a thread of its own. It puts itself last in `received`."""

    def __init__(self, server: Server, path: str, body: object, patience_s: float) -> None:
        self.received: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._server, self._path, self._body, self._patience_s = server, path, body, patience_s
        self._socket: socket.socket | None = None
        self._dropped = False

    def drop(self) -> None:
        """Hanging up is what makes a server stop writing."""
        self._dropped = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        try:
            for value in self._values():
                self.received.put(value)
        except ServerError as error:
            self.received.put(error)
        except OSError as error:
            verb = "broke off" if self._socket else "can't be reached"
            trouble = f"{verb} ({error.strerror or 'no answer'})"
            if not self._socket and self._server.may_be_ollama_elsewhere:
                trouble += (
                    ". Ollama answers other machines only if started with OLLAMA_HOST=0.0.0.0"
                )
            self.received.put(ServerError(trouble))
        except http.client.IncompleteRead:
            self.received.put(ServerError("broke off"))
        except (http.client.HTTPException, ValueError, RecursionError):
            self.received.put(ServerError("does not answer as an OpenAI-compatible server does"))
        self.received.put(self)

    def _values(self) -> Iterator[Any]:
        parts, key = urlsplit(self._server.url), self._server.key
        kind = (
            http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        )
        connection = kind(parts.netloc, timeout=CONNECT_S)
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        method, body = ("GET", None) if self._body is None else ("POST", json.dumps(self._body))
        try:
            connection.connect()
            self._socket = connection.sock
            connection.sock.settimeout(self._patience_s + 1)
            if self._dropped:
                return
            connection.request(method, parts.path + self._path, body, headers)
            with connection.getresponse() as response:
                self._check(response)
                if "json" in response.getheader("Content-Type", ""):
                    yield from (json.loads(response.read(_MAX_BYTES)), None)
                else:
                    yield from _events(response)
        finally:
            connection.close()

    def _check(self, response: http.client.HTTPResponse) -> None:
        status = response.status
        if status in (401, 403):
            raise ServerError("refused the key" if self._server.key else "wants a key", status)
        if 300 <= status < 400:
            raise ServerError("redirects to another address, which Echo does not follow", status)
        if status != 200:
            complaint = ""
            with suppress(ValueError):
                complaint = self._server.complaint(json.loads(response.read(_MAX_BYTES)))
            raise ServerError(
                f"answered HTTP {status}" + f" ({complaint})" * bool(complaint), status
            )


def _events(response: http.client.HTTPResponse) -> Iterator[Any]:
    room = _MAX_BYTES
    while line := response.readline(room):
        room -= len(line)
        if line.startswith(b"data:") and (data := line.removeprefix(b"data:").strip()):
            if data == b"[DONE]":
                yield None
                return
            yield json.loads(data)
