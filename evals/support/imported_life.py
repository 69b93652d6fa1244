"""Drives the `lumen` command from outside, on a memory into which one life was imported."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from support.recall_data import Life

LUMEN = Path(sys.executable).with_name("lumen")


class Chat:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def send(self, **message: object) -> None:
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def wait_for(self, *keys: str) -> dict[str, Any]:
        """The next line that has one of the keys."""
        for line in map(json.loads, self._process.stdout or ()):
            if "error" in line:
                raise SystemExit(line["error"])
            if any(key in line for key in keys):
                return dict(line)
        raise SystemExit("Echo stopped.")


class ImportedLife:
    """On the day after the life's last turn."""

    def __init__(self, life: Life, folder: Path, model: str) -> None:
        now = datetime.fromisoformat(life.turns[-1]["at"]) + timedelta(days=1)
        own = {"LUMEN_HOME": str(folder / "home"), "LUMEN_NOW": now.isoformat()}
        self._env = os.environ | own | {"LUMEN_MODEL": model}
        transcript = folder / "transcript.jsonl"
        transcript.write_text("".join(f"{json.dumps(turn)}\n" for turn in life.turns))
        self.run("memory", "import", str(transcript))

    def run(self, *arguments: str, lines: str = "") -> str:
        command = [str(LUMEN), *arguments]
        return subprocess.check_output(command, env=self._env, input=lines, encoding="utf-8")

    @contextmanager
    def chat(self) -> Iterator[Chat]:
        command, pipe = [str(LUMEN), "chat", "--jsonl"], subprocess.PIPE
        with subprocess.Popen(
            command, env=self._env, stdin=pipe, stdout=pipe, encoding="utf-8"
        ) as process:
            chat = Chat(process)
            chat.wait_for("ready")
            yield chat
            process.communicate()


@contextmanager
def imported(life: Life, model: str) -> Iterator[ImportedLife]:
    with tempfile.TemporaryDirectory() as folder:
        yield ImportedLife(life, Path(folder), model)
