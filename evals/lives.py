"""Tells Echo a life, asks about it and changes half of it, with no chat model. Fits the weights.

python evals lives models/training/data/validation/*-lives.txt --fit
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "models" / "training"))
from remarks import Block, Remark, blocks_in

from lumen_common.clock import Clock
from lumen_common.text import units
from lumen_memory.store import Entry, Fact, current_facts
from lumen_mind.dialogue import Answer
from lumen_mind.faculties import Faculties
from lumen_mind.idle import consolidate
from lumen_mind.learn import ENDING_WEIGHTS, Reviewer
from lumen_mind.recall import EVIDENCE_WEIGHTS, Lookup, Query

_BLOCKS_A_LIFE, _LONGEST_ANSWER, _SLACK = 8, 200, 3  # blocks, characters, words
_TRUST_IN_PRESENT_WEIGHTS = 1.5
Example = tuple[Mapping[str, float], bool]


class Life:
    def __init__(self, echo: Faculties, blocks: Sequence[Block]) -> None:
        self._echo, self._blocks = echo, blocks
        self._now = datetime(2027, 6, 16, 10).astimezone()
        self.changes = [(b.keeping if n % 2 else b.ending)[0].text for n, b in enumerate(blocks)]

    def verdicts(self) -> Iterator[tuple[str, bool, str]]:
        """Each measure, whether it holds this once, and of what."""
        blocks = self._blocks
        self._day([line for block in blocks for line in (block.told.text, *block.idle)])
        facts = current_facts(self._echo.store)
        asked = [pair for block in blocks for pair in block.answered]
        untold = [question for block in blocks for question in block.unanswered]
        answers = self._day([question for question, _ in asked] + untold)
        self._day(self.changes)
        later = current_facts(self._echo.store)
        for (question, words), answer in zip(asked, answers, strict=False):
            right = words.lower() in answer.say.lower() and len(answer.say) <= _LONGEST_ANSWER
            yield "answered", right and answer.did != "memory.unsure", f"{question} | {answer.say}"
        for question, answer in zip(untold, answers[len(asked) :], strict=True):
            declines = answer.did in ("memory.unknown", "memory.unsure")
            yield "declined", declines, f"{question} | {answer.say}"
        for n, block in enumerate(blocks):
            told = block.told
            for at, mark in enumerate(told.marks):
                words = told.text[mark.start : mark.end]
                sizes = [_size(fact.value) for fact in _holders(facts, told, at)]
                yield (
                    "kept",
                    min(sizes, default=99) <= _size(words) + _SLACK,
                    f"{words} | {told.text}",
                )
            junk = [fact for fact in facts for idle in block.idle if fact.quote.strip() in idle]
            yield "no junk", not junk, " ".join(block.idle)
            if _holders(facts, told):
                stands, what = bool(_holders(later, told)), f"{told.text} | {self.changes[n]}"
                yield ("left standing", stands, what) if n % 2 else ("ended", not stands, what)

    def answers(self, question: str, entry: Entry) -> bool:
        told = (block for block in self._blocks if block.told.text == entry.text)
        return any(question in asked for block in told for asked, _ in block.answered)

    def ends(self, fact: Fact, entry: Entry) -> bool | None:
        """None where the data does not say."""
        if entry.text not in self.changes:
            return None
        n = self.changes.index(entry.text)
        told = self._blocks[n].told
        if fact.quote.strip() not in told.text:
            return False
        return n % 2 == 0 if _holders([fact], told) else None

    def _day(self, lines: Sequence[str]) -> list[Answer]:
        self._echo.store.clock = Clock(self._now)
        answers = [self._say(line) for line in lines]
        self._echo.conversation.end()
        consolidate(self._echo.store, self._echo.embedder, self._echo.learner)
        self._echo.start_afresh()
        self._now += timedelta(days=20)
        return answers

    def _say(self, line: str) -> Answer:
        echo = self._echo
        echo.catching_up.before_a_turn()
        turn = echo.read(line)
        if private := echo.privacy.handle(turn, echo.session):
            return Answer(private.did, private.say)
        entry = echo.conversation.log("user", line)
        echo.learner.learn(entry, turn.reading)
        answer = echo.actor.act(replace(turn, entry=entry), echo.session)
        echo.conversation.log("assistant", answer.say or "Mm.")
        echo.session.follow(answer, answer.say)
        return answer


def _size(text: str) -> int:
    return sum(1 if unit.isascii() else len(unit) for unit in units(text))


def _holders(facts: Sequence[Fact], told: Remark, mark: int = 0) -> list[Fact]:
    words = told.text[told.marks[mark].start : told.marks[mark].end].lower()
    theirs = (fact for fact in facts if fact.quote.strip() in told.text)
    return [f for f in theirs if words in f"{f.subject} {f.relation} {f.value}".lower()]


def fitted(examples: Sequence[Example], present: Mapping[str, float]) -> dict[str, float]:
    """A logistic regression, held near the present weights where the examples say little."""
    rows = np.array([[features[name] for name in present] for features, _ in examples], float)
    holds, start = np.array([holds for _, holds in examples]), np.array([*present.values()])
    weights, trust = start.copy(), _TRUST_IN_PRESENT_WEIGHTS * np.eye(len(present))
    for _ in range(60):
        chances = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (chances - holds) + trust @ (weights - start)
        weights -= np.linalg.solve(rows.T * (chances * (1 - chances)) @ rows + trust, slope) / 2
    return {name: round(float(weight), 2) for name, weight in zip(present, weights, strict=True)}


def live(
    blocks: Sequence[Block], evidence: list[Example], endings: list[Example]
) -> list[tuple[str, bool, str]]:
    """Adds to `evidence` and `endings` the features that Echo weighed, with the truth."""
    find, features = Lookup.find, Reviewer.features

    def finding(lookup: Lookup, query: Query) -> Any:
        found = find(lookup, query)
        if any(query.text in asked for asked in questions):
            best = {each.remark.entry.id: each for each in reversed(found)}.values()
            evidence.extend((e.features, life.answers(query.text, e.remark.entry)) for e in best)
        return found

    def weighing(reviewer: Reviewer, fact: Fact, entry: Entry, *rest: Any) -> dict[str, float]:
        found = features(reviewer, fact, entry, *rest)
        if (ends := life.ends(fact, entry)) is not None:
            endings.append((found, ends))
        return found

    questions = [q for block in blocks for q in (*dict(block.answered), *block.unanswered)]
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Faculties(Path(home), "smollm2-135m", print)) as echo,
        patch.object(Lookup, "find", finding),
        patch.object(Reviewer, "features", weighing),
    ):
        life = Life(echo, blocks)
        return list(life.verdicts())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--lives", type=int, help="only the first few of each file")
    parser.add_argument("--fit", action="store_true", help="print weights that fit these lives")
    options = parser.parse_args()
    evidence, endings = list[Example](), list[Example]()
    for path in options.files:
        blocks, tried, right = blocks_in(path), Counter[str](), Counter[str]()
        for first in range(0, len(blocks), _BLOCKS_A_LIFE)[: options.lives]:
            life = blocks[first : first + _BLOCKS_A_LIFE]
            for measure, holds, what in live(life, evidence, endings):
                tried[measure] += 1
                right[measure] += holds
                if not holds:
                    print(f"not {measure}: {what}")
        print(path.name, ", ".join(f"{m} {right[m] / n:.2f} of {n}" for m, n in tried.items()))
    if options.fit:
        print("evidence.toml:", fitted(evidence, EVIDENCE_WEIGHTS))
        print("endings.toml:", fitted(endings, ENDING_WEIGHTS))


if __name__ == "__main__":
    main()
