"""Finds which pieces of a text belong to its time, and the words of it that were not read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from lumen_common.times._assembly import assemble
from lumen_common.times._days import Calendar
from lumen_common.times._pieces import Length, Piece, Word, find_pieces
from lumen_common.times._sorting import EXCEPT, Linked
from lumen_common.times._spelling import Spelling, compiled
from lumen_common.times._when import Range, When

_LONGEST = 400
_LEADS = frozenset("at on in by for from around about the this until starting within".split())
_FILLERS = _LEADS | EXCEPT | frozenset(
    """a an of to and or - 's s it it's its is when that then now right just only sharp exactly
    approximately approx roughly round like say so ish um uh er erm oh ok please time today's
    all between since beginning start starts begin again too also plus another more hence
    every over during here local my though straight early late one same usual next each long as
    well maybe no than sometime any itself towards total row
    的 在 于 从 起 开 始 左 右 大 概 约 整 钟 那 天 个 时 候 等 就 都 再
    是 为 止 间 之 内 吧 啊 呀 嗯 呃 了 各
    准 多 这 当 刚 好 要 结 束 老 每 也 还 只 计 改 成 推 挪 调 有 吃 催""".split()
)  # fmt: skip
_WORD = r"[a-z0-9'_]+|[\u3400-\u9fff]|-"


def read_time(
    text: str,
    now: datetime,
    *,
    marked: Sequence[Range] | None = None,
    titles: Sequence[Range] = (),
    past: bool = False,
    lengths: bool = False,
    ranges: bool = False,
) -> When:
    """Reads the time in `marked`, by default all the text, and any of it that spills over.

    With nothing marked, whatever is plainly a time is read, but of `titles` only their ends.
    `past` looks back for dates. `lengths` takes "ten" for minutes, and `ranges` takes "ten to
    twelve" for two hours.
    """
    marked = [(0, len(text))] if marked is None else marked
    begin = max(min((start for start, _ in marked), default=0) - _LONGEST // 4, 0)
    spelling = Spelling(text[begin : begin + _LONGEST])
    scan = _Scan(spelling, begin, marked, titles)
    calendar = Calendar(now.date(), past)
    pieces = scan.chosen(find_pieces(spelling.text, calendar, lengths=lengths, ranges=ranges))
    ends = [0, *(piece.end for piece in pieces)]
    linked = [
        Linked(piece.value, scan.lead(end, piece), scan.origin(piece.start, piece.end))
        for end, piece in zip(ends, pieces, strict=False)
    ]
    gaps = zip(ends, [*(piece.start for piece in pieces), len(spelling.text)], strict=True)
    unread = [place for gap in gaps for place in scan.unread(*gap)]
    unread += [(begin + _LONGEST, end) for _, end in marked if end > begin + _LONGEST]
    try:
        when, unused = assemble(linked, now, lengths=lengths, ranges=ranges)
    except (ValueError, OverflowError):
        when, unused = When(), [each.place for each in linked]
    words = tuple(text[start:end].strip() for start, end in _merged([*unread, *unused]))
    return replace(when, unread=words, spans=tuple(scan.extent(piece) for piece in pieces))


class _Scan:
    def __init__(
        self, spelling: Spelling, begin: int, marked: Sequence[Range], titles: Sequence[Range]
    ) -> None:
        self._spelling, self._begin, self._marked, self._titles = spelling, begin, marked, titles

    def origin(self, start: int, end: int) -> Range:
        first, last = self._spelling.origin(start, end)
        return first + self._begin, last + self._begin

    def chosen(self, pieces: list[Piece]) -> list[Piece]:
        """Those that are marked, or else plain, and their unbroken runs of neighbours."""
        runs: list[list[Piece]] = []
        for piece in pieces:
            if runs and all(
                w in _LEADS or w in ("of", "的", "and", "to", "-")
                for w, _ in self._words(runs[-1][-1].end, piece.start)
            ):
                runs[-1].append(piece)
            else:
                runs.append([piece])
        return [piece for run in runs for piece in self._of_run(run)]

    def lead(self, start: int, piece: Piece) -> tuple[str, ...]:
        """The little words between a piece and the one before it."""
        words: list[str] = []
        for word, place in reversed(self._words(start, piece.start)):
            if not _within(place, self._marked) and (
                word not in _FILLERS or (word == "to" and not start)
            ):
                break
            words.insert(0, word)
        return tuple(words)

    def unread(self, start: int, end: int) -> list[Range]:
        words = self._words(start, end)
        at_end = end == len(self._spelling.text)
        return [
            place
            for word, place in words
            if _within(place, self._marked)
            and (word not in _FILLERS or (at_end and word in {*EXCEPT, "until"}))
        ]

    def extent(self, piece: Piece) -> Range:
        start, end = self.origin(piece.start, piece.end)
        for word, place in reversed(self._words(0, piece.start)):
            if word not in _LEADS:
                break
            start = place[0]
        return start, end

    def _of_run(self, run: list[Piece]) -> list[Piece]:
        places = [self.origin(piece.start, piece.end) for piece in run]
        inside = [_within(place, self._marked) for place in places]
        if self._marked and not any(inside):
            return []
        kept = []
        for piece, place, is_marked in zip(run, places, inside, strict=True):
            titled = _within(place, self._titles)
            if is_marked or (
                self._is_plain(piece, run, titled) and not (titled and self._describes(piece, run))
            ):
                kept.append(piece)
        return kept

    def _is_plain(self, piece: Piece, run: list[Piece], titled: bool) -> bool:
        before = [word for word, _ in self._words(0, piece.start)][-2:]
        if not piece.weak:
            return True
        for after in run[run.index(piece) + 1 :][:1]:  # "6 in the evening" is one time
            if [word for word, _ in self._words(piece.end, after.start)] == ["in", "the"]:
                return True
        value, has_company = piece.value, bool(self._marked) or any(not p.weak for p in run)
        if isinstance(value, Word) and value.kind in ("part", "direction"):
            if titled:
                return value.kind == "part" and before in (["in", "the"], ["every"])
            return has_company or before == ["in", "the"]
        if isinstance(value, Word) and value.kind == "zone":
            return has_company and self._spelling.text[: piece.end].endswith("time")
        if isinstance(value, Word) and value.kind == "number":
            has_company = False  # "a twenty second one"
        led = bool({"at", "on", "by"} & {*before[-1:]}) or before == ["on", "the"]
        return led or (not titled and (has_company or before[-1:] in (["for"], ["in"])))

    def _describes(self, piece: Piece, run: list[Piece]) -> bool:
        """Whether words in a title belong to it: "the Sunday paper", "a table for Friday"."""
        before = [word for word, _ in self._words(0, piece.start)][-1:]
        after = [word for word, _ in self._words(piece.end, len(self._spelling.text))][:1]
        if before in (["for"], ["about"], ["of"]) or after in (["'s"], ["的"]):
            return True
        if isinstance(piece.value, Length) and before != ["in"] and after != ["later"]:
            return True
        start, end = self.extent(run[0])[0], self.origin(run[-1].start, run[-1].end)[1]
        at_an_end = any(start <= first or end >= last for first, last in self._titles)
        return not at_an_end or (before == ["the"] and not piece.weak)

    def _words(self, start: int, end: int) -> list[tuple[str, Range]]:
        matches = compiled(_WORD).finditer(self._spelling.text, start, end)
        return [(match[0], self.origin(*match.span())) for match in matches]


def _within(place: Range, stretches: Sequence[Range]) -> bool:
    return any(place[0] < end and start < place[1] for start, end in stretches)


def _merged(places: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(places):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
