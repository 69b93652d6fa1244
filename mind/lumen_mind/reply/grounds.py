"""Tells whether the prompt bears out what the model claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from lumen_common.text import content_words, has_question_mark, sentences, stem
from lumen_mind.reply.claims import EN, ZH, Claim
from lumen_mind.reply.words import pauses, words_of

_VAGUE = frozenset(content_words(" ".join(EN["vague"] | ZH["vague"])))
_DENIALS = frozenset("not never no 不 没".split())


@dataclass(frozen=True)
class Grounds:
    told: Sequence[str] = ()  # the user's words and the snippets; never Echo's own replies
    said: str = ""  # the message that is being answered
    identity: Sequence[str] = ("Echo",)  # Echo's name, and then all else that it was told it is
    results: str = ""  # of the tools that ran in this turn
    kept: bool = True  # whether this turn is on disk

    def bear_out(self, claim: Claim, clause: str) -> bool:
        text = clause[claim.start :]
        match claim.kind:
            case "user":
                return self._were_told(text, claim.verb)
            case "deed":
                done = self.results.replace("_", " ")
                return bool(done) and {*content_words(claim.verb)} <= {*content_words(done)}
            case "keeping":
                return self.kept
            case "name":
                return self.identity[0].lower() in text.lower()
            case "maker":
                return any(known.lower() in text.lower() for known in self.identity[1:])
            case "machine":  # true, but worth saying only to someone who brings it up
                asked = {word.text for word in words_of(self.said)}
                return bool(asked & {*EN["machines"], "robot", "human", "real"}) or any(
                    word in self.said for word in (*ZH["machines"] - {"ai"}, "真人")
                )

    def _were_told(self, text: str, verb: str) -> bool:
        """One remark must hold most of it, and the prompt nearly all, with each name and number."""
        stated = {*content_words(text)} - _VAGUE
        remarks = [
            {*content_words(remark)}
            for remark in self._statements
            if not _contradicts(remark, text, verb)
        ]
        known = set[str]().union(*remarks)
        specific = content_words(" ".join(word.text for word in words_of(text) if word.specific))
        if not known.issuperset(specific):
            return False
        most = max((len(stated & remark) for remark in remarks), default=0)
        return not stated or (2 * most > len(stated) and 4 * len(stated & known) >= 3 * len(stated))

    @cached_property
    def _statements(self) -> list[str]:
        """A question tells nothing, though it holds the very words of its answer."""
        parts = ([text[slice(*span)] for span in sentences(text)] for text in self.told)
        return [" ".join(s for s in part if not has_question_mark(s)) for part in parts]


def _contradicts(remark: str, claim: str, verb: str) -> bool:
    """Neither "I must pay" nor "I haven't paid" bears out "you've paid"."""
    words = [word.text for word in words_of(remark)]
    if verb and stem(verb) not in _VAGUE and verb != stem(verb):
        forms = {word for word in words if stem(word) == stem(verb)}
        if forms and verb not in forms:
            return True
    ends = [0, *(end for end, _ in pauses(remark)), len(remark)]
    stated = {*content_words(claim)}
    clauses = (remark[start:end] for start, end in pairwise(ends))
    nearest = max(clauses, key=lambda clause: len(stated & {*content_words(clause)}))
    return _denies(nearest) != _denies(claim)


def _denies(text: str) -> bool:
    return any(word.text in _DENIALS or word.text.endswith("n't") for word in words_of(text))
