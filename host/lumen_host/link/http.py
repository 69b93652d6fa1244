"""The HTTP that the sync server and the web page share: JSON in and out, within limits."""

import json
import logging
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from lumen_common.errors import EchoError, NetworkError
from lumen_memory.merge import Message

MAX_CONNECTIONS = 32
_log = logging.getLogger(__name__)


class RefusedError(EchoError):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Listener(ThreadingTCPServer):
    """Serves from threads of its own, from `start` until `close`."""

    allow_reuse_address = not hasattr(socket, "SO_EXCLUSIVEADDRUSE")  # Windows would share the port
    daemon_threads = True
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, host: str, port: int, handler: type[BaseHTTPRequestHandler]) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._connections: set[Any] = set()
        try:
            super().__init__((host, port), handler)
        except OSError as error:
            raise NetworkError(
                f"Can't listen on {host} port {port}: {error.strerror}. If Echo is serving there "
                "already, use that one; if not, choose another address or port."
            ) from None
        self.port: int = self.server_address[1]

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=[0.2], daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        for connection in list(self._connections):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self._connections.add(request)
        return len(self._connections) <= MAX_CONNECTIONS

    def shutdown_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log.debug("The connection from %s failed", client_address, exc_info=True)


class JsonHandler(BaseHTTPRequestHandler):
    """A subclass gives `answer`, which is asked before any of a POST's body is read."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 20
    extra_headers: Mapping[str, str] = {}

    def answer(self) -> Message:
        raise NotImplementedError

    def do_POST(self) -> None:
        try:
            status, message = HTTPStatus.OK, self.answer()
        except EchoError as error:
            status = error.status if isinstance(error, RefusedError) else HTTPStatus.BAD_REQUEST
            message = {"error": str(error)}
        except OSError:
            raise  # the connection is gone
        except Exception as error:
            _log.debug("A request failed", exc_info=True)
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            message = {"error": f"Echo hit a bug ({error!r}). LUMEN_DEBUG=1 shows where it is."}
        self.reply(status, json.dumps(message, ensure_ascii=False).encode(errors="replace"))
        if status != HTTPStatus.OK:
            # To close with a body unread resets the connection, and the reason would be lost.
            self.connection.settimeout(1)
            with suppress(OSError):
                self.rfile.read(2**20)

    def body_length(self, limit: int) -> int:
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 20):
            raise RefusedError(HTTPStatus.LENGTH_REQUIRED, "The request does not give its length.")
        if int(length) > limit:
            reason = f"The request has {int(length):,} bytes, and the limit is {limit:,}."
            raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        return int(length)

    def read_json(self, limit: int) -> Message:
        with suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(self.rfile.read(self.body_length(limit))), dict):
                return message
        raise RefusedError(HTTPStatus.BAD_REQUEST, "The request is not a JSON object.")

    def reply(self, status: HTTPStatus, body: bytes, media: str = "application/json") -> None:
        self.send_response(status)
        headers = {"Content-Type": media, "Content-Length": str(len(body)), **self.extra_headers}
        if status != HTTPStatus.OK:  # the body may be unread
            headers["Connection"] = "close"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def version_string(self) -> str:
        return "Echo"

    def log_message(self, format: str, *args: Any) -> None:
        _log.debug(format, *args)
