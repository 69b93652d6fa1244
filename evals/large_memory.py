"""Times Echo on a large SYNTHETIC memory: start-up, recall, whole turns and forgetting.

    python evals/large_memory.py --turns 1000 50000 500000

The words are made up, with a natural spread of frequencies, and so are the stored vectors. All that
is timed is real: the index, the Markdown files, the embedding of queries and the chat model.
Backups are off. The file is in the system's cache, but for the one row that says otherwise.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from support.synthetic_index import SyntheticEmbedder, index_in_bulk
from support.synthetic_life import Language, add_cards, add_turns, in_a_hurry, turn_id

from lumen_common.settings import save_setting
from lumen_common.text import terms
from lumen_memory.forget import erase, plan_for_facts
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import Embedder, Searcher
from lumen_memory.store import FILE_NAME, Store, edit_fact
from lumen_mind.dialogue import Token
from lumen_mind.run import Mind
from lumen_mind.startup import load_embedder

LEAST_TURNS = 100
QUERIES_A_ROUND = 40
TIMES = ["", "", "", "", " last week", " yesterday", " last month", " last year"]
AT_ONCE = "a question straight after two remarks, with no idle time to review them"
# What is said in each round, with made-up words for the braces.
MESSAGES = [
    ("a turn that tells a fact", "Remember that my {0} is in the {1} {2}."),
    ("a turn that tells a fact", "Remember that I like {1} {3}."),
    (AT_ONCE, "Where is my {0}?"),
    ("a question about a fact", "Where do I keep my {0}?"),
    ("a question about a fact", "What is my neighbour called?"),
    ("a question about a fact", "Do I like {3}?"),
    ("talk, to the model's first token", "Explain how {2} works with {3}."),
]


class Stopwatch:
    def __init__(self) -> None:
        self._waits: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._waits[name].append(1000 * (time.perf_counter() - began))

    def report(self) -> None:
        for name, waits in self._waits.items():
            median, high, most = np.percentile(waits, [50, 95, 100])
            spread = f", 95th percentile {high:,.0f}, most {most:,.0f}, of {len(waits)}"
            print(f"  {name}: {median:,.0f} ms{spread if len(waits) > 1 else ''}")


def synthetic_twin(real: Embedder) -> SyntheticEmbedder:
    """Under the real one's name, so that Echo takes the stored vectors for its own."""
    return SyntheticEmbedder(real.name, len(real.embed(["width"])[0]))


def build(home: Path, turns: int, _: argparse.Namespace) -> None:
    with in_a_hurry(home) as store:
        if store.value("select 1 from entries"):
            return
        add_turns(store, 0, turns)
        add_cards(store)
        index_in_bulk(store, synthetic_twin(load_embedder(home)))
        refresh_mirror(store)


