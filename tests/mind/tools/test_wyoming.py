"""Echo over Wyoming, with the library's own client."""

import asyncio
import json
import queue
import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info

from lumen_common.settings import save_setting
from lumen_device.commands.main import lumen
from lumen_device.mocks.bench import running_on
from lumen_device.mocks.board import MockBoard
from lumen_device.serving import serving, wyoming
from lumen_memory.store import Store, put_record
from lumen_mind.dialogue import Failure, Reply
from lumen_mind.run import Mind, Runner
from lumen_mind.tools.mail import Mailbox

MODEL = "smollm2-135m"
MAIL = "<mail.send>mail {who|jo@example.org} that {text|I am late}"
AT_THE_DESK = "asked at the desk"


def command(*words):
    return CliRunner().invoke(lumen, ["tools", "wyoming", *map(str, words)])


def exchange(port, event):
    """None if Echo hangs up."""

    async def talk():
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(event.event())
            return await asyncio.wait_for(client.read_event(), 300)

    with suppress(ConnectionResetError, BrokenPipeError):
        return asyncio.run(talk())
    return None


def hangs_up(connection):
    with suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


@pytest.fixture
def port(home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    monkeypatch.setattr(wyoming, "REPLYING_S", 300)
    save_setting(home, "chat", "threads", 1)
    assert command("setup", "--host", "127.0.0.1", "--port", free).exit_code == 0
    return free


@pytest.fixture
def echo(home, port, label):
    """Gives two ways to say a labelled line: at the desk, and by the link."""
    endings = queue.Queue()
    runner = Runner(
        lambda: Mind(home, MODEL), lambda e: isinstance(e, Reply | Failure) and endings.put(e)
    )

    def at_desk(line):
        runner.say(label(line))
        return endings.get(timeout=300).text

    def by_link(line):
        answer = exchange(port, Transcript(label(line)))
        assert answer.type == "handled" and endings.empty(), answer
        return answer.data["text"]

    runner.start()
    with closing(runner), serving(home, runner, pytest.fail):
        yield at_desk, by_link


def test_nothing_listens_until_it_is_set_up(home, monkeypatch):
    monkeypatch.setattr(wyoming, "WyomingServer", pytest.fail)
    for host in ("0.0.0.0", "192.168.1.0/24", "anyone", ""):
        assert command("setup", "--host", host).exit_code == 1
    with serving(home, None, pytest.fail):
        pass


def test_only_the_named_host_is_answered_and_only_until_it_is_turned_off(home, port):
    with serving(home, None, pytest.fail):
        assert Info.from_event(exchange(port, Describe())).handle[0].installed
        troubles = []
        with serving(home, None, troubles.append):
            assert f"port {port}" in troubles[0]
        command("off")
        assert exchange(port, Describe()) is None
    command("setup", "--host", "127.0.0.2", "--port", port)
    with serving(home, None, pytest.fail):
        assert exchange(port, Describe()) is None


@pytest.mark.parametrize(
    "sent",
    [
        b"not json\n",
        b"[]\n",
        b"x" * 70_000,
        b'{"type": "transcript", "data_length": 1000000000000}\n',
        b'{"type": "audio-chunk", "payload_length": 1000000000000}\n',
        b'{"type": "transcript", "data_length": 20}\n{"te',
        b"",
    ],
    ids=range(7),
)
def test_what_is_malformed_large_or_slow_is_dropped(home, port, monkeypatch, sent):
    with serving(home, None, pytest.fail):
        with monkeypatch.context() as patch, socket.create_connection(("127.0.0.1", port)) as link:
            patch.setattr(wyoming, "READING_S", 0.2)
            link.sendall(sent)
            assert hangs_up(link)
        assert "too long" in exchange(port, Transcript("a" * 1001)).data["text"]


def test_a_busy_echo_says_so(home, port, monkeypatch):
    monkeypatch.setattr(wyoming, "REPLYING_S", 0.05)
    with serving(home, Runner(pytest.fail, pytest.fail), pytest.fail):
        assert exchange(port, Transcript("hello")).type == "not-handled"


def test_the_link_shares_the_memory_but_forgets_nothing(echo, port, files_holding):
    at_desk, by_link = echo
    by_link("<note.add>note that {text|the key is under the gnome}")
    assert "gnome" in at_desk("<note.read>read my notes")
    forget = "<forget>forget about {what|the gnome}"
    for line in (forget, "<forget.all>forget everything", "<note.delete>delete my notes",
                 "<undo>undo that", "/undo", " /private", "/facts"):  # fmt: skip
        assert AT_THE_DESK in by_link(line)
    assert not files_holding("forget about")
    assert at_desk(forget).endswith("?")
    by_link("<yes>yes")
    assert "gnome" in by_link("<note.read>read my notes")
    assert exchange(port, Transcript(" ")).type == "not-handled"

    at_desk("<record.off>off the record")
    assert "off the record at the desk" in by_link("<record.on>back on the record")
    at_desk("<record.on>back on the record")
    by_link("<record.off>off the record")
    assert by_link("<record.on>back on the record") == "Back on the record."
    by_link("<record.off>off the record")
    at_desk("<note.read>read my notes")
    assert "off the record at the desk" in by_link("<record.on>back on the record")


def test_the_link_sends_no_mail(echo, home, label, monkeypatch):
    (at_desk, by_link), sent = echo, []
    monkeypatch.setattr(Mailbox, "send", lambda _, to, *rest: sent.append(to))
    save_setting(home, "mail", "address", "me@example.org")
    assert AT_THE_DESK in by_link(MAIL)
    with Store(home) as store:
        put_record(store, "skill", {"name": "late again", "steps": [label(MAIL)], "advice": ""})
    assert AT_THE_DESK in by_link("<chat>late again")
    assert "jo@example.org" in at_desk(MAIL)
    by_link("<yes>yes")
    assert not sent
    at_desk(MAIL)
    at_desk("<yes>yes")
    assert sent == ["jo@example.org"]


def test_the_companion_serves_it(home, port, label):
    for name in ("microphone", "speaker"):
        save_setting(home, "voice", name, "unplugged")
    with running_on(MockBoard(), home, MODEL) as companion:
        while not companion.console.ready:
            assert not companion._stopping.wait(0.05) and not companion._failure
        answer = exchange(port, Transcript(label("<calculate>{sum|12 times 12}")))
        assert "144" in answer.data["text"]


@pytest.mark.parametrize("options", [["--jsonl"], []])
def test_lumen_chat_serves_it(port, options):
    words = [Path(sys.executable).with_name("lumen"), "chat", *options]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as chat:
        chat.stdin.write(f"{json.dumps({'text': '/help'}) if options else '/help'}\n")
        chat.stdin.flush()
        assert any("/why" in line for line in chat.stdout)
        assert AT_THE_DESK in exchange(port, Transcript("/facts")).data["text"]
        chat.communicate()
    assert chat.returncode == 0
