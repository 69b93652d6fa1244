"""Times backups, forgetting, the check and recovery, on a copy of a memory.

python evals/large_memory.py --turns 50000 --rounds 0 --keep /tmp/large
python evals/backup_speed.py /tmp/large/50000
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import psutil

from lumen_common.settings import save_setting
from lumen_memory.backup import check_memory, recover
from lumen_memory.forget import erase, plan_for_text, rewrite
from lumen_memory.store import FILE_NAME, Store, append, backup_steps, list_backups

TURNS_AN_HOUR = 40


@contextmanager
def timed(name: str) -> Iterator[None]:
    written, start = psutil.Process().io_counters().write_chars, time.perf_counter()
    yield
    megabytes = (psutil.Process().io_counters().write_chars - written) / 1e6
    print(f"{name}: {time.perf_counter() - start:.2f} s, {megabytes:.1f} MB written", flush=True)


def back_up(store: Store, name: str) -> None:
    with timed(name):
        marks = [time.perf_counter(), *(time.perf_counter() for _ in backup_steps(store))]
    steps = [1000 * (later - earlier) for earlier, later in pairwise([*marks, time.perf_counter()])]
    print(f"  a step: median {statistics.median(steps):.0f} ms, longest {max(steps):.0f} ms")


def measure(home: Path) -> None:
    save_setting(home, "backups", "keep", 1)
    with Store(home) as store:
        store.defers_rewrite = True
        back_up(store, "The first backup")
        size = list_backups(home)[0].path.stat().st_size
        print(f"  {size / 1e6:.0f} MB, of a memory of {store.size() / 1e6:.0f} MB")
        for n in range(TURNS_AN_HOUR):
            append(store, "benchmark", None, "user", f"Locker {n} opens with word{n}x.")
        back_up(store, f"A backup after {TURNS_AN_HOUR} turns")
        with timed("Forgetting, up to the reply"):
            erase(store, plan_for_text(store, "word7x"))
        with timed("The rewrite after it"):
            rewrite(store)
    with timed("The check"):
        turns = check_memory(home)
    with (home / FILE_NAME).open("r+b") as file:
        file.write(bytes(4096))
    with timed("Recovery, with the first page lost"):
        saved = recover(home).salvaged["turn"]
    print(f"  {saved:,} turns saved from the file, of {turns:,}, one of them forgotten")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    source = parser.parse_args().home / FILE_NAME
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(source, folder)
        measure(Path(folder))


if __name__ == "__main__":
    main()
