"""Servers that fail, or that speak another dialect than llama-server's."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lumen_common.settings import ServerSettings
from lumen_device.commands import model_server
from lumen_mind.startup import load_consolidation_model, locate_chat_model, server_at
from lumen_models import ModelError
from lumen_models.chat import FallbackChat, Message, Server, ServerChat

KEY = "sesame-4417"
ASKING = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]
YES_OR_NO = 'root ::= "yes" | "no"'
DONE = b"data: [DONE]\n\n"


def events(*texts, field="content"):
    chunks = ({"choices": [{"delta": {field: text}}]} for text in texts)
    return b"".join(f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks)


def sending(content, status=200, kind="text/event-stream", **headers):
    def answer(handler, body=None):
        handler.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(content)

    return answer


def saying(*texts):
    return sending(events(*texts) + DONE)


def hanging(handler, body):
    with suppress(OSError):
        handler.rfile.read(1)
    handler.server.hung_up.set()


def dawdling(handler, body):
    sending(b"")(handler)
    while True:
        handler.wfile.write(events(""))
        time.sleep(0.02)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        sending(json.dumps({"data": self.server.models}).encode(), kind="application/json")(self)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body["messages"][-1]["content"] == "Say OK.":
            self.server.on_trial(self, body)
            return
        self.server.paths.append(self.path)
        self.server.bodies.append(body)
        with suppress(OSError):
            self.server.answer(self, body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.bodies, server.answer = [], [], saying("From ", "afar.")
        server.models, server.on_trial = [{"id": "big"}], saying("OK.")
        server.url, server.hung_up = f"http://127.0.0.1:{server.server_port}", threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def told():
    return []


@pytest.fixture
def connect(server, chat_model, told):
    opened = []

    def connect(url=server.url, patience_s=30):
        opened.append(ServerChat(Server(f"{url}/v1", "", KEY), patience_s=patience_s))
        return FallbackChat(opened[-1], chat_model, told.append)

    yield connect
    for model in opened:
        model.close()


def ask(model, **options):
    return "".join(model.reply(ASKING, **{"max_tokens": 8} | options))


FAILURES = {
    "said nothing": hanging,
    "nothing for 0.2 s": dawdling,
    "HTTP 500 (bad key …)": sending(json.dumps({"error": f"bad key {KEY}"}).encode(), 500),
    "refused the key": sending(KEY.encode(), 401),
    "redirects": sending(b"", 307, Location="/elsewhere"),
    "sent no reply": sending(b"<html>It works!</html>", kind="text/html"),
    "OpenAI-compatible": sending(b"data: {\xff\n\n"),
    "no text": sending(events(7) + DONE),
    "failed (out of memory)": sending(b'data: {"error": {"message": "out of memory"}}\n\n'),
    "only thinks": sending(events("Hmm", field="reasoning") + DONE),
    "thinking can be": saying("<think>", "Hmm"),
    "broke off": lambda handler, body: None,
}


@pytest.mark.parametrize("cause", FAILURES)
def test_the_local_model_answers_and_the_cause_is_said_once(cause, server, connect, told):
    server.answer = FAILURES[cause]
    model = connect(patience_s=0.2 if server.answer in (hanging, dawdling) else 30)
    assert "Paris" in ask(model)
    assert ask(model, max_tokens=1)
    (notice,) = told
    assert cause in notice
    assert KEY not in notice
    assert model.name == "smollm2-135m"
    assert "/elsewhere" not in server.paths
    assert sum(ASKING[1].text in str(body) for body in server.bodies) == 1


def test_a_server_that_is_off_is_noticed_at_the_start(connect, told):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        model = connect(f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert "can't be reached" in told[0]
    assert "Paris" in ask(model)
    assert len(told) == 1


def test_the_local_model_finishes_a_broken_reply(server, connect):
    server.answer = sending(events("That ", "would be"))
    assert ask(connect()).startswith("That would be Paris")


def test_the_server_is_tried_again_between_turns(server, connect, told, monkeypatch):
    monkeypatch.setattr("lumen_models.chat.server_chat.FIRST_RETRY_S", 0.01)
    model, server.answer = connect(), sending(b"", 503)
    ask(model, max_tokens=1)
    server.answer = saying("Back.")
    for _ in range(3000):
        if model.name.startswith("big"):
            break
        time.sleep(0.01)
    assert ask(model) == "Back."
    assert told[1:] == ["The server is back."]


def test_cancelling_hangs_up_and_is_no_failure(server, connect, told):
    model, server.answer = connect(), hanging
    assert ask(model, cancelled=lambda: bool(server.bodies)) == ""
    assert server.hung_up.wait(30)
    assert told == []


def test_drafts_are_not_sent_and_no_proxy_is_used(server, connect, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    model = connect()
    assert model.read(ASKING)
    assert server.bodies == []
    assert ask(model) == "From afar."
    assert server.paths == ["/v1/models", "/v1/chat/completions"]  # a proxy is sent whole URLs


@pytest.mark.parametrize(
    ("pieces", "opening", "shown"),
    [
        (["<th", "ink>\nHmm.</thi", "nk>", "\n\n", "Yes", "."], "", "Yes."),
        (["<", "3 you"], "", "<3 you"),
        (["It ", "is", " blue"], "It is", " blue"),
        (["Sky:", " blue"], "Sky:\n", " blue"),
        (["Sky:", "\n", "blue"], "Sky:\n", "blue"),
        ([" blue"], "It is", " blue"),
        (["It", "aly"], "It is", "Italy"),
        (["a\x1b\0b\ud800"], "", "ab"),
        (["x" * 9999] * 9, "", "x" * 256),
    ],
)
def test_only_the_reply_itself_is_shown(server, connect, pieces, opening, shown):
    server.answer = saying(*pieces)
    assert ask(connect(), opening=opening) == shown


def as_ollama_lists(*names):
    """Newest first, each with the time when it was pulled."""
    return [{"id": name, "created": 1_800_000_000 - age} for age, name in enumerate(names)]


def test_a_thought_with_no_opening_tag_never_becomes_the_reply(server, connect, told):
    def as_qwen3_4b(handler, body):
        tokens = ["Okay, ", *["hmm, "] * 200, "</th", "ink>", "\n\n", "OK."]
        saying(*tokens[: body["max_tokens"]])(handler)

    server.answer = server.on_trial = as_qwen3_4b
    assert "Paris" in ask(connect())
    assert "only thinks" in told[0]
    assert server.bodies == []


def test_a_thought_that_is_empty_or_tagged_is_no_fault(server, connect):
    for server.on_trial in (saying("\n</think>OK"), saying("<think>Hmm</think>OK")):
        assert ask(connect()) == "From afar."


def test_neither_a_new_pull_nor_a_cloud_model_becomes_the_default(server, connect, told):
    unfit = ("gpt-oss:120b-cloud", "glm-4.6:cloud", "nomic-embed-text:latest")
    server.models = as_ollama_lists("newer:8b", "wise:8b", *unfit)
    ask(connect())
    assert server.bodies.pop()["model"] == "wise:8b"
    server.models = as_ollama_lists(*unfit[:2])
    assert "Paris" in ask(connect())
    assert "only cloud models" in told[0]
    assert server.bodies == []


def test_setting_up_keeps_the_chosen_model_and_names_a_cloud(server, home, capsys):
    server.models = as_ollama_lists("glm-4.6:cloud", "newer:8b", "wise:8b")
    model_server.set_up(home, server.url, "replies", has_key=False)
    assert ServerSettings.load(home).url == f"{server.url}#wise:8b"
    model_server.set_up(home, f"{server.url}#glm-4.6:cloud", "replies", has_key=False)
    model_server.show(home)
    assert "from there to Ollama's cloud" in capsys.readouterr().out


@pytest.mark.parametrize(("host", "advised"), [("desk.invalid", True), ("localhost", False)])
def test_an_ollama_that_listens_only_at_home_is_explained(monkeypatch, host, advised):
    def refuse(connection):
        raise ConnectionRefusedError(111, "Connection refused")

    monkeypatch.setattr("http.client.HTTPConnection.connect", refuse)
    with pytest.raises(ModelError, match="can't be reached") as failure:
        ServerChat(Server.at(f"http://{host}:11434")).try_out()
    assert ("OLLAMA_HOST" in str(failure.value)) == advised


def test_a_server_that_does_not_stream(server, connect):
    whole = {"choices": [{"message": {"content": "All at once."}}]}
    server.answer = sending(json.dumps(whole).encode(), kind="application/json")
    assert ask(connect()) == "All at once."


def test_thinking_is_switched_off_in_the_words_that_the_server_takes(server, connect):
    def strict(handler, body):
        (sending(b"", 400) if "reasoning_effort" in body else saying("Fine."))(handler)

    model, server.answer = connect(), strict
    assert [ask(model), ask(model)] == ["Fine.", "Fine."]
    assert ["reasoning_effort" in body for body in server.bodies] == [True, False, False]
    assert server.bodies[-1]["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_grammar_holds_even_if_the_server_ignores_it(server, connect, told):
    model, server.answer = connect(), saying("**No**, not at all.")
    assert ask(model, grammar=YES_OR_NO) == "no"
    assert ask(model, grammar="root ::= [0-9]{3}").isdigit()
    server.answer = saying("Nobody knows.")
    assert ask(model, grammar='root ::= "no" | "何"') in ("no", "何")
    assert told == []


def test_a_server_for_consolidation_alone(server, home, told):
    settings = home / "settings.toml"
    settings.write_text(f'[model_server]\nurl = "{server.url}#wise:8b"\n')
    assert load_consolidation_model(home, told.append) is None
    settings.write_text(settings.read_text() + 'use = "consolidation"\n')
    model, server.answer = load_consolidation_model(home, told.append), saying("Yes")
    assert f"is sent to {server.url}" in told[0]
    assert ask(model, grammar=YES_OR_NO) == "yes"
    assert server.bodies[-1]["model"] == "wise:8b"
    for server.answer, cause in (saying("Nobody knows."), "none of"), (sending(b"", 503), "503"):
        with pytest.raises(ModelError, match=cause):
            ask(model, grammar=YES_OR_NO)
    model.close()


def test_the_stored_key_is_for_its_own_server(home, monkeypatch):
    monkeypatch.delenv("LUMEN_SERVER_KEY", raising=False)
    (home / "settings.toml").write_text('[model_server]\nurl = "http://desk.invalid:8080"\n')
    (home / "model-server-key").write_text(f"{KEY}\n")
    own = server_at(home, "http://DESK.invalid:8080/v1/chat/completions#other")
    assert (own.key, own.model, own.is_exposed) == (KEY, "other", True)
    assert KEY not in repr(own)
    assert server_at(home, "http://desk.invalid:8081").key == ""


@pytest.mark.parametrize(
    "address",
    ["ftp://a", "http://", "http://a:b", "http://[", f"http://me:{KEY}@a", f"http://a?key={KEY}"],
)
def test_a_bad_address_is_refused_and_not_repeated(home, address):
    with pytest.raises(ModelError, match="address") as refusal:
        locate_chat_model(home, address)
    assert KEY not in str(refusal.value)
