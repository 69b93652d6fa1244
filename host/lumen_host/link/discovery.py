"""Announces a device on the local network, and finds one. What is found is never trusted."""

import ipaddress
import queue
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import ifaddr
from zeroconf import InterfaceChoice, ServiceBrowser, ServiceInfo, Zeroconf

from lumen_common.settings import EVERY_ADDRESS
from lumen_host.link.keys import plain_name

SERVICE = "_lumen-echo._tcp.local."


class Found(NamedTuple):
    id: str  # the start of its certificate's fingerprint
    name: str
    urls: tuple[str, ...]


def url_of(host: str, port: int) -> str:
    return f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"


def machine_name() -> str:
    return plain_name(socket.gethostname().partition(".")[0])


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def addresses_of(host: str) -> list[str]:
    """Where others can reach a server that is bound to this address."""
    if not ipaddress.ip_address(host).is_unspecified:
        return [host]
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]


def _zeroconf(host: str) -> Zeroconf:
    return Zeroconf(InterfaceChoice.All if host in (EVERY_ADDRESS, "::") else [host])


def announce(host: str, addresses: list[str], port: int, identity: str) -> Zeroconf:
    """On the interface of `host` alone, until the result is closed."""
    service = ServiceInfo(
        SERVICE,
        f"Echo {identity}.{SERVICE}",
        port=port,
        properties={"id": identity, "name": machine_name()},
        server=f"echo-{identity}.local.",
        parsed_addresses=addresses,
    )
    zeroconf = _zeroconf(host)
    try:
        # The name is unique, so there is no need to probe for a clash.
        zeroconf.register_service(service, cooperating_responders=True)
    except BaseException:
        zeroconf.close()
        raise
    return zeroconf


def discover(host: str, seconds: float = 3.0) -> Iterator[Found]:
    """Devices as they answer, on the interface of `host`. None where multicast is not to be had."""
    names: queue.Queue[str] = queue.Queue()
    seen: set[str] = set()
    deadline = time.monotonic() + seconds
    with suppress(OSError, RuntimeError, ValueError, queue.Empty), _zeroconf(host) as zeroconf:
        browser = ServiceBrowser(zeroconf, SERVICE, [lambda name, **_: names.put(name)])
        try:
            while True:
                name = names.get(timeout=max(0.0, deadline - time.monotonic()))
                info = None if name in seen else zeroconf.get_service_info(SERVICE, name, 1000)
                if info and info.port and info.parsed_addresses():
                    seen.add(name)
                    told = info.decoded_properties
                    identity, label = (plain_name(told.get(key) or "") for key in ("id", "name"))
                    urls = tuple(url_of(ip, info.port) for ip in info.parsed_addresses())
                    yield Found(identity, label, urls)
        finally:
            browser.cancel()
