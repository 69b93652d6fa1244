"""The device's end of sync: HTTPS for paired laptops, and pairing for those that know the code."""

import hmac
import logging
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from zeroconf import Error as ZeroconfError

from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_host.link import discovery, keys
from lumen_host.link.http import JsonHandler, Listener, RefusedError
from lumen_host.link.pairing import Offer, no_offer
from lumen_memory.forget import scrub
from lumen_memory.merge import MAX_BATCH_BYTES, MAX_PAIRING_BYTES, PROTOCOL, Message, answer, field
from lumen_memory.store import Store

# A paired laptop may be long at its own work between two requests.
PAIRED_PATIENCE_S = 600
ADDRESS_CHECK_S = 15
_log = logging.getLogger(__name__)


class SyncServer(Listener):
    """Listens from the moment it is made. `on_code` is told each new pairing code."""

    def __init__(
        self, home: Path, host: str, port: int, on_code: Callable[[str], None] = lambda code: None
    ) -> None:
        self.home, self._on_code = home, on_code
        self._tls, self.certificate = keys.device_tls(home)
        self.offer: Offer | None = None
        super().__init__(host, port, _Handler)
        self._host = str(self.server_address[0])
        self._closing = threading.Event()
        self._announcer = threading.Thread(target=self._announce, daemon=True)
        self._announcer.start()
        self.start()

    @property
    def url(self) -> str:
        return discovery.url_of([*discovery.addresses_of(self._host), "127.0.0.1"][0], self.port)

    def offer_code(self) -> str:
        """A new pairing code, in place of any earlier one."""
        self.offer = offer = Offer(self.certificate)
        self._on_code(offer.code)
        return offer.code

    def close(self) -> None:
        self._closing.set()
        super().close()
        self._announcer.join()

    def get_request(self) -> tuple[Any, Any]:
        connection, address = super().get_request()
        # The handshake is left to the connection's own thread, where a slow one holds up no other.
        tls = self._tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False)
        return tls, address

    def _announce(self) -> None:
        """Wi-Fi often comes up after Echo does, and a USB cable at any time."""
        if discovery.is_loopback(self._host):
            return  # zeroconf would listen on every interface
        announced: list[str] = []
        announcement = None
        while True:
            if (addresses := discovery.addresses_of(self._host)) != announced:
                if announcement:
                    announcement.close()
                announced, announcement = addresses, None
                try:
                    identity = self.certificate[:8]
                    announcement = discovery.announce(self._host, addresses, self.port, identity)
                except (OSError, RuntimeError, ZeroconfError) as error:
                    _log.info("Laptops must be given the address, as announcing failed: %r", error)
            if self._closing.wait(ADDRESS_CHECK_S):
                break
        if announcement:
            announcement.close()


class _Handler(JsonHandler):
    server: SyncServer
    _store: Store | None = None

    def answer(self) -> Message:
        route = re.fullmatch(r"/sync/(\d{1,9})/(\w+)", self.path)
        if not route:
            raise RefusedError(HTTPStatus.NOT_FOUND, "This is Echo's sync. Use `lumen-host pair`.")
        version, request = int(route[1]), route[2]
        if version != PROTOCOL:
            behind = "laptop" if version < PROTOCOL else "device"
            raise RefusedError(
                HTTPStatus.UPGRADE_REQUIRED,
                f"The device speaks version {PROTOCOL} of the sync protocol, and the laptop "
                f"version {version}. Update Echo on the {behind}.",
            )
        if request in ("pair", "confirm"):
            return self._pair(request, self.read_json(MAX_PAIRING_BYTES))
        self._check_token()
        self.connection.settimeout(PAIRED_PATIENCE_S)
        message = self.read_json(MAX_BATCH_BYTES)
        self._store = self._store or Store(self.server.home)
        return answer(self._store, request, message)

    def finish(self) -> None:
        if self._store:
            # A laptop may have gone just after it said what to forget. If this fails, it stays due.
            with suppress(EchoError), self._store:
                scrub(self._store)
        super().finish()

    def _pair(self, request: str, message: Message) -> Message:
        home, offer = self.server.home, self.server.offer
        if not offer:
            raise no_offer()
        if request == "pair":
            return offer.start(message)
        name = keys.plain_name(field(message, "name", str))
        welcome, token = offer.confirm(message), secrets.token_urlsafe(32)
        now = Clock().now().isoformat(timespec="seconds")
        laptop = keys.Laptop(keys.fingerprint(token.encode()), name, now)
        keys.save_pairings(home, keys.Laptop, [*keys.pairings(home, keys.Laptop), laptop])
        return welcome | {"token": token, "name": discovery.machine_name()}

    def _check_token(self) -> None:
        """Reads the file each time, so that a revocation holds at once."""
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        shown = keys.fingerprint(token.encode(errors="replace"))
        paired = keys.pairings(self.server.home, keys.Laptop)
        if not any(hmac.compare_digest(shown, laptop.fingerprint) for laptop in paired):
            raise RefusedError(
                HTTPStatus.UNAUTHORIZED,
                "The device does not know this laptop, or has revoked it. Run `lumen-host pair`.",
            )
