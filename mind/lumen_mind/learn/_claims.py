"""Makes claims of what a reading tells: whose each is, and how Echo would say it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from lumen_common import sayings
from lumen_common.dates import find_periods, made_absolute
from lumen_common.text import content_words, is_han, language_of, units
from lumen_memory.profile import (
    DEPENDENT,
    HAPPENINGS,
    ME,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    Being,
    People,
    relation_of,
    state_of,
    topic_of,
)
from lumen_memory.store import MASK, Claim, Entry
from lumen_mind.learn._owners import Owners
from lumen_mind.learn._wording import statement_of
from lumen_mind.understand import PairReader, Part, Reading, Span, Telling

_WORTH_KEEPING, _WORTH_A_DETAIL, _BEYOND_DOUBT = 0.28, 0.5, 0.97  # confidences
_FAINT = 0.35  # of the confidence in another value of the same attribute
_FOR_A_NAME = 2.0  # log-odds of both readers, since Echo will call the user by it
_ENDS_A_CLAUSE = ",;.!?\n，；。！？"
_REACH = 60  # characters around a value, where no punctuation ends its clause
SHORT_TURN = 200  # characters that the pair reader is shown whole
_HEADS = (*HAPPENINGS, "routine", "medicine")
_IN_WORDS = (*_HEADS, "like", "dislike", "hobby", "thing", "trait")


@dataclass(frozen=True)
class Told:
    claim: Claim
    telling: Telling
    clause: Span
    words: str  # the turn, or the part if the turn is long

    @property
    def has_one_value(self) -> bool:
        return self.telling.attribute in (*ONE_VALUE, *MOSTLY_ONE_VALUE)

    def is_about(self, fact: Claim) -> bool:
        """Whether the words of one value are all in the other."""
        return overlap(self.claim.value, fact.value)

    def is_a_change_from(self, fact: Claim) -> bool:
        """Whether this is the new value for one that has ended: "left Pune, now in Goa"."""
        has_ended = state_of(fact) in ("end", "past") and fact.topic == self.claim.topic
        return has_ended and self.has_one_value and self.telling.state in ("now", "fix")

    def moved(self, by: int) -> "Told":
        def move(span: Span) -> Span:
            return Span(span.start + by, span.end + by, span.text)

        telling = replace(self.telling, value=move(self.telling.value))
        return replace(self, telling=telling, clause=move(self.clause))


def overlap(one: str, other: str) -> bool:
    ones, others = {*content_words(one)}, {*content_words(other)}
    return bool(ones and others) and (ones <= others or others <= ones)


def told_in(
    reading: Reading, entry: Entry, people: People, focus: Being | None, pairs: PairReader
) -> Iterator[Told]:
    """`focus` is whom "he" or "she" meant before this turn."""
    owners = Owners(reading, people, focus)
    for part in (part for part in reading.parts if part.act != "quote"):
        sure = [
            _as_meant(telling, part)
            for telling in part.tellings
            if telling.confidence >= _WORTH_KEEPING and _says_something(telling)
            if not _is_outshone(telling, part)
        ]
        for telling in sure:
            clause = _clause(reading.text, part, telling)
            beside = [t for t in sure if t is not telling and t.value.distance(clause) < 0]
            words = reading.text if len(reading.text) <= SHORT_TURN else part.text
            owner, meant = owners.of(telling), telling
            if owner == ME and _is_only_mentioned(pairs, telling, part, words):
                if telling.confidence < _WORTH_A_DETAIL:
                    continue
                meant = replace(telling, attribute="detail", key=None)
            yield Told(_claim(entry, meant, owner, clause, beside, sure), meant, clause, words)


def _is_only_mentioned(pairs: PairReader, telling: Telling, part: Part, words: str) -> bool:
    """A doctor's name or a shop must not become the user's own, so both readers are heard."""
    question = sayings(language_of(words)).get(f"facts.asks_{telling.attribute}")
    is_bare = len({*content_words(part.text)} - {*content_words(telling.value.text)}) < 2
    if not question or is_bare or telling.state != "now" or telling.confidence > _BEYOND_DOUBT:
        return False
    odds = pairs.answers(question, words).odds - math.log(1 / telling.confidence - 1)
    return odds < _FOR_A_NAME * (telling.attribute == "name")


def _is_outshone(telling: Telling, part: Part) -> bool:
    """A faint second medicine beside a sure one is more often the doctor or the shop."""
    rivals = (t.confidence for t in part.tellings if t.attribute == telling.attribute)
    return telling.confidence < _FAINT * max(rivals, default=0)


def _says_something(telling: Telling) -> bool:
    """The reader can leave an "a" or a "them" over from a longer value."""
    words = telling.value.text
    is_a_scrap = telling.attribute in _IN_WORDS and words.islower() and not content_words(words)
    return not is_a_scrap and MASK not in words


def _as_meant(telling: Telling, part: Part) -> Telling:
    """Settles what the reader's labels can't all mean at once."""
    later = (t for t in part.tellings if t.value.start > telling.value.start and t.state == "fix")
    if any((t.attribute, t.owner) == (telling.attribute, telling.owner) for t in later):
        return replace(telling, state="wrong")
    key, others = telling.key, part.slots.get("who", ())
    if telling.attribute == "age" and key and not telling.owner:
        return replace(telling, attribute="detail")  # a thing's age
    if telling.attribute == "name" and not telling.owner and others:  # it is not the user's own
        return replace(telling, owner=min(others, key=telling.value.distance))
    if telling.attribute == "name" and not telling.owner and key and key.end <= telling.value.start:
        is_own = content_words(key.text)[-1:] in (["name"], ["名"], ["字"])
        return telling if is_own else replace(telling, attribute="detail")  # a thing's name
    return telling


def _clause(text: str, part: Part, telling: Telling) -> Span:
    """The fewest clauses of the part that hold the value, its key and its owner."""
    held = [
        s for s in (telling.value, telling.key, telling.owner) if s and s.distance(part.span) < 0
    ]
    first, last = min(span.start for span in held), max(span.end for span in held)
    cuts = [
        at + 1
        for at in range(part.span.start, part.span.end - 1)
        if text[at] in _ENDS_A_CLAUSE and not (text[at].isascii() and text[at + 1].isalnum())
    ]
    clauses = list(pairwise([part.span.start, *cuts, part.span.end]))
    start = max(start for start, _ in clauses if start <= first)
    end = min(end for _, end in clauses if end >= min(last, part.span.end))
    alone = len(units(text[start:first] + " " + text[last:end])) < 1
    if alone or telling.state != "now":  # the words that deny or end it may stand apart
        start, end = part.span.start, part.span.end
    if first - start > _REACH:
        start = text.find(" ", first - _REACH, first) + 1 or first - _REACH
    if end - last > _REACH:
        end = max(text.rfind(" ", last, last + _REACH), last + _REACH * is_han(text[last]), last)
    words = text[start:end].lstrip()
    start, words = end - len(words), words.rstrip(" \n,;，；")
    return Span(start, start + len(words), words)


def _claim(
    entry: Entry,
    telling: Telling,
    owner: Being,
    clause: Span,
    beside: list[Telling],
    in_its_part: list[Telling],
) -> Claim:
    attribute, key = telling.attribute, telling.key
    topic = topic_of(attribute)
    heads = [t for t in in_its_part if t.attribute in _HEADS and attribute in DEPENDENT]
    if head := min(heads, key=lambda t: t.value.distance(telling.value), default=None):
        key = head.value
        topic = "did" if head.attribute == "did" else topic
    key_words = key.text if key and (head or attribute in ONE_VALUE_A_KEY) else ""
    if entry.speaker:
        subject = entry.speaker if owner == ME else f"{entry.speaker}'s {owner.subject}"
        statement = f"{entry.speaker}: {made_absolute(clause.text, entry.at)}"
    else:
        subject = owner.subject
        statement = statement_of(entry, telling, owner, clause, key_words, bool(beside))
    periods = find_periods(clause.text, entry.at)
    return Claim(
        subject,
        relation_of(attribute, key_words, telling.state),
        telling.value.text,
        statement,
        topic,
        periods[0].first.isoformat() if periods and attribute != "birthday" else None,
    )
