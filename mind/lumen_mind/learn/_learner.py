"""Turns the user's turns into facts, one at a time, and keeps the store consistent."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from lumen_common.dates import made_absolute
from lumen_common.errors import EchoError
from lumen_common.text import content_words, folded, is_pronoun, sentences
from lumen_memory.profile import (
    DEPENDENT,
    ME,
    Being,
    People,
    attribute_of,
    kindred,
    mark_unsure,
    topic_of,
)
from lumen_memory.search import facts_about
from lumen_memory.store import (
    USER,
    Claim,
    Entry,
    Fact,
    Store,
    add_fact,
    ancestry,
    facts_from,
    facts_on,
    fold_into,
    get_entry,
    get_fact,
    graves,
    is_secret,
    likely_duplicates,
    mark_learned,
    mark_secret,
    unlearned,
)
from lumen_mind.learn._claims import Told, told_in
from lumen_mind.learn._games import is_pretence, notice_games
from lumen_mind.learn._owners import opening_pronoun
from lumen_mind.learn._person import as_sentence, turned
from lumen_mind.learn._revision import mended, repeats, replaced, slip
from lumen_mind.understand import PairReader, Part, Reader, Reading, Span, context_for

AT_ONCE = 1800  # characters that a turn can wait to have learned
_SLICE = 600
_MAY_REPLACE = 0.42  # what was read with less confidence is kept only where it changes nothing
_SURE = 0.7  # a fact that was read with less confidence is listed for the user to review
PROGRESS = "learned_up_to"  # a long turn's id, and how far into it
_OWN_WORDS = ("tell", "remember", "chat")


class Learner:
    def __init__(self, store: Store, reader: Reader, pairs: PairReader) -> None:
        self._store, self._reader, self.pairs = store, reader, pairs
        self.people = People(store)

    def learn_next(self, *, only_short: bool = False) -> bool:
        """Learns from the oldest turn that waits, or a slice of a long one. False if none does."""
        waiting = unlearned(self._store, AT_ONCE if only_short else None)
        try:
            if not (entry := get_entry(self._store, waiting)):
                mark_learned(self._store, waiting)
            elif len(entry.text) > AT_ONCE:
                self._learn_a_slice(entry)
            else:
                self.learn(entry)
        except Exception as error:
            if not isinstance(error, EchoError):  # a bug must not stop every later turn
                mark_learned(self._store, waiting)
            raise
        return waiting is not None

    def learn(
        self, entry: Entry, reading: Reading | None = None, *, for_certain: bool = False
    ) -> list[Fact]:
        """Returns the new facts. With `for_certain`, a turn that gives none is kept as one."""
        reading = reading or self._reading(entry)
        notice_games(self._store, entry, reading)
        learned: list[Fact] = []
        if for_certain or not is_pretence(self._store, entry):
            focus = self._focus_for(entry, reading)
            told = list(told_in(reading, entry, self.people, focus, self.pairs))
            learned = self._file_all(entry, told)
            outright = [part.span for part in reading.of("remember") if part.confidence > 0.6]
            if not told and (for_certain or outright):
                span = (
                    (0, len(entry.text)) if for_certain else (outright[0].start, outright[-1].end)
                )
                learned = self._keep_as_said(entry, span)
        mark_learned(self._store, entry.id)
        return learned

    def own_words(self, entry: Entry, words: str) -> list[Part]:
        """The parts of some words of a turn in which the user speaks for themselves."""
        if is_pretence(self._store, entry):
            return []
        if len(entry.text) > AT_ONCE or words not in entry.text:
            return self._reader.read(words).of(*_OWN_WORDS)
        # Only the whole turn shows that a sentence of it was pasted.
        start = entry.text.index(words)
        span = Span(start, start + len(words), words)
        return [p for p in self._reading(entry).of(*_OWN_WORDS) if p.span.distance(span) < 0]

    def is_own(self, entry: Entry, words: str) -> bool:
        return bool(self.own_words(entry, words))

    def focus(self, leaf: str | None) -> Being | None:
        """Whom "he" or "she" means after this entry: whoever was last spoken of."""
        for entry in islice(ancestry(self._store, leaf), 6):
            beings = [self.people.of(fact.subject) for fact in self._facts_in(entry)]
            if (entry.kind, entry.role) == ("turn", "user") and len(entry.text) <= AT_ONCE:
                named = [who for part in self._reading(entry).parts for who in part.each("who")]
                beings[:0] = [self.people.meant_by(who) for who in named if not is_pronoun(who)]
                beings[:0] = self.people.named_in(entry.text)
            if others := [being for being in beings if being != ME]:
                return others[-1]
        return None

    def take_along(self, change: Fact, ended: Sequence[Fact]) -> None:
        """Makes history of the ended facts of one turn, and of their dates and doses."""
        heads = {fact.span for fact in ended if attribute_of(fact) not in DEPENDENT}
        for other in facts_from(self._store, ended[0].entry):
            depends = attribute_of(other) in DEPENDENT and other.span in heads
            if other.current and (depends or other in ended):
                fold_into(self._store, change, other)

    def merge_duplicates(self) -> None:
        """Two copies of the memory can each learn the same thing before they sync."""
        for first, *others in likely_duplicates(self._store):
            with self._store.transaction():
                for other in others:
                    if repeats(other, [first]) and not other.pinned:
                        fold_into(self._store, first, other)

    def _reading(self, entry: Entry) -> Reading:
        return self._reader.read(entry.text, context_for(self._store, entry, entry.text))

    def _focus_for(self, entry: Entry, reading: Reading) -> Being | None:
        owners = (told.owner or opening_pronoun(p) for p in reading.parts for told in p.tellings)
        return self.focus(entry.parent) if any(o and is_pronoun(o.text) for o in owners) else None

    def _learn_a_slice(self, entry: Entry) -> None:
        store, text = self._store, entry.text
        identity, start = store.local(PROGRESS, ["", 0])
        if identity != entry.id:
            parts = self._reader.read(text).parts
            pasted = 2 * sum(part.act == "quote" for part in parts) > len(parts)
            start = len(text) if pasted or is_pretence(store, entry) else 0
        whole = sentences(text[start : start + _SLICE])[:-1]
        end = start + (whole[-1][1] if whole and start + _SLICE < len(text) else _SLICE)
        piece = replace(entry, text=text[start:end])
        told = told_in(self._reader.read(piece.text), piece, self.people, None, self.pairs)
        self._file_all(entry, [each.moved(start) for each in told])
        store.set_local(PROGRESS, [entry.id, end])
        if end >= len(text):
            mark_learned(store, entry.id)

    def _file_all(self, entry: Entry, told: list[Told]) -> list[Fact]:
        """What was misspoken is filed only as denied, and only if nothing puts it right."""
        wrong = [each.claim.value for each in told if each.telling.state == "wrong"]
        told = [each for each in told if each.telling.state != "wrong"] or told
        return [fact for each in told if (fact := self._file(entry, each, wrong))]

    def _file(self, entry: Entry, told: Told, wrong: list[str]) -> Fact | None:
        store, claim, telling = self._store, told.claim, told.telling
        span = (told.clause.start, told.clause.end)
        identity = fact_id(entry, (telling.value.start, telling.value.end))
        if graves(store, identity) or get_fact(store, identity):
            return None
        corrects = telling.state in ("fix", "wrong") or telling.attribute == "same"
        may_replace = telling.confidence >= _MAY_REPLACE
        if corrects and not may_replace:
            return None
        if corrects and telling.state != "wrong" and (fact := self._slip(entry, told, wrong)):
            if is_secret(store, fact):
                mark_secret(store, entry)
            mend = add_fact(
                store, mended(fact, told), entry, span, after=fact, identity=identity,
                how="corrected" if telling.state == "fix" else "inferred",
            )  # fmt: skip
            if telling.confidence < _SURE:
                mark_unsure(store, mend)
            return mend
        known = self._known_of(claim)
        if telling.attribute == "same" or repeats(claim, known):
            return None
        # Two values in one breath are both meant, unless one is said to have ended.
        earlier = [fact for fact in known if fact.entry != entry.id or told.is_a_change_from(fact)]
        rivals = replaced(self.pairs, told, earlier)
        if (telling.state == "wrong" and not rivals) or (rivals and not may_replace):
            return None
        newer = [fact for fact in rivals if _outranks(fact, entry)] or self._successors(told, known)
        with store.transaction():
            fact = add_fact(
                store, claim, entry, span, identity=identity,
                how="corrected" if corrects and rivals else "inferred",
                after=rivals[-1] if rivals and not newer else None,
                before=newer[-1] if newer else None,
            )  # fmt: skip
            for rival in [] if newer else rivals[:-1]:
                fold_into(self._store, fact, rival)
            if telling.confidence < _SURE and not newer:
                mark_unsure(store, fact, rivals)
        return fact

    def _slip(self, entry: Entry, told: Told, wrong: list[str]) -> Fact | None:
        """It was said, or recalled, in the last few turns, or else it is the value denied."""
        denied = ((f, v) for v in wrong for f in self._known_of(replace(told.claim, value=v)))
        recent = [fact for fact, value in denied if folded(value) == folded(fact.value)]
        for earlier in islice(ancestry(self._store, entry.parent), 4):
            if recent:
                break
            recent = [fact for fact in self._facts_in(earlier) if fact.current]
        fact = slip(told, wrong, recent)
        # "Dr Lee, no sorry, Dr Li" mends itself, and leaves the turn before alone.
        is_denied = fact and any(folded(v) in folded(fact.statement) for v in wrong)
        return fact if is_denied or not wrong else None

    def _successors(self, told: Told, known: list[Fact]) -> list[Fact]:
        """The present value, of which "I used to…" tells the history."""
        claim = told.claim
        if told.telling.state not in ("past", "end") or not told.has_one_value:
            return []
        alike = (fact for fact in known if fact.relation == attribute_of(claim))
        return [fact for fact in alike if not told.is_about(fact)]

    def _keep_as_said(self, entry: Entry, span: tuple[int, int]) -> list[Fact]:
        words, identity = entry.text[slice(*span)].strip(), fact_id(entry, span)
        if graves(self._store, identity) or get_fact(self._store, identity):
            return []
        claim = Claim(USER, "said", words, as_sentence(turned(made_absolute(words, entry.at))))
        return [add_fact(self._store, claim, entry, span, identity=identity)]

    def _facts_in(self, entry: Entry) -> list[Fact]:
        """That a turn of the user's gave, or that a reply of Echo's recalled."""
        recalled = (get_fact(self._store, ref) for ref in entry.data.get("facts", ()))
        return [*facts_from(self._store, entry.id), *filter(None, recalled)]

    def _known_of(self, claim: Claim) -> list[Fact]:
        """Its owner's current facts that the claim could repeat or replace, oldest first."""
        subjects = self.people.of(claim.subject).subjects
        topics = [topic_of(attribute) for attribute in kindred(attribute_of(claim))]
        found = facts_about(self._store, content_words(f"{claim.relation} {claim.value}"), 40)
        found += facts_on(self._store, subjects, topics, newest=30)
        theirs = {fact.id: fact for fact in found if fact.subject in subjects}
        return sorted(theirs.values(), key=lambda fact: (fact.said_at, fact.span))


def _outranks(fact: Fact, entry: Entry) -> bool:
    """An import or a paste is learned late, and does not undo what was said or edited since."""
    is_late = entry.batch or len(entry.text) > AT_ONCE
    return bool(is_late or fact.how == "edited") and entry.at < fact.said_at


def fact_id(entry: Entry, span: tuple[int, int]) -> str:
    """The same on every replica that learns from this turn."""
    return hashlib.sha256(f"{entry.id} {span}".encode()).hexdigest()[:32]
