"""Reads the blocks of remarks in `data/pairs/`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

MARK = re.compile(r"\{(\w+)\|(\w+)\|([^{}]+)\}")


@dataclass(frozen=True)
class Mark:
    topic: str
    mine: bool
    start: int
    end: int


@dataclass(frozen=True)
class Remark:
    text: str
    marks: tuple[Mark, ...]

    def topic_of(self, words: str) -> str:
        values = ((self.text[mark.start : mark.end], mark.topic) for mark in self.marks)
        return next((topic for value, topic in values if words in value or value in words), "")


@dataclass(frozen=True)
class Block:
    told: Remark
    answered: list[tuple[str, str]]  # a question, and the words that answer it
    unanswered: list[str]
    ending: list[Remark]
    keeping: list[Remark]
    idle: list[str]
    in_part: list[tuple[str, str]] = field(default_factory=list)  # a total, and what this adds


def blocks_in(*paths: Path) -> list[Block]:
    return blocks_of(line for path in paths for line in path.read_text("utf-8").split("\n"))


def blocks_of(text: Iterable[str]) -> list[Block]:
    found: list[dict[str, list[str]]] = []
    for line in text:
        if line.startswith("T "):
            found.append(defaultdict(list))
        if line.strip() and not line.startswith("#"):
            found[-1][line[0]].append(line[2:].strip())
    return [
        Block(
            _remark(lines["T"][0]),
            _questions(lines["Q"]),
            lines["N"],
            [_remark(line) for line in lines["E"]],
            [_remark(line) for line in lines["K"]],
            lines["Z"],
            _questions(lines["P"]),
        )
        for lines in found
    ]


def _questions(lines: list[str]) -> list[tuple[str, str]]:
    return [(asked, span) for asked, _, span in (line.partition(" => ") for line in lines)]


def _remark(line: str) -> Remark:
    marks = []
    for mark in MARK.finditer(line):
        start = len(MARK.sub(r"\3", line[: mark.start()]))
        marks.append(Mark(mark[1], mark[2] == "me", start, start + len(mark[3])))
    return Remark(MARK.sub(r"\3", line), tuple(marks))
