"""Home Assistant's conversation API. Its token is a file of its own in the home."""

import json
import os
import re
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path

from lumen_common import Cancelled, Language, never, say
from lumen_common.errors import NetworkError
from lumen_common.settings import HomeAssistantSettings
from lumen_common.text import is_chinese, printable, shortened

TOKEN_FILE = "home-assistant-token"
PATIENCE_S = 10.0
_MAX_BYTES, _MOST_SAID = 200_000, 500


class HouseError(NetworkError):
    """Home Assistant can't be used. `cause` is a key in `says/house.toml`."""

    def __init__(self, cause: str, status: int = 0) -> None:
        self._cause, self._status = cause, status
        super().__init__(self.said_in("en"))

    def said_in(self, language: Language) -> str:
        return say(language, f"house.{self._cause}", status=self._status)


@dataclass(frozen=True)
class Outcome:
    speech: str  # may be empty
    failed: bool


class HomeAssistant:
    def __init__(self, settings: HomeAssistantSettings, token: str) -> None:
        self._url, self._token = settings.url.rstrip("/"), token.strip()
        if not re.fullmatch("[!-~]+", self._token):
            raise HouseError("bad_token")

    def check(self) -> None:
        """Raises unless the address and the token are good. Changes nothing there."""
        match self._fetch("/api/", None, never):
            case {"message": str()}:
                return
        raise HouseError("garbled")

    def process(self, text: str, cancelled: Cancelled = never) -> Outcome:
        """Naming no agent picks the built-in one, so the words can't come back to Echo."""
        body = {"text": text, "language": "zh-CN" if is_chinese(text) else "en"}
        match self._fetch("/api/conversation/process", body, cancelled):
            case {
                "response": {"response_type": str(kind), "speech": {"plain": {"speech": str(s)}}}
            }:
                words = printable(s.encode(errors="replace").decode())
                return Outcome(shortened(words, _MOST_SAID), kind == "error")
            case {"response": {"response_type": str(kind)}}:
                return Outcome("", kind == "error")
        raise HouseError("garbled")

    def _fetch(self, path: str, body: object, cancelled: Cancelled) -> object:
        """On a thread, as a socket's timeout bounds neither a name look-up nor a trickle."""
        result: Future[object] = Future()
        deadline = time.monotonic() + PATIENCE_S

        def work() -> None:
            try:
                result.set_result(self._request(path, body))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=work, name="home assistant", daemon=True).start()
        while not wait([result], 0.05).done:
            if cancelled() or time.monotonic() > deadline:
                raise HouseError("slow")
        return result.result()

    def _request(self, path: str, body: object) -> object:
        import requests

        content = bytearray()
        try:
            with requests.Session() as session:
                session.trust_env = False  # no proxy may see the token
                got = session.request(
                    "POST" if body else "GET",
                    self._url + path,
                    json=body,
                    headers={"Authorization": f"Bearer {self._token}"},
                    timeout=(PATIENCE_S / 2, PATIENCE_S),
                    verify=os.environ.get("REQUESTS_CA_BUNDLE") or True,
                    allow_redirects=False,
                    stream=True,
                )
                with got:
                    if got.status_code != 200:
                        refused = got.status_code == 401
                        raise HouseError("bad_token" if refused else "status", got.status_code)
                    for chunk in got.iter_content(1 << 14):
                        content += chunk
                        if len(content) > _MAX_BYTES:
                            raise HouseError("garbled")
        except requests.exceptions.SSLError:
            raise HouseError("certificate") from None
        except requests.ReadTimeout:
            raise HouseError("slow") from None
        except OSError:
            raise HouseError("away") from None
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise HouseError("garbled") from None


def open_home_assistant(home: Path) -> HomeAssistant | None:
    """None until it is set up."""
    settings, path = HomeAssistantSettings.load(home), home / TOKEN_FILE
    if not settings.url:
        return None
    stored = path.read_text("utf-8", "replace") if path.exists() else ""
    return HomeAssistant(settings, os.environ.get("LUMEN_HOME_ASSISTANT_TOKEN") or stored)
