"""Times the import, export and undo of a long transcript, and an idle look at the editable files.

Usage: python evals/import_speed.py [--turns 100000]
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.store import Store, update_next_card
from lumen_memory.transfer import import_file, undo_import
from lumen_memory.transfer.exporter import archive, transcript

TURNS_A_DAY = 28  # so that 100,000 turns span ten years
IDLE_LOOKS = 200


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what:36}{time.perf_counter() - start:8.2f} s", flush=True)


def write_transcript(path: Path, turns: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=6)) for _ in range(5000)]
    start = datetime(2016, 1, 1, 9, tzinfo=UTC)
    with path.open("w", encoding="utf-8") as file:
        for number in range(turns):
            day, minute = divmod(number, TURNS_A_DAY)
            turn = {
                "role": "assistant" if number % 2 else "user",
                "text": " ".join(chance.choices(words, k=14)) + ".",
                "at": (start + timedelta(days=day, minutes=minute)).isoformat(),
            }
            print(json.dumps(turn), file=file)


def measure(folder: Path, store: Store, turns: int) -> None:
    path, backup = folder / "transcript.jsonl", folder / "archive.jsonl"
    write_transcript(path, turns)
    with timed(f"import {turns:,} turns"):
        report = import_file(store, path)
    assert report.batch and report.added["turn"] == turns
    with timed("index their words"):
        update_index(store, None)
    with timed("import them again"):
        assert import_file(store, path).known == turns
    with timed("export the transcript"):
        assert sum(1 for _ in transcript(store)) == turns
    with store.transaction():
        while update_next_card(store):
            pass
    refresh_mirror(store)
    with timed(f"{IDLE_LOOKS} idle looks at the files"):
        for _ in range(IDLE_LOOKS):
            refresh_mirror(store)
    with timed("export the archive"), backup.open("w", encoding="utf-8") as file:
        file.writelines(archive(store))
    with timed("restore it"), Store(Path(tempfile.mkdtemp(dir=folder))) as newborn:
        assert import_file(newborn, backup).added["log entry"] == turns
    with timed("undo the import"):
        undo_import(store, report.batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        measure(Path(folder), store, turns)


if __name__ == "__main__":
    main()
