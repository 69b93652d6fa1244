"""Calendars that the user subscribed to, fetched in the background."""

import logging
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

from lumen_common.errors import EchoError, NetworkError
from lumen_common.settings import CalendarSettings
from lumen_common.text import digest
from lumen_memory.calendars import MAX_CHARACTERS, replace_calendar
from lumen_memory.store import Store

_REFRESH_S, _RETRY_S, _PATIENCE_S = 6 * 3600, 900, 30
# Outlook refuses a feed to a client that does not look like a browser.
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 Chrome/130.0 Safari/537.36 Echo"
}


def subscriptions(home: Path) -> list[str]:
    return CalendarSettings.load(home).subscriptions


def calendar_name(url: str) -> str:
    """A feed's address is often its password, so the synced events hold only a digest of it."""
    return f"{urlsplit(url).hostname} {digest(url, 8)}"


def refresh(store: Store, url: str) -> tuple[int, list[str]]:
    import requests

    name, content, deadline = calendar_name(url), bytearray(), time.monotonic() + 4 * _PATIENCE_S
    address = url.replace("webcal", "https", url.startswith("webcal"))
    try:
        with requests.get(address, headers=_HEADERS, timeout=_PATIENCE_S, stream=True) as got:
            if not got.ok:
                raise NetworkError(f"The calendar at {name} answered {got.status_code}.")
            for chunk in got.iter_content(1 << 14):
                content += chunk
                if len(content) > MAX_CHARACTERS or time.monotonic() > deadline:
                    raise NetworkError(f"The calendar at {name} is too large or too slow.")
    except requests.RequestException as error:
        cause = type(error).__name__
        raise NetworkError(f"Can't fetch the calendar at {name} ({cause}). Check it.") from None
    return replace_calendar(store, name, content.decode("utf-8-sig", "replace"))


class Refresher:
    """Makes no request unless there is a subscription."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._stop = threading.Event()
        if subscriptions(home):
            threading.Thread(target=self._run, name="calendars", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        while not self._stop.wait(_REFRESH_S if self._refresh_all() else _RETRY_S):
            pass

    def _refresh_all(self) -> bool:
        try:
            with Store(self._home) as store:
                return all([self._refresh(store, url) for url in subscriptions(self._home)])  # noqa: C419
        except EchoError:
            return False

    @staticmethod
    def _refresh(store: Store, url: str) -> bool:
        try:
            refresh(store, url)
        except EchoError as error:
            logging.getLogger(__name__).info("%s", error)  # the events from before still serve
            return False
        return True
