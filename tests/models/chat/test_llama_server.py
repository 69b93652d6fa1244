"""Echo with a real llama-server. `.ci/run` installs one."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from lumen_common import never
from lumen_mind.reply.verse import write_lines
from lumen_models.catalogue import locate
from lumen_models.chat import Draw, Message, Server, ServerChat, ServerError

KEY = "sesame-4417"
ASKING = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]


@pytest.fixture(scope="module")
def url():
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 2048"
    command = [program, "--model", locate("smollm2-135m", "chat")[0], *options.split()]
    command += ["--alias", "big", "--api-key", KEY, "--log-disable"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            address = f"http://127.0.0.1:{port}"
            for _ in range(1200):
                try:
                    ServerChat(Server(f"{address}/v1", "", KEY)).try_out()
                    break
                except ServerError:
                    assert process.poll() is None
                    time.sleep(0.1)
            yield address
        finally:
            process.kill()


@pytest.fixture
def model(url):
    model = ServerChat(Server(f"{url}/v1", "", KEY), patience_s=120)
    yield model
    model.close()


def test_it_streams(model):
    pieces = list(model.reply(ASKING, max_tokens=12))
    assert len(pieces) > 2
    assert "Paris" in "".join(pieces)
    assert model.name.startswith("big at http://127.0.0.1")


@pytest.mark.parametrize("opening", ["The capital of France is", "Here it is:\n\n"])
def test_it_goes_on_from_an_opening(model, opening):
    reply = "".join(model.reply(ASKING, max_tokens=12, opening=opening))
    assert "Paris" in reply
    assert opening.strip() not in reply


def test_it_keeps_to_a_grammar(model):
    reply = "".join(model.reply(ASKING, max_tokens=9, grammar="root ::= [0-9]{3}"))
    assert reply.isdigit()
    assert len(reply) == 3


def test_it_writes_verse_which_takes_a_grammar_after_an_opening(model):
    asking = [ASKING[0], Message("user", "Write a poem about a lighthouse.")]
    lines = "".join(write_lines(model, asking, 2, ["gulls"], "en", Draw(1), never)).splitlines()
    assert len(lines) == 2
    assert "gulls" in " ".join(lines).lower()


def test_set_up_and_a_turn(url, run, home, monkeypatch, files_holding):
    wrong = run("lumen", "models", "server", url, "--key", stdin="guess\n")
    assert "refused the key" in wrong.stderr
    assert not (home / "settings.toml").exists()
    done = run("lumen", "models", "server", url, "--key", stdin=f"{KEY}\n")
    assert f"all that it recalls for a reply is sent to {url}" in done.stdout
    with (home / "settings.toml").open("a") as settings:
        settings.write('timeout_seconds = 120\n[chat]\nmodel = "smollm2-135m"\n')
    monkeypatch.delenv("LUMEN_MODEL")
    lines = "".join(json.dumps({"text": text}) + "\n" for text in (ASKING[1].text, "/model"))
    chat = run("lumen", "chat", "--jsonl", stdin=lines)
    said = [json.loads(line) for line in chat.stdout.splitlines()]
    answer, name = (line["reply"] for line in said if "reply" in line)
    assert "Paris" in answer
    assert f"big at {url}" in name
    assert "is sent to" in chat.stderr
    assert files_holding(KEY) == ["model-server-key"]
    assert (home / "model-server-key").stat().st_mode & 0o777 == 0o600
    assert "No server" in run("lumen", "models", "server", "--off").stdout
    assert files_holding(KEY) == []
