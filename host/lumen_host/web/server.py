"""Serves the page on loopback, and the memory only to a page that holds this run's key."""

import hmac
import secrets
import tempfile
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from types import MappingProxyType
from urllib.parse import parse_qsl, urlsplit

from lumen_common.errors import explained
from lumen_host.link import JsonHandler, Listener, RefusedError
from lumen_host.web import finding, forgetting, history, lists, people, plans, syncing
from lumen_host.web.routes import Route
from lumen_memory.merge import Message
from lumen_memory.store import Store

MAX_REQUEST_BYTES = 2**20
MAX_UPLOAD_BYTES = 8 * 2**30
_PAGE = {file.name: file for file in files("lumen_host.web").joinpath("page").iterdir()}
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_ROUTES: dict[str, Route] = {
    f"/api/{name}": route
    for part in (finding, forgetting, history, lists, people, plans, syncing)
    for name, route in part.ROUTES.items()
}


class WebServer(Listener):
    def __init__(self, home: Path, port: int = 0) -> None:
        self.home, self.key = home, secrets.token_urlsafe(24)
        super().__init__("127.0.0.1", port, _Handler)
        # A fragment is never sent, so the key reaches no log and no other site.
        self.url = f"http://127.0.0.1:{self.port}/#key={self.key}"
        self.start()


class _Handler(JsonHandler):
    server: WebServer
    extra_headers = MappingProxyType(
        {
            # With trusted types required and none allowed, no text can be made into markup.
            "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
            "Cache-Control": "no-store",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
    )

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.removeprefix("/") or "index.html"
        media = _MEDIA.get(name.rpartition(".")[2])
        if not self._is_from_here():
            self.reply(HTTPStatus.FORBIDDEN, b"This page is for this machine only.", "text/plain")
        elif name in _PAGE and media:
            self.reply(HTTPStatus.OK, _PAGE[name].read_bytes(), f"{media}; charset=utf-8")
        else:
            self.reply(HTTPStatus.NOT_FOUND, b"There is no such page.", "text/plain")

    def answer(self) -> Message:
        shown = self.headers.get("Authorization", "").encode(errors="replace")
        if not (self._is_from_here() and hmac.compare_digest(shown, self.server.key.encode())):
            reason = "Open the address that `lumen-host web` printed: this page lacks its key."
            raise RefusedError(HTTPStatus.FORBIDDEN, reason)
        target = urlsplit(self.path)
        if target.path == "/api/import":
            return self._import(dict(parse_qsl(target.query)))
        if target.path not in _ROUTES:
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such request. Reload the page.")
        message = self.read_json(MAX_REQUEST_BYTES)
        with Store(self.server.home) as store:
            return _ROUTES[target.path](store, message)

    def _is_from_here(self) -> bool:
        """Another site's name could be pointed at loopback, and its pages can post here."""
        host = self.headers.get("Host", "")
        return (
            host.removesuffix(f":{self.server.port}") in ("127.0.0.1", "localhost")
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        )

    def _import(self, options: dict[str, str]) -> Message:
        left = self.body_length(MAX_UPLOAD_BYTES)
        with tempfile.TemporaryDirectory() as folder, Store(self.server.home) as store:
            path = Path(folder, "upload")
            with explained(path), path.open("wb") as file:
                while left and (piece := self.rfile.read(min(left, 2**20))):
                    left -= file.write(piece)
            if left:
                raise RefusedError(HTTPStatus.BAD_REQUEST, "Only part of the file arrived.")
            return history.take_file(store, path, options.get("name", "file"), "preview" in options)
