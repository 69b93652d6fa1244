"""Makes claims of what a reading tells: whose each is, and how Echo would say it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from lumen_common import Language, say, word_class
from lumen_common._says import sayings
from lumen_memory._facts import USER, Claim
from lumen_memory._log import MASK, Entry
from lumen_memory._when import find_periods, made_absolute
from lumen_memory._words import content_words, folded, is_chinese, is_han, units
from lumen_mind.learn._attributes import (
    DEPENDENT,
    HAPPENINGS,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    relation_of,
    state_of,
    topic_of,
)
from lumen_mind.learn._people import ME, Being, People, bare, is_name_of, links, new_being
from lumen_mind.learn._person import as_sentence, turned
from lumen_mind.understand import Part, Reading, Span, Telling

SURE_ENOUGH = 0.42
_ENDS_A_CLAUSE = ",;.!?\n，；。！？"
_REACH = 60  # characters around a value, where no punctuation ends its clause
_TIDY_WORDS = 11
_SHORT_TURN = 200
_HEADS = (*HAPPENINGS, "routine", "medicine")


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


def told_in(reading: Reading, entry: Entry, people: People, focus: Being | None) -> Iterator[Told]:
    """`focus` is whom "he" or "she" meant before this turn."""
    owners = _Owners(reading, people, focus)
    for part in (part for part in reading.parts if part.act != "quote"):
        sure = [
            telling
            for telling in part.tellings
            if telling.confidence >= SURE_ENOUGH and MASK not in telling.value.text
        ]
        for telling in sure:
            if owner := owners.of(telling):
                clause = _clause(reading.text, part, telling)
                beside = [t for t in sure if t is not telling and t.value.distance(clause) < 0]
                claim = _claim(entry, telling, owner, clause, beside, sure)
                words = reading.text if len(reading.text) <= _SHORT_TURN else part.text
                yield Told(claim, telling, clause, words)


def is_pronoun(words: str) -> bool:
    return folded(words) in (*word_class("someone"), *word_class("someones"))


class _Owners:
    """Finds whom each telling of one turn is about, in order."""

    def __init__(self, reading: Reading, people: People, focus: Being | None) -> None:
        self._text, self._people, self._focus = reading.text, people, focus
        self._tellings = [telling for part in reading.parts for telling in part.tellings]
        self._found: dict[Span, Being] = {}
        self._met: list[Being] = []

    def of(self, telling: Telling) -> Being | None:
        """None if it is a pronoun's, and nobody has been spoken of."""
        if not (span := telling.owner):
            return ME
        being = self._found.get(span)
        if not being or (telling.attribute == "name" and being.name != telling.value.text):
            being = self._meant(span, telling)
        if being:
            self._found[span] = being
            self._focus = self._focus if being == ME else being
            self._met.append(being)
        return being

    def _meant(self, span: Span, telling: Telling) -> Being | None:
        words = bare(span.text)
        if is_pronoun(words):
            return self._focus
        if folded(words) in word_class("myself"):
            return ME
        names = [t for t in (telling, *self._tellings) if (t.attribute, t.owner) == ("name", span)]
        known = [b for b in self._met if is_name_of(words, b.name)] or self._people.called(words)
        if not names:
            return self._focus if self._focus in known else known[-1] if known else self._new(span)
        name = names[0].value.text
        known = [*(b for b in self._met if b.tie and links(b.tie) == links(words)), *known]
        if same := [being for being in known if is_name_of(name, being.name)]:
            return same[0]
        alike = [b for b in known if links(b.tie) == links(words) or is_name_of(words, b.name)]
        renames = names[0].state in ("fix", "wrong")
        renames |= any(link.one_at_a_time for link in links(words)[-1:])
        if free := [being for being in alike if renames or not being.name or not being.tie]:
            return Being(free[-1].subjects, free[-1].tie, name)
        tie = self._new(span, owned=True).subject
        return Being((f"{tie}{' ' * (not is_han(name))}{name}" if alike else tie,), tie, name)

    def _new(self, span: Span, *, owned: bool = False) -> Being:
        """Speech has no capitals, so only "my" tells a tie that is not listed from a name."""
        words, before = bare(span.text), units(self._text[: span.start])[-2:]
        owned |= words != span.text or any(word in word_class("owning") for word in before)
        owned |= any(t.value == span for t in self._tellings)
        is_tie = new_being(words.title()).tie or (owned and not words.istitle())
        return new_being(words.lower() if is_tie else words[0].upper() + words[1:])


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
        statement = _statement(entry, telling, owner, clause, key_words, beside)
    periods = find_periods(clause.text, entry.at)
    return Claim(
        subject,
        relation_of(attribute, key_words, telling.state),
        telling.value.text,
        statement,
        topic,
        periods[0].first.isoformat() if periods and attribute != "birthday" else None,
    )


def _statement(
    entry: Entry, telling: Telling, owner: Being, clause: Span, key: str, beside: list[Telling]
) -> str:
    """The user's own clause turned around, unless it holds more than this fact."""
    language: Language = "zh" if is_chinese(entry.text) else "en"
    words, span = turned(clause.text), telling.owner
    opening = folded(words)
    is_tidy = opening.startswith(say(language, "facts.you"))
    if span and span.distance(clause) < 0 and is_pronoun(span.text):
        owns = folded(span.text) in word_class("someones")
        before, after = entry.text[clause.start : span.start], entry.text[span.end : clause.end]
        words = turned(before) + _named(owner, language, owns) + turned(after)
    elif span:
        is_tidy = span.distance(clause) < 0 and (is_tidy or span.start == clause.start)
    is_tidy &= not beside and len(content_words(words)) <= _TIDY_WORDS // (1 + (language == "en"))
    template = f"facts.own_{telling.attribute}"
    if owner != ME or template not in sayings(language):
        template = f"facts.{telling.attribute}"
    wording = sayings(language).get(template, "")
    if (
        wording
        and not is_tidy
        and telling.state in ("now", "fix")
        and (key or "{key}" not in wording)
    ):
        words = say(
            language,
            template,
            who=_named(owner, language, False),
            whose=_named(owner, language, True),
            key=key,
            value=turned(telling.value.text),
        )
    elif owner != ME and span and span.distance(clause) >= 0:
        words = f"{_named(owner, language, False)}: {words}"
    return as_sentence(made_absolute(words, entry.at))


def _named(owner: Being, language: Language, owns: bool) -> str:
    """A name can be put right later, so it stands in a statement only where no tie would do."""
    who = owner.label(language, named=owner.subject != owner.tie)
    if not owns:
        return who
    return say(language, "facts.yours" if owner.subject == USER else "facts.theirs", who=who)
