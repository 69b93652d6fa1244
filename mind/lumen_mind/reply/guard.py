"""Watches the model's reply as it streams, and has it drawn again from where it goes wrong.

Words are held back for as long as they may be the start of a repeat or of a claim. A sentence
after the first is held whole, so that dropping it leaves no stump.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple

from lumen_common.text import has_question_mark, is_chinese, is_han
from lumen_mind.reply.claims import claims_in, undecided_from
from lumen_mind.reply.grounds import Grounds
from lumen_mind.reply.repeats import Repeats
from lumen_mind.reply.style import Style
from lumen_mind.reply.words import pauses, words_of

# Goes on from what was shown, in the given attempt, and not with any of the given words.
Write = Callable[[str, int, Sequence[str]], Generator[str, None, None]]
Fault = Literal["repeat", "untrue", "deed"]

_MOST_SENTENCES = 3  # of a brief reply
_THOUGHTS = r"(?s)<think>.*?(?:</think>|$)|</think>|</?(?:t|th|thi|thin|think)?$"


class _Verdict(NamedTuple):
    safe: int  # how much of the text can be shown
    fault: Fault | None = None


@dataclass
class Guard:
    grounds: Grounds
    repeats: Repeats = field(default_factory=lambda: Repeats(()))
    style: Style = field(default_factory=Style)
    sentences: int = 0  # at most; 0 for no limit
    words: int = 0  # the sentence that ends past this many is the last; 0 for no limit
    attempts: int = 1
    shown: str = field(default="", init=False)
    fault: Fault | None = field(default=None, init=False)  # what ended the reply

    def watch(self, write: Write) -> Iterator[str]:
        refused, start = defaultdict[str, list[str]](list), ""
        for attempt in range(self.attempts):
            with closing(write(start, attempt, refused[start])) as pieces:
                held = yield from self._pass_on(start, pieces)
            # A model that was stopped from claiming a deed would only claim it in other words.
            if self.fault in (None, "deed") or (attempt and self.words and self._at_a_stop()):
                break
            for word in words_of(held)[:1]:
                start = self.shown + held[: word.start].rstrip(" ")  # with a comma that was held
                refused[start].append(held[word.start : word.end])
        if self.fault and self.shown and not self._at_a_stop():
            self.shown += (stop := "。" if is_chinese(self.shown) else ".")
            yield stop

    def _pass_on(self, start: str, pieces: Iterator[str]) -> Generator[str, None, str]:
        """Returns what was written and not shown."""
        written, text = "", ""
        for piece in chain(pieces, [None]):
            written += piece or ""
            new = self.style.applied(re.sub(_THOUGHTS, "", written))
            text = start + new if start else new.lstrip()
            end = self._enough_at(text)
            whole = piece is None or end is not None
            safe, self.fault = self._judge(text[:end], whole)
            if more := text[len(self.shown) : safe].rstrip(" \n,，"):
                self.shown += more
                yield more
            if whole or self.fault:
                break
        return text[len(self.shown) :]

    def _judge(self, text: str, whole: bool) -> _Verdict:
        words = words_of(text)
        if not whole and words and not is_han(words[-1].text) and text[words[-1].end :] in "'’":
            text = text[: words.pop().start]  # the last word may yet grow
        start, repeated = self.repeats.find(words, whole=whole)
        verdicts = [_Verdict(len(text) if start is None else start, "repeat" if repeated else None)]
        verdicts += self._judge_claims(text, whole)
        safe = min(verdict.safe for verdict in verdicts)
        faults = [verdict.fault for verdict in verdicts if verdict.fault]
        stops = [end for end, stop in pauses(text) if stop and end <= safe]
        if (faults or not whole) and (stops or self.style.opener or self.style.sign_off):
            safe = max(stops, default=0)
        return _Verdict(safe, "deed" if "deed" in faults else next(iter(faults), None))

    def _judge_claims(self, text: str, whole: bool) -> Iterator[_Verdict]:
        start = 0
        for end in [*(end for end, _ in pauses(text)), None]:
            clause = text[start:end]
            if end is None and not whole:
                yield _Verdict(start + undecided_from(clause))
            elif end is None or end > len(self.shown):
                for claim in claims_in(clause):
                    if not self.grounds.bear_out(claim, clause):
                        fault: Fault = "deed" if claim.kind == "deed" else "untrue"
                        yield _Verdict(start + claim.start, fault)
            start = end or 0

    def _at_a_stop(self) -> bool:
        return (len(self.shown), True) in pauses(f"{self.shown} ")

    def _enough_at(self, text: str) -> int | None:
        stops = (end for end, stop in pauses(text) if stop)
        return next((end for n, end in enumerate(stops, 1) if self._is_enough(text[:end], n)), None)

    def _is_enough(self, said: str, count: int) -> bool:
        if self.sentences or not self.words:
            return 0 < self.sentences <= count
        riddle = has_question_mark(said) and (
            said.startswith(("Why", "What", "为什么")) or ":" in said or "：" in said
        )
        length = sum(word.length for word in words_of(said))
        return count >= _MOST_SENTENCES or (length >= self.words and not riddle)
