"""Answers questions that list, count, total, date or order what happened. No model writes these."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from lumen_common import ties
from lumen_common.dates import Period, find_periods
from lumen_common.text import content_words, has_word_of, is_han, is_pronoun, units
from lumen_memory.profile import People, bare
from lumen_memory.store import USER, Store, ancestry
from lumen_mind.dialogue import Answer, Snippet, Turn
from lumen_mind.learn import speaks_of_self
from lumen_mind.recall import intervals, tallies
from lumen_mind.recall.amounts import CALENDAR, amounts_in
from lumen_mind.recall.event_finder import EventFinder, Match, lacks_its_name
from lumen_mind.recall.evidence import Evidence, Query
from lumen_mind.recall.happenings import Happening
from lumen_mind.recall.operands import about_one, things_in
from lumen_mind.understand import Part, Reader, context_for

ACTS = ("ask.list", "ask.count", "ask.total", "ask.since", "ask.order")
_OPEN_ENDED = re.compile(r"\b(?:since|after)\b|以来|以后|之后|到现在|至今", re.I)
_UP_TO = re.compile(r"\b(?:before|until)\b|(?:[月日号年]份?)(?:以前|之前)", re.I)
_LOOK_BACK, _MOST_SNIPPETS, _MOST_ADDED = 6, 12, 6


class Events:
    def __init__(self, store: Store, finder: EventFinder, reader: Reader, people: People) -> None:
        self._store, self._finder, self._reader, self._people = store, finder, reader, people

    def answer(self, part: Part, turn: Turn, query: Query) -> Answer | None:
        """None if there is nothing to go on, or it is another sort of question."""
        of_amounts = part.act == "ask.total" or (part.act, part.attribute) == ("ask", "amount")
        if of_amounts and (reckoned := self._reckoned(part, turn, query)):
            return reckoned
        if part.act not in ACTS:
            return None
        whats, time = self._asked_for(part, turn)
        subjects = self._subjects(part, turn)
        if part.act == "ask.since" or (part.act == "ask.order" and len(whats) > 1):
            others = [subject for subject in subjects if subject != USER]
            is_theirs = others and len(whats) == 1 and not self._named_in(whats[0])[0]
            theirs = self._dated(part, turn, query, whats, others) if is_theirs else None
            return theirs or self._dated(part, turn, query, whats, subjects)
        fits, question = _within(time, turn), part.text
        if whats:
            meant = (h for what in whats for h in self._meant(what, part, turn, subjects, fits))
            found = list({each.fact: each for each in meant}.values())
        else:
            found = list(filter(fits, self._finder.all(subjects))) if _days(time, turn) else []
        stated, parts = self._finder.figures(query) if part.each("what") else ([], [])
        parts = [h for h in parts if fits(h) and not all(lacks_its_name(h, w) for w in whats)]
        found = self._finder.once_each(_with_parts(found, parts))
        if not found or (part.act != "ask.list" and _is_stated(stated, found, bool(time))):
            return None
        if part.act == "ask.total":
            say = tallies.as_total(found, question, turn)
        elif part.act == "ask.count":
            say = tallies.as_count(found, question, turn)
        else:
            say = tallies.as_list(found, turn)
        return _answer(say, found) if say else None

    def _meant(
        self,
        what: str,
        part: Part,
        turn: Turn,
        subjects: list[str],
        fits: Callable[[Happening], bool],
    ) -> list[Happening]:
        # No one remark answers "how many?", so the pair reader is asked which ones there were.
        noun = next((w for w in part.each("what") if w in what and content_words(w)), what)
        question = part.text if part.act == "ask.total" else turn.say("events.which", what=noun)
        return [match.happening for match in self._finder.meant(what, question, subjects, fits)]

    def _reckoned(self, part: Part, turn: Turn, query: Query) -> Answer | None:
        """The sum of a few named things, or the difference between two."""
        adds = part.act == "ask.total"
        whats = things_in(part)
        if not 1 < len(whats) <= _MOST_ADDED or (adds and part.slot("time")):
            return None
        asking = replace(query, attribute="amount", who="", beings=())
        found = self._finder.amounts_of(
            {what: replace(asking, text=about_one(what, part)) for what in whats}
        )
        say = (tallies.as_total if adds else tallies.as_difference)(found, part.text, turn)
        return _answer(say, found) if say else None

    def _asked_for(self, part: Part, turn: Turn) -> tuple[list[str], str]:
        """The things and the time. A follow-up takes what it leaves out from the last question."""
        named = [words for words in things_in(part) if content_words(words)]
        is_whole = named and not any(map(is_pronoun, things_in(part)))
        if is_whole or _asks_for_everything(part):
            return named, part.slot("time")
        before = [p for p in turn.reading.of(*ACTS) if p.span.start < part.span.start][::-1]
        leaf = turn.entry.parent if turn.entry else None
        for entry in islice(ancestry(self._store, leaf), _LOOK_BACK):
            if (entry.kind, entry.role) == ("turn", "user"):
                context = context_for(self._store, entry, entry.text)
                if not (asked := self._reader.read(entry.text, context).of(*ACTS)):
                    break
                before += asked[::-1]
        for earlier in before:
            if whats := [words for words in things_in(earlier) if content_words(words)]:
                times = (each.slot("time") for each in (part, *before[: before.index(earlier) + 1]))
                return whats + named, next(filter(None, times), "")
        if not named and part.act in ("ask.count", "ask.total"):  # the reader marked no thing
            rest = part.text.replace(part.slot("time"), "")
            named = [rest] if content_words(rest) and speaks_of_self(rest) else []
        return named, part.slot("time")

    def _subjects(self, part: Part, turn: Turn) -> list[str]:
        """Someone who is named outside the things asked for is the one who did them."""
        if turn.speaker:
            return [turn.speaker]
        rest = part.text
        for words in part.each("what"):
            rest = rest.replace(words, " ")
        others, known = self._named_in(rest)
        if others and part.act not in ("ask.since", "ask.order"):
            return known
        return [USER, *self._named_in(part.text)[1]]

    def _named_in(self, text: str) -> tuple[bool, list[str]]:
        """Whether anyone is, and the subjects that Echo has for them."""
        words = [bare(word) for word in units(text) if bare(word) in ties()]
        words += [tie for tie in ties() if is_han(tie) and len(tie) > 1 and tie in text]
        beings = [being for word in words for being in self._people.called(word)]
        beings += self._people.named_in(text)
        return bool(words or beings), [subject for being in beings for subject in being.subjects]

    def _dated(
        self, part: Part, turn: Turn, query: Query, whats: list[str], subjects: list[str]
    ) -> Answer | None:
        options = [self._datings(what, turn, query, subjects) for what in whats]
        if not options or not all(options):
            return None
        if len(whats) == 1:
            found = _around(options[0], turn.now.date())
            return _answer(intervals.from_today(found, part.text, turn), found) if found else None
        found = [_begun(max(each, key=lambda h: (bool(h.period), h.day))) for each in options]
        if len({each.fact.id or each.fact.quote for each in found}) < len(found):
            return None  # one happening can't be both
        named = [
            replace(h, fact=replace(h.fact, value=w)) for h, w in zip(found, whats, strict=True)
        ]
        if part.act == "ask.since" and len(named) == 2:
            return _answer(intervals.between(named, part.text, turn), found)
        return _answer(intervals.in_order(named, turn), found)

    def _datings(self, what: str, turn: Turn, query: Query, subjects: list[str]) -> list[Happening]:
        """The happenings that the words mean best. A plan counts only if it has a date."""
        question = turn.say("events.when", what=what)
        matches = self._finder.meant(
            what, question, subjects, lambda each: bool(each.period) or each.fact.topic == "did"
        )
        if sure := [match.happening for match in matches if match.share == 1]:
            return sure
        asking = replace(query, text=question, attribute="date", who="", beings=())
        mentioned = self._finder.mentioned(what, asking)
        if mentioned and (mentioned.period or _lasted(mentioned) or not matches):
            return [mentioned]
        return [match.happening for match in sorted(matches, key=_fit)[-1:]]


def _with_parts(filed: list[Happening], parts: list[Happening]) -> list[Happening]:
    """What only the pair reader found is added, and gives its amount to a deed that has none."""
    found = list(filed)
    for part in parts:
        same = [h for h in filed if h.entry.id == part.entry.id]
        if not same:
            found.append(part)
        elif len(same) == 1 and not same[0].amounts and same[0] in found:
            found[found.index(same[0])] = replace(same[0], amounts=part.amounts)
    return found


def _is_stated(stated: Sequence[Evidence], found: Sequence[Happening], in_a_time: bool) -> bool:
    """Whether the user gave the figure themselves ("that's 14 so far"), with nothing since."""
    of_a_day = {h.entry.id for h in found[1:] if h.period and h.first == h.last}
    totals = (each.remark.entry for each in stated if each.remark.entry.id not in of_a_day)
    last = max((entry.at for entry in totals), default=None)
    is_outrun = not last or any(each.entry.at > last for each in found)
    return not is_outrun and not (in_a_time and len(found) > 1)


def _asks_for_everything(part: Part) -> bool:
    """As "what did I do today?" does, but not "and today?" or "which of them did I do today?"."""
    stands_alone = speaks_of_self(part.text) and not has_word_of(part.text, "someone")
    return part.act == "ask.list" and bool(part.slot("time") and stands_alone)


def _fit(match: Match) -> float:
    return match.share + match.likeness


def _days(time: str, turn: Turn) -> tuple[date, date] | None:
    if not (periods := find_periods(time, turn.now, prefer="past")):
        return None
    first, last = min(p.first for p in periods), max(p.last for p in periods)
    if len(periods) == 1 and _OPEN_ENDED.search(time):
        return first, turn.now.date()
    if len(periods) == 1 and _UP_TO.search(time):
        return date.min, first - timedelta(days=1)
    return first, last


def _within(time: str, turn: Turn) -> Callable[[Happening], bool]:
    """What was done in that time, with appointments that have passed. Or else what is to come."""
    today = turn.now.date()
    first, last = _days(time, turn) or (date.min, date.max)

    def fits(happening: Happening) -> bool:
        topic = happening.fact.topic
        has_passed = topic == "event" and bool(happening.period) and happening.last < today
        return (topic == "did" or has_passed or first > today) and first <= happening.day <= last

    return fits


def _lasted(happening: Happening) -> timedelta | None:
    """The "three months" of "I've had it for three months", where no date was given."""
    amounts = [] if happening.period else amounts_in(happening.fact.quote)
    sizes = (amount.size for amount in amounts if amount.kind == CALENDAR)
    return next((timedelta(days=round(size)) for size in sizes if size < 40_000), None)


def _begun(happening: Happening) -> Happening:
    if not (lasted := _lasted(happening)):
        return happening
    start, slack = happening.day - lasted, lasted / 10
    return replace(happening, period=Period((0, 0), start - slack, start + slack, True, ""))


def _around(happenings: Sequence[Happening], today: date) -> list[Happening]:
    """The last one and the next. A bare mention, or a length of time, is no date to count from."""
    dated = [h for h in happenings if h.period or (h.fact.id and not _lasted(h))]
    past = [each for each in dated if each.day <= today]
    done = [each for each in past if each.fact.topic != "plan"] or past
    return [*done[-1:], *[each for each in dated if each.day > today][:1]]


def _answer(say: str, happenings: Sequence[Happening]) -> Answer:
    snippets = [
        Snippet(
            h.fact.statement,
            not h.entry.speaker,
            "fact" if h.fact.id else "turn",
            h.fact.id or h.entry.id,
            h.entry.id,
            h.entry.source_id or h.entry.id,
            "it is one of the things asked about",
        )
        for h in happenings
    ]
    return Answer("memory.answer", say, snippets[-_MOST_SNIPPETS:], cue="memory")
