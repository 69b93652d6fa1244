"""Reads labelled turns, as `data/README.md` describes them. As a command, it checks files."""

import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_LABELS = Path(__file__).resolve().parents[1] / "lumen_models" / "encoder" / "labels.toml"
ACTS, SLOTS, ATTRIBUTES, STATES, CUES = (
    names.split() for names in tomllib.loads(_LABELS.read_text("utf-8")).values()
)
TELLING = ("tell", "remember")
_MARK = re.compile(r"<([a-z.]+)(?: ([a-z]+))?>|\{([a-z]+)(\d?)(?::([a-z]+))?\|([^{}]+)\}")

# The labels that are right. Several mean that the data does not say which, and none that any is.
Choice = tuple[str, ...]


@dataclass(frozen=True)
class Part:
    start: int
    acts: Choice
    attributes: Choice = ()


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    kinds: Choice  # slots, or attributes with a leading "="
    states: Choice = ()
    owner: int | None = None  # where its owner starts; -1 is the user


@dataclass
class Turn:
    text: str
    context: str = ""
    parts: list[Part] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    unmarked: Choice = ("",)  # what the words outside the spans may be
    cut_into_parts: bool = True


def parse(line: str) -> Turn:
    """Raises ValueError, with the cause, for a line that breaks the rules."""
    context, _, marked = line.rpartition(" || ")
    turn, at = Turn("", context), 0
    marks: list[tuple[int, int, str, str, str, bool]] = []
    marked = marked.replace("\\n", "\n")
    for mark in _MARK.finditer(marked):
        turn.text += marked[at : mark.start()]
        at, start = mark.end(), len(turn.text)
        act, attribute, label, number, state, words = mark.groups("")
        if act:
            _known(act, ACTS)
            _known(attribute, [*ATTRIBUTES, ""])
            turn.parts.append(Part(start, (act,), (attribute,)))
        elif turn.parts:
            turn.text += words
            is_fact = turn.parts[-1].acts[0] in TELLING and label in ATTRIBUTES
            _known(label, ATTRIBUTES if is_fact else SLOTS)
            _known(state, [*STATES, ""] if is_fact else [""])
            marks.append((start, len(turn.text), label, number, state, is_fact))
    turn.text += marked[at:]
    if not turn.parts or turn.parts[0].start or not turn.text.strip():
        raise ValueError("a line starts with an act, and has words")
    if "{" in turn.text or "}" in turn.text:
        raise ValueError("a span is malformed")
    turn.spans = list(_spans(marks))
    return turn


def _spans(marks: list[tuple[int, int, str, str, str, bool]]) -> Iterator[Span]:
    for start, end, label, number, state, is_fact in marks:
        if not is_fact:
            yield Span(start, end, (label,))
            continue
        owners = [m[0] for m in marks if m[3] == number and m[2] == "who"]
        owners = owners or [m[0] for m in marks if m[3] == number and m[2] == "pet"]
        if number and not owners:
            raise ValueError(f"{label}{number} has no who{number}")
        owner = min(owners, key=lambda at: abs(at - start)) if number else start
        yield Span(start, end, (f"={label}",), (state or "now",), -1 if owner == start else owner)


def _known(label: str, labels: list[str]) -> None:
    if label not in labels:
        raise ValueError(f"{label!r} is no label here")


def is_chinese(text: str) -> bool:
    return any("\u4e00" <= character <= "\u9fff" for character in text)


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            yield number, line


def main() -> None:
    good = bad = 0
    for path in map(Path, sys.argv[1:]):
        for number, line in lines_of(path):
            try:
                parse(line)
                good += 1
            except ValueError as error:
                bad += 1
                print(f"{path}:{number}: {error}: {line[:120]}")
    print(f"{good} good lines, {bad} bad")
    sys.exit(bool(bad))


if __name__ == "__main__":
    main()
