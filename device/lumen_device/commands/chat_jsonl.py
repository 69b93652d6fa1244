"""`lumen chat --jsonl`: one JSON object a line, each way."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from lumen_device.serving import serving
from lumen_host.commands import print_json
from lumen_memory.store import MAX_TURN_CHARACTERS
from lumen_mind.dialogue import Announcement, Event, Failure, Ready, Reply, Token
from lumen_mind.run import Mind, Runner
from lumen_models.catalogue import tell_stderr

_MAX_LINE_BYTES = 12 * MAX_TURN_CHARACTERS + 100  # an escaped emoji takes twelve
_USAGE = 'Send {"text": "…"}, with "aside": true if you like, or {"draft": "…"}.'


def converse(home: Path, model: str) -> None:
    over, failures = threading.Event(), []

    def show(event: Event) -> None:
        match event:
            case Ready():
                print_json({"ready": True})
            case Token(text):
                print_json({"token": text})
            case Reply(text, recalled, did=did):
                print_json({"reply": text, "did": did, "recalled": recalled})
            case Announcement(kind, text):
                print_json({"event": kind, "text": text})
            case Failure(message, fatal=False):
                print_json({"error": message})
            case Failure(message):
                failures.append(message)
                over.set()

    def listen() -> None:
        for line in _lines():
            _hand_over(runner, line)
        over.set()

    runner = Runner(lambda: Mind(home, model), show)
    with serving(home, runner, tell_stderr):
        runner.start()
        threading.Thread(target=listen, daemon=True).start()
        try:
            over.wait()
        except KeyboardInterrupt:
            runner.interrupt()
    runner.close()
    if failures:
        sys.exit(f"Error: {failures[0]}")


def _lines() -> Iterator[bytes | None]:
    """None stands for a line that is too long to hold."""
    # Not sys.stdin: a thread that waits on it blocks the interpreter's exit.
    stream = os.fdopen(os.dup(0), "rb")
    while line := stream.readline(_MAX_LINE_BYTES):
        too_long = len(line) == _MAX_LINE_BYTES
        yield None if too_long else line
        while too_long and line and not line.endswith(b"\n"):
            line = stream.readline(_MAX_LINE_BYTES)


def _hand_over(runner: Runner, line: bytes | None) -> None:
    if line is None:
        runner.refuse(f"That line is too long: a message holds {MAX_TURN_CHARACTERS:,} characters.")
        return
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        runner.refuse(f"That line is not JSON in UTF-8. {_USAGE}")
        return
    match message:
        case {"text": str(text)} if isinstance(aside := message.get("aside", False), bool):
            runner.say(text, aside=aside)
        case {"draft": str(draft)}:
            runner.draft(draft)
        case _:
            runner.refuse(_USAGE)
