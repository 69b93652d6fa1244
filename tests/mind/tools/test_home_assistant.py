"""Passing requests on, to a stand-in for Home Assistant's conversation API."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from lumen_common.home import write_privately
from lumen_common.settings import save_setting
from lumen_device.commands.main import lumen
from lumen_mind.run import Mind
from lumen_mind.tools.house import client

TOKEN = "eyJ.a-long-lived.token"


def spoken(words, kind="action_done"):
    speech = {"plain": {"speech": words, "extra_data": None}} if words else {}
    return json.dumps({"response": {"response_type": kind, "speech": speech}}).encode()


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, b'{"message": "API running."}')

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append((self.path, body))
        self.server.awake.wait()
        self.reply(self.server.status, self.server.body)

    def reply(self, status, body):
        self.send_response(status if self.headers["Authorization"] == f"Bearer {TOKEN}" else 401)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.heard, server.status, server.body = [], 200, spoken("Turned off the light")
        server.url, server.awake = f"http://127.0.0.1:{server.server_port}", threading.Event()
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.awake.set()
        server.shutdown()


@pytest.fixture
def house(stand_in, home):
    save_setting(home, "home_assistant", "url", stand_in.url)
    write_privately(home / client.TOKEN_FILE, TOKEN)
    return stand_in


def test_it_is_off_until_one_command_sets_it_up(desk, stand_in, home, files_holding):
    refusal = desk.handle("<home>lights off")
    assert refusal.did == "cannot" and "lumen tools home-assistant setup" in refusal.say
    setup = ["tools", "home-assistant", "setup", "--url", stand_in.url]
    for wrong in ("wrong\n", "\n", "令牌\n"):
        assert "valid token" in str(CliRunner().invoke(lumen, setup, input=wrong).exception)
    assert CliRunner().invoke(lumen, setup, input=f"{TOKEN}\n").exit_code == 0
    answer = desk.handle("<home>lights off")
    assert (answer.did, answer.say) == ("home", "Turned off the light.")
    assert files_holding(TOKEN) == [client.TOKEN_FILE]
    assert (home / client.TOKEN_FILE).stat().st_mode & 0o077 == 0
    CliRunner().invoke(lumen, ["tools", "home-assistant", "off"])
    assert desk.handle("<home>lights off").did == "cannot"
    assert len(stand_in.heard) == 1 and not files_holding(TOKEN)


@pytest.mark.parametrize(
    ("line", "text", "language"),
    [
        ("<chat>my head hurts, <home>and then dim the lamp", "dim the lamp", "en"),
        ("<home>android box off, <chat>thanks", "android box off", "en"),
        ("<timer>计时{time|12分钟}，<home>顺便打开台灯", "打开台灯", "zh-CN"),
    ],
)
def test_only_the_parts_own_words_leave(desk, house, line, text, language):
    desk.handle(line)
    assert house.heard == [("/api/conversation/process", {"text": text, "language": language})]


def test_nothing_private_leaves(house, home, label):
    with closing(Mind(home, "smollm2-135m")) as mind:

        def say(line, aside=False):
            return [*mind.respond(label(line), aside)][-1]

        say("<home>lamp off", aside=True)
        say("<secret>don't tell anyone, <home>play the lullabies")
        say("<private>don't keep this, <home>play the lullabies")
        if not mind.privacy.off_record:
            say("<record.off>off the record")
        assert "haven't passed" in say("<home>lamp off").text
        assert not house.heard
        say("<record.on>back on the record")
        assert say("<home>lamp off").did == "home" and len(house.heard) == 1


def test_an_unsure_reading_leaves_only_after_a_yes(desk, house):
    assert desk.say("<home>it's dark", confidence=0.5).startswith("Shall I pass")
    assert not house.heard
    assert desk.say("<yes>yes") == "Turned off the light."
    assert house.heard[0][1]["text"] == "it's dark"


@pytest.mark.parametrize(
    ("status", "body", "said", "failed"),
    [
        (200, spoken("No such lamp", "error"), "No such lamp", True),
        (200, spoken(""), "has taken that", False),
        (200, spoken("{status} \x1b[2J\ud800" + " on" * 999), "{status} \ufffd[2J?", False),
        (200, b"<html>", "not an answer", True),
        (200, b'{"response": []}', "not an answer", True),
        (200, spoken("on" * 200_000), "not an answer", True),
        (401, b"", "valid token", True),
        (307, b"", "error 307", True),
        (500, b"", "error 500", True),
    ],
    ids=range(9),
)
def test_whatever_comes_back_is_said_plainly(desk, house, status, body, said, failed):
    house.status, house.body = status, body
    answer = desk.handle("<home>lamp on")
    assert said in answer.say and len(answer.say) <= 500 and answer.calls[0].failed == failed
    assert len(house.heard) == 1


def test_a_server_that_is_slow_or_away(desk, house, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(client, "PATIENCE_S", 0.3)
        house.awake.clear()
        assert "don't know whether" in desk.say("<home>lamp on")
    house.awake.set()
    house.shutdown()
    house.server_close()
    assert desk.say("<home>开灯") == "我连不上 Home Assistant。"
