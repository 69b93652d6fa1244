"""The laptop's line to a device: TLS to one pinned certificate."""

import http.client
import json
import socket
import ssl
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

from lumen_common.settings import DEFAULT_PORT
from lumen_host.link.discovery import url_of
from lumen_host.link.keys import fingerprint
from lumen_memory.merge import MAX_BATCH_BYTES, PROTOCOL, Message, SyncError, UnreachableError

CONNECT_PATIENCE_S = 5
# After forgetting, a Pi rewrites its whole memory file before it answers.
ANSWER_PATIENCE_S = 900


def split_address(address: str) -> tuple[str, int]:
    """From a URL, or a bare host with or without a port."""
    with suppress(ValueError):
        parts = urlsplit(address.strip() if "//" in address else f"https://{address.strip()}")
        if parts.scheme == "https" and parts.hostname and " " not in parts.hostname:
            parts.hostname.encode("idna")
            return parts.hostname, parts.port or DEFAULT_PORT
    raise SyncError(
        f"{address!r} is not an address of Echo. Write it as https://echo.local:{DEFAULT_PORT}."
    )


def _notice_silence(line: socket.socket) -> None:
    """A device that is unplugged says nothing, and must be told apart from one that is busy."""
    line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    seconds = {"TCP_KEEPIDLE": 10, "TCP_KEEPALIVE": 10, "TCP_KEEPINTVL": 5}
    for name, value in (seconds | {"TCP_USER_TIMEOUT": 60_000}).items():
        with suppress(AttributeError, OSError):  # each system has only some of them
            line.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class Connection:
    """Without `pinned`, it takes any certificate: only pairing may do that."""

    def __init__(self, address: str, pinned: str | None = None, token: str = "") -> None:
        host, port = split_address(address)
        self.url = url_of(host, port)
        self._headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the pin decides
        self._http = http.client.HTTPSConnection(
            host, port, timeout=CONNECT_PATIENCE_S, context=context
        )
        self._http.auto_open = False  # a silent reconnection would not check the pin
        try:
            self._http.connect()
        except OSError as error:
            self._http.close()
            raise UnreachableError(
                f"Echo does not answer at {self.url} ({error.strerror or error}). Check that it is "
                "running, on this network, with sync turned on (`lumen serve`)."
            ) from None
        assert isinstance(self._http.sock, ssl.SSLSocket)
        self._http.sock.settimeout(ANSWER_PATIENCE_S)
        _notice_silence(self._http.sock)
        self.certificate = fingerprint(self._http.sock.getpeercert(binary_form=True) or b"")
        if pinned is not None and pinned != self.certificate:
            self._http.close()
            raise UnreachableError(
                f"What answers at {self.url} is not the Echo that was paired, so nothing was "
                "sent. If Echo was set up anew, run `lumen-host pair`."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def call(self, request: str, message: Message) -> Message:
        body = json.dumps(message, ensure_ascii=False).encode()
        if len(body) > MAX_BATCH_BYTES:
            raise SyncError(f"One change is over the limit of {MAX_BATCH_BYTES // 2**20} MB.")
        try:
            self._http.request("POST", f"/sync/{PROTOCOL}/{request}", body, self._headers)
            response = self._http.getresponse()
            if response.length is None or response.length > MAX_BATCH_BYTES:
                raise SyncError(f"The answer from {self.url} has no length, or is too long.")
            content = response.read()
        except (OSError, http.client.HTTPException):
            raise UnreachableError(
                f"The connection to {self.url} broke. Nothing is lost: sync again to go on."
            ) from None
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(content), dict):
                if response.status == http.client.OK:
                    return reply
                raise SyncError("".join(filter(str.isprintable, str(reply.get("error"))[:500])))
        raise SyncError(f"What answers at {self.url} is not Echo. Check the address.")