def queries(store: Store, turns: int, count: int) -> Iterator[tuple[str, str | None]]:
    """Each with the turn that it quotes, unless it names a time, which may rule that turn out."""
    language = Language(2)
    for index in range(count):
        ref = turn_id(int(language.random.integers(turns // 6)) * 6 + 2)  # a statement
        said = terms(store.value("select text from entries where id = ?", [ref]))
        when = TIMES[index % len(TIMES)]
        words = " ".join(said[:4] + language.words(1 + index % 3))
        yield f"What did I {words}{when}?", None if when else ref


def time_recall(store: Store, turns: int, count: int, real: Embedder, timed: Stopwatch) -> str:
    """Only a synthetic query is near its turn, and only a real one costs what users meet."""
    asked, found = list(queries(store, turns, count)), []
    alone, whole = Searcher(store, synthetic_twin(real)), Searcher(store, real)
    for searcher in (alone, whole):
        with timed("the first search, which reads the sign bits"):
            searcher.search("anything")
    for query, ref in asked:
        with timed("recall, the search alone"):
            hits = alone.search(query, limit=12)
        found += [ref in [hit.ref for hit in hits]] if ref else []
    for query, _ in asked[::3]:
        with timed("recall, with the query's embedding"):
            whole.search(query, limit=12)
    return f"the turn that a query quotes was found {sum(found)} times in {len(found)}"


def cache_file(home: Path, *, cached: bool) -> None:
    """Before the store is opened, since closing the file would drop its locks."""
    with (home / FILE_NAME).open("rb") as file:
        while cached and file.read(2**24):
            pass
        if not cached and hasattr(os, "posix_fadvise"):
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def time_cold_recall(home: Path, turns: int, options: argparse.Namespace) -> None:
    embedder, timed = synthetic_twin(load_embedder(home)), Stopwatch()
    cache_file(home, cached=False)
    with Store(home) as store:
        searcher = Searcher(store, embedder)
        searcher.search("anything")
        for query, _ in queries(store, turns, options.rounds * QUERIES_A_ROUND):
            with timed("recall, the search alone, from a cold disk"):
                searcher.search(query, limit=12)
    timed.report()


def time_start_up(home: Path, model: str) -> float:
    began = time.perf_counter()
    with closing(Mind(home, model)) as mind:
        mind.wake()
        return time.perf_counter() - began


def time_turns(mind: Mind, rounds: int, timed: Stopwatch) -> None:
    language = Language(mind.store.value("select max(rowid) from entries"))  # new on each run
    for _ in range(rounds):
        words = language.words(4)
        for name, message in MESSAGES:
            time_turn(mind, message.format(*words), name, timed)
            busy = not message.startswith("Remember")
            while busy:
                with timed("a step of idle work"):
                    mind.due()
                    busy = mind.idle(lambda: False)


def time_turn(mind: Mind, text: str, name: str, timed: Stopwatch) -> None:
    begun = False
    events = mind.respond(text, cancelled=lambda: begun)
    with timed(name):
        begun = any(isinstance(event, Token) for event in events)
    list(events)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(home: Path, turns: int, options: argparse.Namespace) -> None:
    save_setting(home, "backups", "keep", 0)  # the first one would fill all the idle time
    cache_file(home, cached=True)
    timed = Stopwatch()
    with closing(Mind(home, options.model)) as mind:
        mind.wake()
        store = mind.store
        found = time_recall(store, turns, options.rounds * QUERIES_A_ROUND, mind.embedder, timed)
        time_turns(mind, options.rounds, timed)
        in_use = peak_megabytes()
        secret = edit_fact(store, "locker", "code", "Wrenfield 90417")
        with timed("forgetting one fact"):
            erase(store, plan_for_facts(store, [secret]))
        mind.conversation.end()  # or the next run would start by reading it
        facts, cards = (store.value(f"select count(*) from {name}") for name in ("facts", "cards"))
    print(
        f"{turns:,} turns, {facts:,} facts, {cards:,} cards (synthetic words and vectors), "
        f"in a file of {store.path.stat().st_size / 1e6:.0f} MB"
    )
    timed.report()
    print(f"  peak memory: {in_use:.0f} MB, and {peak_megabytes():.0f} MB with forgetting")
    print(f"  {found}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--turns", type=int, nargs="+", default=[1000, 50_000, 500_000])
    parser.add_argument("--rounds", type=int, default=5, help="of talk; 0 only builds")
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--keep", type=Path, help="a folder to keep the memories in, for next time")
    options = parser.parse_args()
    if min(options.turns) < LEAST_TURNS:
        parser.error(f"--turns must be {LEAST_TURNS} or more")
    # Each step has a fresh process, so that nothing is warm but the system's cache of the disk.
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, fresh:
        homes = {turns: (options.keep or Path(scratch)) / str(turns) for turns in options.turns}
        for turns, home in homes.items():
            for step in [build, measure, time_cold_recall] if options.rounds > 0 else [build]:
                fresh.submit(step, home, turns, options).result()
        # The sizes take turns, since the machine's own speed drifts.
        starts: defaultdict[int, list[float]] = defaultdict(list)
        for turns in options.turns * (2 * options.rounds - 1):
            starts[turns].append(fresh.submit(time_start_up, homes[turns], options.model).result())
    for turns, waits in starts.items():
        print(f"start-up at {turns:,} turns: {np.median(waits):.2f} s, the median of {len(waits)}")


if __name__ == "__main__":
    main()
