"""Pairing and sync over real TLS, on loopback."""

import http.client
import json
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import zeroconf
from click.testing import CliRunner

from lumen_common.errors import EchoError
from lumen_common.settings import save_setting
from lumen_device.serving import start_if_enabled
from lumen_host.commands.main import lumen_host
from lumen_host.link import SyncServer, connection, devices, discovery, keys, pairing
from lumen_host.link.connection import Connection, split_address
from lumen_memory.merge import MAX_BATCH_BYTES, PROTOCOL, SyncError

LOOPBACK = "127.0.0.1"


@pytest.fixture
def server(device):
    with closing(SyncServer(device.home, LOOPBACK, 0)) as started:
        yield started


@pytest.fixture
def paired(server, laptop):
    return devices.pair(laptop.home, [server.url], server.offer_code())


def other_than(code):
    return f"{(int(code) + 1) % 10**6:06}"


def test_a_code_works_once_however_it_is_typed(server, laptop, device):
    code = server.offer_code()
    paired = devices.pair(laptop.home, [f"{LOOPBACK}:{server.port}"], f" {code[:3]}-{code[3:]} ")
    device.say("你好")
    assert devices.sync_with(laptop, paired).summary() == "Received 1 turn."
    with pytest.raises(SyncError, match="has been used"):
        devices.pair(laptop.home, [server.url], code)


def test_wrong_tries_lock_the_code(server, laptop):
    with pytest.raises(SyncError, match="showing no code"):
        devices.pair(laptop.home, [server.url], "123456")
    code = server.offer_code()
    for _ in range(pairing.MAX_TRIES):
        with pytest.raises(SyncError, match="wrong"):
            devices.pair(laptop.home, [server.url], other_than(code))
    with pytest.raises(SyncError, match="locked"):
        devices.pair(laptop.home, [server.url], code)
    assert devices.pair(laptop.home, [server.url], server.offer_code()).token


def test_a_code_expires(server, laptop, monkeypatch):
    monkeypatch.setattr(pairing, "CODE_LIFETIME_S", -1)
    with pytest.raises(SyncError, match="expired"):
        devices.pair(laptop.home, [server.url], server.offer_code())


def test_the_right_code_fails_through_another_certificate(server):
    code = server.offer_code()
    with Connection(server.url) as line, pytest.raises(SyncError, match="wrong"):
        pairing.claim_code(line.call, keys.fingerprint(b"a go-between"), code, "laptop")
    assert keys.pairings(server.home, keys.Laptop) == []


def test_a_server_that_does_not_know_the_code_is_not_trusted():
    offer = pairing.Offer("certificate")

    def call(request, message):
        return offer.start(message) if request == "pair" else {"proof": message["proof"]}

    with pytest.raises(SyncError, match="does not know the code"):
        pairing.claim_code(call, "certificate", other_than(offer.code), "laptop")


def test_a_malformed_share_is_refused(server):
    server.offer_code()
    with Connection(server.url) as line, pytest.raises(SyncError, match="not valid"):
        line.call("pair", {"share": "QQ=="})


@pytest.mark.parametrize("request_name", ["hello", "pull", "push"])
def test_an_unpaired_client_gets_nothing(server, paired, request_name):
    with Connection(server.url, token="guess") as line, pytest.raises(SyncError, match="not know"):
        line.call(request_name, {"holding": []})


def test_a_revocation_holds_at_once(server, paired):
    with Connection(paired.url, paired.fingerprint, paired.token) as line:
        line.call("hello", {"holding": []})
        keys.revoke(server.home, keys.Laptop, keys.pairings(server.home, keys.Laptop)[0].id)
        with pytest.raises(SyncError, match="revoked"):
            line.call("pull", {})


def test_another_device_at_the_same_address_is_sent_nothing(device, laptop, new_copy):
    with closing(SyncServer(device.home, LOOPBACK, 0)) as first:
        paired = devices.pair(laptop.home, [first.url], first.offer_code())
    with closing(SyncServer(new_copy().home, LOOPBACK, first.port)) as second:
        with pytest.raises(SyncError, match="not the Echo that was paired"):
            devices.sync_with(laptop, paired)
        again = devices.pair(laptop.home, [second.url], second.offer_code())
    assert keys.pairings(laptop.home, keys.Device) == [again]


def test_keys_are_private_and_stay_out_of_the_memory(paired, laptop, device, files_holding):
    devices.sync_with(laptop, paired)
    assert files_holding(paired.token, laptop.home) == ["devices.json"]
    assert files_holding(paired.token, device.home) == []
    for path in (*laptop.home.glob("keys/*"), *device.home.glob("keys/*")):
        assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("version", "behind"), [(1, "laptop"), (PROTOCOL + 1, "device")])
def test_a_version_mismatch_names_the_end_to_update(paired, laptop, monkeypatch, version, behind):
    monkeypatch.setattr(connection, "PROTOCOL", version)
    with pytest.raises(SyncError, match=rf"version {version}\. Update Echo on the {behind}"):
        devices.sync_with(laptop, paired)


@pytest.mark.parametrize(("route", "size"), [("pair", 5000), ("push", MAX_BATCH_BYTES + 1)])
def test_an_oversized_request_is_refused_unread(server, paired, route, size):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(http.client.HTTPSConnection(LOOPBACK, server.port, context=context)) as line:
        headers = {"Content-Length": str(size), "Authorization": f"Bearer {paired.token}"}
        line.request("POST", f"/sync/{PROTOCOL}/{route}", headers=headers)
        assert line.getresponse().status == 413


