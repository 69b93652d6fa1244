"""Runs both directions against a real Home Assistant on loopback, and prints what each side said.

    scripts/uv run python evals/home_assistant/run.py /tmp/ha/bin/python

docs/home-assistant.md says how to make that Python.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import requests

LUMEN = Path(sys.executable).with_name("lumen")
Program = Any  # a Popen with text pipes
PIPES: dict[str, Any] = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "text": True,
    "bufsize": 1,
}
AT_THE_DESK = [
    "turn on the desk lamp",
    "set a timer for ten minutes and turn off the desk lamp",
    "打开台灯",
    "what's the weather like",
]
BY_A_SATELLITE = [
    "My sister is called Marta.",
    "What is my sister called?",
    "What's my sister's name?",
    "turn on the desk lamp",
    "Forget my sister's name.",
    "Email jo@example.org that I am late",
    "/facts",
]


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


def next_with(chat: Program, *keys: str) -> Any:
    return next(line for line in map(json.loads, chat.stdout) if line.keys() & keys)


def converse(house: Program, port: str) -> None:
    url, token, link = f"http://127.0.0.1:{port}", house.stdout.readline().strip(), free_port()
    api = requests.Session()
    api.trust_env, api.headers["Authorization"] = False, f"Bearer {token}"

    def lamps() -> list[str]:
        states = api.get(f"{url}/api/states").json()
        return [each["state"] for each in states if each["entity_id"].startswith("input_boolean")]

    for setup in (
        ["home-assistant", "setup", "--url", url],
        ["wyoming", "setup", "--host", "127.0.0.1", "--port", link],
    ):
        subprocess.run([LUMEN, "tools", *setup], input=token, text=True, check=True)
    with subprocess.Popen([LUMEN, "chat", "--jsonl"], **PIPES) as chat:
        next_with(chat, "ready")
        for text in AT_THE_DESK:
            print(json.dumps({"text": text}), file=chat.stdin)
            print(f"desk> {text}\n  {next_with(chat, 'reply', 'error')}  lamps: {lamps()}")
        print(link, file=house.stdin)
        print("Adding Echo to Home Assistant", house.stdout.readline().strip())
        for text in BY_A_SATELLITE:
            asked = {"text": text, "language": "en", "agent_id": "conversation.echo"}
            got = api.post(f"{url}/api/conversation/process", json=asked).json()["response"]
            speech = got["speech"]["plain"]["speech"]
            print(f"satellite> {text}\n  {got['response_type']}: {speech}  lamps: {lamps()}")
        chat.communicate()


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as config, tempfile.TemporaryDirectory() as home:
        os.environ["LUMEN_HOME"], port = home, free_port()
        script = Path(__file__).with_name("house.py")
        with subprocess.Popen([python, "-I", script, config, port], **PIPES) as house:
            converse(house, port)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the Python that Home Assistant is installed for")
    main(parser.parse_args().python)
