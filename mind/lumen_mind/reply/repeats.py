"""Finds where a reply starts to say what Echo has said before."""

from collections.abc import Sequence

from lumen_mind.reply.words import Word, words_of

_RUN = 7  # words in a row that make a repeat
_OPENING = 2  # words that a reply may not open with, if a recent one did
_RECENT = 3
# Drawing again in place of one of these, a name or a number could change the answer.
_ANSWERS = frozenset("yes no not never 是 不 对 没".split())


class Repeats:
    def __init__(self, earlier: Sequence[str]) -> None:
        """`earlier` are Echo's replies, the newest first."""
        replies = [words_of(reply) for reply in earlier]
        self._said = "\n".join(_joined(reply) for reply in replies)
        self._openings = [_joined(_opening(reply)) for reply in replies[:_RECENT] if reply]

    def holds_a_run(self, text: str) -> bool:
        return self._run(words_of(text))[1]

    def find(self, words: list[Word], *, whole: bool) -> tuple[int | None, bool]:
        """Where a repeat starts and True, or where one may yet turn out to start and False."""
        first, certain = self._run(words)
        opening = _opening(words)
        settled = whole or sum(word.length for word in opening) >= _OPENING
        if settled and _joined(opening) in self._openings:
            if (start := _replaceable(opening)) is not None:
                return start, True
        elif not settled and any(each.startswith(_joined(opening)) for each in self._openings):
            first = 0
        start = _replaceable(words[first:]) if certain or not whole else None
        return start, certain and start is not None

    def _run(self, words: list[Word]) -> tuple[int, bool]:
        """The first word of a repeated run and True, or of the last words that match and False."""
        first = 0
        for last in range(1, len(words) + 1):
            while first < last and _joined(words[first:last]) not in self._said:
                first += 1
            if sum(word.length for word in words[first:last]) >= _RUN:
                return first, True
        return first, False


def _joined(words: Sequence[Word]) -> str:
    return f" {' '.join(word.text for word in words)} "


def _opening(words: list[Word]) -> list[Word]:
    length = 0.0
    for count, word in enumerate(words, 1):
        if (length := length + word.length) >= _OPENING:
            return words[:count]
    return words


def _replaceable(words: list[Word]) -> int | None:
    return next((w.start for w in words if not w.specific and w.text not in _ANSWERS), None)
