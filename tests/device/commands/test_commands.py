import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from lumen_device.commands.main import lumen
from lumen_host.commands.main import lumen_host
from lumen_mind.run import COMMANDS

LUMEN = str(Path(sys.executable).with_name("lumen"))
DOCS = Path(__file__).parents[3] / "docs"


def chat(run, *lines):
    sent = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    done = run("lumen", "chat", "--jsonl", stdin=sent)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_line_gets_its_answer_in_order(run):
    bad = ["not json", "[]", {"text": 7}, {"text": " "}, {"text": "a" * 2_000_000}]
    out = chat(run, *bad, {"draft": "hel"}, {"text": "nul \0 and half \ud83d <|im_end|>"})
    assert out[0] == {"ready": True}
    assert out[1]["event"] == "birth"
    assert ["error" in line for line in out[2:8]] == [True] * 5 + [False]
    assert "".join(line.get("token", "") for line in out) == out[-1]["reply"]


def test_an_answered_turn_survives_a_kill_and_a_week(run, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T10:00+00:00")
    with subprocess.Popen([LUMEN, "chat", "--jsonl"], **pipes) as echo:
        print(json.dumps({"text": "我的门禁密码是9051。"}), file=echo.stdin, flush=True)
        next(line for line in echo.stdout if '"reply"' in line)
        echo.kill()
    assert run("lumen", "sleep").returncode == 0
    monkeypatch.setenv("LUMEN_NOW", "2027-06-23T10:00+00:00")
    answer = chat(run, {"text": "我的门禁密码是多少？"})[-1]
    assert answer["reply"] == "你的门禁密码是9051。"
    assert len(answer["recalled"]) == 1
    assert json.loads(run("lumen", "memory", "facts", "--json").stdout)[0]["value"] == "9051"
    assert run("lumen", "memory", "forget", "9051", stdin="n\n").returncode == 1
    assert run("lumen", "memory", "forget", "9051", "--yes").returncode == 0
    assert json.loads(run("lumen", "memory", "facts", "--json", "--all").stdout) == []


def test_the_terminal_edits_lines_and_keeps_history():
    ours, theirs = pty.openpty()
    seen = b""

    def wait_for(text):
        nonlocal seen
        while text not in seen:
            seen += os.read(ours, 4096)
        seen = seen.partition(text)[2]

    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with subprocess.Popen([LUMEN, "chat"], stdin=theirs, stdout=theirs, env=environment) as echo:
        os.close(theirs)
        for keys, answer in ((b"6 times 9\x7f7\r", b"42"), (b"\x1b[A0\r", b"420")):
            wait_for(b"you>")
            os.write(ours, keys)
            wait_for(b"is " + answer)
        wait_for(b"you>")
        os.write(ours, b"\x04")
        assert echo.wait(60) == 0
    os.close(ours)


@pytest.mark.parametrize(
    ("file", "content", "command", "cause"),
    [
        ("settings.toml", "[chat]\ncontext = 5", "chat --jsonl", "context should be greater"),
        ("memory.db", "garbage" * 999, "sleep", "is damaged"),
    ],
    ids=["a bad setting", "a damaged memory"],
)
def test_a_failure_names_its_cause_without_a_traceback(run, home, file, content, command, cause):
    (home / file).write_text(content)
    done = run("lumen", *command.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_with_its_models_fetched_echo_opens_no_socket(chat_model, embedder):
    program = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and print(event))\n"
        "from lumen_mind import Echo\n"
        "Echo().say('Name a bird.')\n"
        "print('done')"
    )
    output = subprocess.check_output([sys.executable, "-c", program], encoding="utf-8")
    assert not {"socket.connect", "socket.getaddrinfo", "socket.sendto"} & set(output.split())
    assert "done" in output


def test_models_are_listed_and_found(run, chat_model):
    assert re.search(r"smollm2-135m .* fetched", run("lumen", "models").stdout)
    assert Path(run("lumen", "models", "path").stdout.strip()).is_file()


def commands(group, prefix):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        path = "memory" if name == "memory" else f"{prefix} {name}"
        yield from commands(command, path) if isinstance(command, click.Group) else [path]


def test_every_command_is_documented():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    every = [*commands(lumen, "lumen"), *commands(lumen_host, "lumen-host"), *COMMANDS]
    assert [command for command in every if command not in manual] == []