def test_a_silent_connection_holds_up_nobody(server, paired, laptop):
    with socket.create_connection((LOOPBACK, server.port)):
        assert devices.sync_with(laptop, paired).summary() == "Up to date."


@pytest.mark.parametrize("address", ["", "http://echo", "echo:port", "https://[::1", "a b", "a..b"])
def test_a_bad_address_is_named(address):
    with pytest.raises(SyncError, match="not an address"):
        split_address(address)


def test_the_device_listens_only_once_sync_is_on(device, laptop):
    codes = []
    assert start_if_enabled(device.home, codes.append) is None
    for key, value in (("host", LOOPBACK), ("port", 0), ("enabled", True)):
        save_setting(device.home, "sync", key, value)
    with closing(start_if_enabled(device.home, codes.append)) as server:
        devices.pair(laptop.home, [server.url], codes.pop())
        with pytest.raises(EchoError, match="Can't listen"):
            SyncServer(device.home, LOOPBACK, server.port)
    start_if_enabled(device.home, codes.append).close()
    assert codes == []


def test_a_server_on_loopback_announces_nothing(device, monkeypatch):
    announced = []
    monkeypatch.setattr(discovery, "announce", lambda *details: announced.append(details))
    SyncServer(device.home, LOOPBACK, 0).close()
    assert announced == []


@pytest.fixture
def loopback_lan(monkeypatch):
    """The real zeroconf, with every socket bound to loopback and its multicast sent there."""

    def bound_to_loopback(interfaces, **options):
        assert interfaces == [LOOPBACK]
        return zeroconf.Zeroconf(interfaces, **options)

    def serve(home):
        monkeypatch.setattr(discovery, "Zeroconf", bound_to_loopback)
        server, announced = SyncServer(home, LOOPBACK, 0), len(announcements)
        while len(announcements) == announced and server._announcer.is_alive():
            time.sleep(0.02)
        monkeypatch.setattr(discovery, "Zeroconf", partial(bound_to_loopback, unicast=True))
        return closing(server)

    def announce_then_note(*details, real=discovery.announce):
        try:
            return real(*details)
        finally:
            announcements.append(details)

    announcements = []
    monkeypatch.setattr(discovery, "announce", announce_then_note)
    monkeypatch.setattr("zeroconf._utils.net.new_listen_socket", lambda *_: None)
    monkeypatch.setattr("zeroconf._core._MDNS_ADDR", LOOPBACK)
    for module in (discovery, devices):
        monkeypatch.setattr(module, "is_loopback", lambda host: False)
    return serve


def test_a_laptop_finds_a_device_and_finds_it_again_when_it_moves(
    loopback_lan, device, laptop, monkeypatch
):
    save_setting(laptop.home, "sync", "host", LOOPBACK)
    monkeypatch.setenv("LUMEN_HOME", str(laptop.home))
    with loopback_lan(device.home) as server:
        result = CliRunner().invoke(lumen_host, ["pair"], input=server.offer_code())
        assert "Paired with" in result.output
        assert CliRunner().invoke(lumen_host, ["pair", server.offer_code()]).exit_code == 0
    device.say("I moved")
    with loopback_lan(device.home) as moved:
        devices.sync_with(laptop, keys.pairings(laptop.home, keys.Device)[0])
    assert laptop.texts() == ["I moved"]
    assert keys.pairings(laptop.home, keys.Device)[0].url == moved.url


def test_the_commands_as_a_person_uses_them(device, laptop, run, monkeypatch):
    def start(copy, program, *arguments):
        monkeypatch.setenv("LUMEN_HOME", str(copy.home))
        command = [Path(sys.executable).with_name(program), *arguments]
        # A test run in the background would hand down its deafness to Ctrl-C.
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        finally:
            signal.signal(signal.SIGINT, earlier)

    device.say("First")
    server, watcher = start(device, "lumen", "serve", "--host", LOOPBACK, "--port", "0"), None
    try:
        offer = json.loads(server.stdout.readline())
        monkeypatch.setenv("LUMEN_HOME", str(laptop.home))
        assert "not paired" in run("lumen-host", "sync").stderr
        assert run("lumen-host", "pair", offer["url"], offer["code"]).returncode == 0
        watcher = start(laptop, "lumen-host", "sync", "--watch")
        assert "Received 1 turn." in watcher.stdout.readline()
        laptop.say("Second")
        assert "Sent 1 turn." in watcher.stdout.readline()
        watcher.send_signal(signal.SIGINT)
        server.terminate()
        assert (watcher.wait(60), server.wait(60)) == (0, 0)
    finally:
        for process in filter(None, (server, watcher)):
            process.kill()
            process.communicate()
    assert device.texts() == ["First", "Second"]
    failed = run("lumen-host", "sync")
    assert failed.returncode == 1 and "does not answer" in failed.stderr

    monkeypatch.setenv("LUMEN_HOME", str(device.home))
    with closing(start_if_enabled(device.home, print)) as inside:
        assert inside.url == offer["url"]
    (listed,) = json.loads(run("lumen", "pairings", "--json").stdout)
    assert "Revoked" in run("lumen", "pairings", "--revoke", listed["id"]).stdout
    assert keys.pairings(device.home, keys.Laptop) == []
    run("lumen", "serve", "--off")
    assert start_if_enabled(device.home, print) is None
