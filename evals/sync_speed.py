"""Times sync on loopback through the real commands, and reports each end's peak memory.

A later sync is timed at two sizes of memory, to show that it costs only what changed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from support.synthetic_life import add_turns, in_a_hurry

from lumen_memory.store import Store

LIMIT_S, LIMIT_MB = 60, 300
CHANGED_TURNS, LATER_SYNCS = 20, 4


def start(home: Path, program: str, *arguments: str) -> subprocess.Popen[bytes]:
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    environment = os.environ | {"LUMEN_HOME": str(home)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for its end."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args!r} failed.")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def timed(home: Path, *arguments: str) -> tuple[float, float]:
    began = time.perf_counter()
    with start(home, "lumen-host", *arguments) as process:
        megabytes = peak_megabytes(process)
    return time.perf_counter() - began, megabytes


@contextmanager
def paired(device: Path, laptop: Path, peaks: list[float]) -> Iterator[None]:
    with start(device, "lumen", "serve", "--host", "127.0.0.1", "--port", "0") as server:
        try:
            assert server.stdout
            offer = json.loads(server.stdout.readline())
            timed(laptop, "pair", offer["url"], offer["code"])
            yield
        finally:
            server.terminate()
            peaks.append(peak_megabytes(server))
    (laptop / "keys" / "devices.json").unlink()


def count_turns(home: Path) -> int:
    with Store(home) as store:
        return int(store.value("select count(*) from entries"))


def build(home: Path, turns: int) -> None:
    with in_a_hurry(home) as store:
        add_turns(store, 0, turns)


def later_syncs(device: Path, laptop: Path) -> list[float]:
    """The last brings facts as well, so that the laptop writes its profile.md anew."""
    waits = []
    for round_ in range(LATER_SYNCS):
        first = count_turns(device)
        with Store(device) as store:
            add_turns(store, first, CHANGED_TURNS, with_facts=round_ == LATER_SYNCS - 1)
        waits.append(timed(laptop, "sync")[0])
    return waits


def measure(folder: Path, turns: int) -> bool:
    device, laptop, new_device = (folder / name for name in ("device", "laptop", "new"))
    # Apart, since a command's peak memory would start from this program's.
    with ProcessPoolExecutor(1) as builder:
        builder.submit(build, device, turns).result()
    served: list[float] = []
    with paired(device, laptop, served):
        first, pulling = timed(laptop, "sync")
        later = later_syncs(device, laptop)
    with paired(new_device, laptop, served):
        restore, pushing = timed(laptop, "sync")
    counts = {count_turns(home) for home in (device, laptop, new_device)}
    if counts != {turns + LATER_SYNCS * CHANGED_TURNS}:
        sys.exit("The copies differ.")
    print(f"{turns:,} turns, with their facts (synthetic words)")
    print(f"  first sync: {first:.1f} s; laptop {pulling:.0f} MB, device {served[0]:.0f} MB")
    print(
        f"  {CHANGED_TURNS} more turns, with start-up: {statistics.median(later[:-1]):.2f} s; "
        f"with two facts, {later[-1]:.2f} s"
    )
    print(
        f"  restoring a device: {restore:.1f} s; laptop {pushing:.0f} MB, device {served[1]:.0f} MB"
    )
    return max(first, restore) < LIMIT_S and max(pulling, pushing, *served) < LIMIT_MB


def measure_embedding(folder: Path, passages: int) -> None:
    """What follows a sync, and what it costs to carry the result in place of redoing it."""
    from lumen_memory.search import update_index
    from lumen_mind.startup import load_embedder

    with Store(folder / "laptop") as store:
        began = time.perf_counter()
        update_index(store, None)
        print(f"  indexing the words: {time.perf_counter() - began:.1f} s")
        embedder = load_embedder(store.home)
        began = time.perf_counter()
        update_index(store, embedder, limit=passages)
        made = store.value("select count(*) from passage_vectors")
        print(f"  embedding {made:,} passages: {time.perf_counter() - began:.1f} s")
    with paired(folder / "new", folder / "laptop", []):
        print(f"  syncing those embeddings: {timed(folder / 'laptop', 'sync')[0]:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--embed", type=int, default=0, help="also embed this many passages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder, "small"), options.turns // 100)
        holds = measure(Path(folder, "large"), options.turns)
        if options.embed:
            measure_embedding(Path(folder, "large"), options.embed)
    print(f"Under {LIMIT_S} s and {LIMIT_MB} MB: {'yes' if holds else 'no'}")
    sys.exit(not holds)


if __name__ == "__main__":
    main()
