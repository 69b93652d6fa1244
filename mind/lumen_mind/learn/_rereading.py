"""Reads again the turns that an earlier release learned from by rules.

A fact of those rules that the reader confirms is filed anew in its own place, one that it does not
confirm becomes history, and what the rules missed is added as of the day when it was said.
"""

import re
from dataclasses import replace

from lumen_memory.profile import attribute_of, kindred, state_of
from lumen_memory.store import (
    MASK,
    USER,
    Claim,
    Entry,
    Fact,
    facts_from,
    get_entry,
    get_fact,
    history,
    rereading,
    superseded_values,
)
from lumen_mind.learn._claims import Told, overlap
from lumen_mind.learn._learner import AT_ONCE, PROGRESS, Learner, fact_id
from lumen_mind.learn._revision import mended, repeats, replaced

_STANDS = 0.12  # the chance of an ending, below which the rules were wrong to see one
# Forgetting left such short values in other turns, where they gave no fact of their own.
_NOT_SWEPT = re.compile(r"[a-z]{1,4}|\d\d|.")


class Rereader(Learner):
    def __init__(self, learner: Learner) -> None:
        super().__init__(learner._store, learner._reader, learner.pairs)
        self.people = learner.people
        # Of the turn in hand: its id, and those of its facts that the reader has confirmed.
        self._turn, self._confirmed = "", set[str]()

    def step(self) -> bool:
        """Reads one turn, or a slice of a long one. False, with nothing written, if none waits."""
        store = self._store
        if rereading.sort_arrivals(store):
            return True
        if not (identity := rereading.next_to_reread(store)):
            return False
        entry = get_entry(store, identity)
        if not entry or entry.erased:
            rereading.mark_reread(store, identity)
            return True
        is_long, reading = len(entry.text) > AT_ONCE, self._reading(_blanked(entry))
        with store.transaction():
            if get_entry(store, identity) != entry:  # part of it was forgotten meanwhile
                return True
            if self._turn != identity or not is_long:
                self._turn, self._confirmed = identity, set()
                if is_long:
                    store.set_local(PROGRESS, ["", 0])
            if is_long:
                self._learn_a_slice(_blanked(entry))
            else:
                self.learn(_blanked(entry), reading)
            if not is_long or store.local(PROGRESS)[1] >= len(entry.text):
                self._finish(entry, is_secret=bool(reading.of("secret")))
        return True

    def _finish(self, entry: Entry, is_secret: bool) -> None:
        for fact in facts_from(self._store, entry.id):
            if rereading.is_by_rules(fact) and fact.id not in self._confirmed and not fact.pinned:
                self._retire(fact, entry)
        if is_secret:
            rereading.mark_secret(self._store, entry)
        rereading.mark_reread(self._store, entry.id)
        self._turn = ""

    def _file(self, entry: Entry, told: Told, wrong: list[str]) -> Fact | None:
        store, value = self._store, told.telling.value
        given = facts_from(store, entry.id)
        own = get_fact(store, fact_id(entry, (value.start, value.end)))
        old = self._counterpart(told, [fact for fact in given if fact != own])
        if old:
            self._confirmed.add(old.id)
        if old and own:  # the turn was learned here before the rules' fact arrived
            self._merge(old, own)
        elif old:
            self._confirm(entry, told, old)
        elif not self._is_done_with(entry, told, given):
            # Like imported history, it does not undo what was said or edited since.
            fact = super()._file(replace(entry, batch=entry.batch or "reread"), told, wrong)
            if fact and not fact.current and state_of(fact) == "now":
                rereading.move_to_its_time(store, fact)
            return fact
        return None

    def _keep_as_said(self, entry: Entry, span: tuple[int, int]) -> list[Fact]:
        """What the user asked to have remembered stays as the rules kept it."""
        given = facts_from(self._store, entry.id)
        self._confirmed |= {fact.id for fact in given}
        return [] if given or self._is_masked(entry) else super()._keep_as_said(entry, span)

    def _known_of(self, claim: Claim) -> list[Fact]:
        """But for the facts of turns that wait: each meets this one when its own time comes."""
        return [
            fact
            for fact in super()._known_of(claim)
            if fact.entry == self._turn or not rereading.awaits_rereading(self._store, fact.entry)
        ]

    def _counterpart(self, told: Told, given: list[Fact]) -> Fact | None:
        """The turn's fact that says the same, whether or not it has been filed anew elsewhere."""
        claim, value = told.claim, told.telling.value

        def fit(fact: Fact) -> tuple[bool, bool, bool]:
            return fact.value == claim.value, told.is_about(fact), fact.topic == claim.topic

        alike = [
            fact
            for fact in given
            if fact.span[0] < value.end and value.start < fact.span[1] and any(fit(fact))
            if fact.id not in self._confirmed and fact.topic != "change"
            if not self._is_the_readers(fact)
            # A history can't pass from the user to someone else.
            if (fact.subject == USER) == (claim.subject == USER)
            or len(history(self._store, fact)) == 1
        ]
        return max(alike, key=fit, default=None)

    def _confirm(self, entry: Entry, told: Told, old: Fact) -> None:
        store, claim, span = self._store, told.claim, (told.clause.start, told.clause.end)
        if old.how == "corrected" and (before := self._before(old)):
            claim = mended(before, told)
        if not (old.pinned or claim.topic == "same" or self._is_masked(entry, span)):
            rereading.refile(store, old, claim, span)
        known = [fact for fact in self._known_of(claim) if fact.entry != entry.id]
        if not history(store, old)[-1].current:  # it takes along only what the user never saw
            known = [f for f in known if f.said_at < entry.at and self._is_the_readers(f)]
        same = [fact for fact in known if repeats(claim, [fact])]
        for rival in dict.fromkeys([*same, *replaced(self.pairs, told, known)]):
            filed, other = get_fact(store, old.id), get_fact(store, rival.id)
            if filed and other and filed.thread != other.thread:
                rereading.join_threads(store, other, filed)

    def _merge(self, old: Fact, own: Fact) -> None:
        store, versions = self._store, history(self._store, old)
        if versions == [old] and old.current and not old.pinned:
            rereading.retire_unconfirmed(store, old)
        elif versions[-1].current and old.thread != own.thread:
            rereading.join_threads(store, old, own)
        elif own.current and rereading.is_retired_by_the_user(store, old):
            rereading.retire_unconfirmed(store, own)

    def _is_done_with(self, entry: Entry, told: Told, given: list[Fact]) -> bool:
        """Whether adding the claim could bring back what was forgotten, edited or ended since."""
        store, claim, value = self._store, told.claim, told.telling.value
        if self._is_masked(entry):
            return True
        may_linger = not given and _NOT_SWEPT.fullmatch(claim.value) and claim.topic != "did"
        if may_linger and rereading.was_forgetting_after(store, entry):
            return True
        for fact in (f for f in given if f.span[0] < value.end and value.start < f.span[1]):
            if any(version.how == "edited" for version in history(store, fact)):
                return True
            if rereading.is_retired_by_the_user(store, fact):
                return True
        alike = (ref for old, ref in superseded_values(store) if overlap(old, claim.value))
        return claim.topic != "did" and any(
            self._has_ended_since(entry, ended)
            for ref in alike
            if (ended := get_fact(store, ref)) and ended.entry != entry.id
            if ended.subject in self.people.of(claim.subject).subjects
            if attribute_of(ended) in ("", *kindred(attribute_of(claim)))
        )

    def _has_ended_since(self, entry: Entry, fact: Fact) -> bool:
        """The rules passed over a repeat, and then the fact that it repeats came to an end."""
        if rereading.is_retired_by_the_user(self._store, fact):
            return True
        later = [v for v in history(self._store, fact) if v.version > fact.version]
        return bool(later) and fact.said_at <= entry.at < later[0].said_at

    def _retire(self, fact: Fact, entry: Entry) -> None:
        before = self._before(fact) if fact.how == "inferred" else None
        stands = before and self.pairs.ends(before.value, before.quote, entry.shown) < _STANDS
        if before and stands and self._holds(before):
            rereading.retire_unconfirmed(self._store, fact, alone=True)
        elif fact.current:
            rereading.retire_unconfirmed(self._store, fact)

    def _before(self, fact: Fact) -> Fact | None:
        earlier = [v for v in history(self._store, fact) if v.version < fact.version]
        return earlier[-1] if earlier and earlier[-1].said_at <= fact.said_at else None

    def _holds(self, fact: Fact) -> bool:
        """Whether the user or the reader vouches for it."""
        entry = get_entry(self._store, fact.entry)
        if fact.pinned or not entry or not rereading.is_by_rules(fact):
            return True
        tellings = (t for part in self._reading(_blanked(entry)).parts for t in part.tellings)
        return any(overlap(telling.value.text, fact.value) for telling in tellings)

    def _is_the_readers(self, fact: Fact) -> bool:
        """The reader makes a fact's id from where its value stands."""
        if not (entry := get_entry(self._store, fact.entry)):
            return False
        places = re.finditer(re.escape(fact.value), entry.text)
        return any(fact.id == fact_id(entry, place.span()) for place in places)

    def _is_masked(self, entry: Entry, span: tuple[int, int] | None = None) -> bool:
        stored = get_entry(self._store, entry.id)
        return not stored or MASK in stored.text[slice(*span or (0, None))]


def _blanked(entry: Entry) -> Entry:
    """The reader has never met the mask. Spaces keep every offset."""
    return replace(entry, text=entry.text.replace(MASK, " "))
