"""Compares two versions of a text, in time that is in step with their length."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import accumulate

from lumen_common.text import terms
from lumen_memory.store import MASK, Span

_SHARE_OF_A_REVISION = 0.6
_COMPARED_CHARACTERS = 200_000


def resembles(new: str, old: str) -> bool:
    """Whether most pairs of neighbouring words in the shorter text are in the longer too."""
    pairs = []
    for text in (new, old):
        words = terms(text[:_COMPARED_CHARACTERS])
        pairs.append(set(zip(["", *words], words, strict=False)))
    fewer = min(map(len, pairs))
    return fewer > 0 and len(pairs[0] & pairs[1]) >= _SHARE_OF_A_REVISION * fewer


def forgotten_in(new: str, old: str, between: str | None = None) -> set[Span]:
    """Where a new version of a text holds what was forgotten from the old one.

    Only the place and length of that is known. A line is found again by what is left of it;
    failing that, all that now stands in its place goes. Where a version came `between`, its lines
    are cleared, and places have lost their meaning.
    """
    old_lines, new_lines = old.split("\n"), new.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in new_lines)]
    ends = {start - 1 for start in starts}
    cleared = {"", *old_lines, *(between or "").split("\n")}
    changed = [n for n, line in enumerate(new_lines) if line not in cleared]
    masked_lines = {line for line in old_lines if MASK in line}
    # A mask can cover a line's end, so a match may run on into the next line.
    fitting = {
        length: [n for n in changed if starts[n] + length in ends]
        for length in set(map(len, masked_lines))
    }
    shapes: dict[tuple[int, tuple[Span, ...]], dict[str, set[int]]] = {}
    found: dict[str, set[int]] = {}
    spans: set[Span] = set()
    for line in masked_lines:
        runs = tuple(run.span() for run in re.finditer(f"{MASK}+", line))
        if (shape := (len(line), runs)) not in shapes:
            shapes[shape] = defaultdict(set)
            for n in fitting[len(line)]:
                shapes[shape][_left_of(new[starts[n] : starts[n] + len(line)], runs)].add(n)
        found[line] = shapes[shape][_left_of(line, runs)]
        spans |= {(starts[n] + start, starts[n] + end) for n in found[line] for start, end in runs}
    if between is None:
        suspects = _in_their_places(found, old_lines, new_lines).intersection(changed)
        spans |= {(starts[n], starts[n + 1] - 1) for n in suspects.difference(*found.values())}
    return spans


def _left_of(line: str, runs: tuple[Span, ...]) -> str:
    edges = [0, *(edge for run in runs for edge in run), len(line)]
    return "".join(line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _in_their_places(found: dict[str, set[int]], old: list[str], new: list[str]) -> set[int]:
    """The new lines that stand where a masked line stood that was not found again."""
    shared = set(old).intersection(new) - {""}
    places: defaultdict[tuple[str | None, str | None], set[int]] = defaultdict(set)
    for before, after, numbers in _gaps(new, shared):
        for key in ((before, after), (before, None), (None, after)):
            places[key].update(numbers)
    suspect: set[tuple[str | None, str | None]] = set()
    for before, after, numbers in _gaps(old, shared):
        keys = [(before, after)] if (before, after) in places else [(before, None), (None, after)]
        for line in {old[n] for n in numbers} & found.keys():
            recognized = found[line] and re.search(r"\w{2}", line)  # not by its length alone
            if not recognized and all(found[line].isdisjoint(places[key]) for key in keys):
                suspect.update(keys)
    return {n for key in suspect for n in places[key]}


def _gaps(lines: list[str], shared: Container[str]) -> Iterator[tuple[str, str, range]]:
    """The lines between each two that both versions have. A text's edge is an empty line."""
    before, first = "", 0
    for number, line in enumerate(lines):
        if line in shared:
            yield before, line, range(first, number)
            before, first = line, number + 1
    yield before, "", range(first, len(lines))
