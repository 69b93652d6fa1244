"""Scores the turn reader on labelled turns, and prints the ones that it misreads.

scripts/uv run python evals/reading.py models/training/data/validation/*-turns.txt
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "models" / "training"))
from markup import Turn, lines_of, parse

from lumen_mind.understand import Reading, load_readers

# Which of these a part is changes little of what Echo does.
_TALK = ("chat", "world", "advice", "explain")


def verdicts(labelled: Turn, reading: Reading) -> Iterator[tuple[str, bool]]:
    """Each measure, once for each act, slot and fact, and whether the reading has it right."""
    wanted = {part.acts[0] for part in labelled.parts}.difference(_TALK)
    yield "turns with the right acts", wanted == {p.act for p in reading.parts}.difference(_TALK)
    slots = [(s, span) for part in reading.parts for s in part.slots for span in part.slots[s]]
    told = [t for part in reading.parts for t in part.tellings if t.confidence > 0.28]
    for span in labelled.spans:
        kind, middle = span.kinds[0], (span.start + span.end) / 2
        if not kind.startswith("="):
            yield "slots found", any(s == kind and f.start <= middle <= f.end for s, f in slots)
            continue
        found = next((t for t in told if t.value.start <= middle <= t.value.end), None)
        yield "facts found", found is not None
        if found:
            yield "with the attribute", found.attribute == kind[1:]
            yield "with the state", found.state == span.states[0]
            yield "with the owner", (found.owner.start if found.owner else -1) == span.owner
    for telling in told:
        true = any(
            s.start < telling.value.end and telling.value.start < s.end for s in labelled.spans
        )
        yield "facts that were told", true


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    reader = load_readers()[0]
    tried, right = Counter[str](), Counter[str]()
    for _, line in (each for path in parser.parse_args().files for each in lines_of(path)):
        labelled = parse(line)
        reading = reader.read(labelled.text, labelled.context)
        found = list(verdicts(labelled, reading))
        tried.update(measure for measure, _ in found)
        right.update(measure for measure, holds in found if holds)
        if faults := {measure for measure, holds in found if not holds}:
            print(f"{line}\n    not {', '.join(sorted(faults))}: {' '.join(str(reading).split())}")
    print("; ".join(f"{measure} {right[measure] / n:.3f} of {n}" for measure, n in tried.items()))


if __name__ == "__main__":
    main()
