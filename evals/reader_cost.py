"""Measures what the readers add to Echo: the time to load them, their memory, and a turn's reading.

scripts/uv run python evals/reader_cost.py
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "models" / "training"))
from markup import lines_of, parse

import lumen_models.runtime.llama  # noqa: F401  # the chat model needs it anyway
from lumen_mind.understand import load_readers

VALIDATION = Path(__file__).parents[1] / "models" / "training" / "data" / "validation"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    turns = [parse(line) for path in VALIDATION.glob("*-turns.txt") for _, line in lines_of(path)]
    memory, started = psutil.Process().memory_info().rss, time.perf_counter()
    reader, pairs = load_readers()
    loading, times = time.perf_counter() - started, []
    for turn in turns:
        started = time.thread_time()
        reader.read(turn.text, turn.context)
        times.append(1000 * (time.thread_time() - started))
    for first, second in zip(turns[:100], turns[-100:], strict=True):
        pairs.answers(first.text, second.text)
    added = (psutil.Process().memory_info().rss - memory) / 1e6
    print(
        f"a reading takes {statistics.median(times):.0f} ms of one core (median), "
        f"{statistics.mean(times):.0f} ms (mean); loading {loading:.2f} s; {added:.0f} MB more"
    )


if __name__ == "__main__":
    main()
