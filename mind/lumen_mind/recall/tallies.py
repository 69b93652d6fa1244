"""Says a list, a count or a total of happenings, with what went into it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from lumen_common import listed
from lumen_common.dates import format_date, without_periods
from lumen_common.numbers import figures
from lumen_common.text import content_words, is_chinese, is_han, shortened
from lumen_mind.dialogue import Turn
from lumen_mind.learn import turned
from lumen_mind.recall.amounts import (
    CALENDAR,
    CURRENCIES,
    TIMES,
    Amount,
    amounts_in,
    totals,
    units_in,
)
from lumen_mind.recall.happenings import Happening

_MOST_LISTED, _MOST_SHOWN = 12, 6  # happenings in a list, and behind a figure
_SHORT, _LONGEST_NAME = 190, 60  # characters


def as_list(happenings: Sequence[Happening], turn: Turn) -> str:
    things = _things(happenings, turn, _MOST_LISTED, short=False)
    return turn.say("events.list", count=len(happenings), things=things)


def as_count(happenings: Sequence[Happening], question: str, turn: Turn) -> str:
    """ "Went twice" counts for two, and "caught 12 bass" for twelve if bass are asked about."""
    asked = {unit.kind for unit in units_in(question, turn.now)}
    if all(any(a.kind in asked - {TIMES} for a in _amounts(each, question)) for each in happenings):
        return as_total(happenings, question, turn) or ""
    number = sum((_counts_for(each, question, TIMES in asked) for each in happenings), Fraction(0))
    return turn.say("events.count", number=figures(number, 2), things=_things(happenings, turn))


def as_total(happenings: Sequence[Happening], question: str, turn: Turn) -> str | None:
    """None if no amount is known. Units of different kinds are never added together."""
    wanted = units_in(question, turn.now)
    measured = [(each, _amounts(each, question)) for each in happenings]
    kinds = _kinds_meant([amount for _, amounts in measured for amount in amounts], wanted)
    measured = [(each, [a for a in amounts if a.kind in kinds]) for each, amounts in measured]
    if not (counted := [each for each, amounts in measured if amounts]):
        return None
    sums = totals([amount for _, amounts in measured for amount in amounts], wanted)
    total = listed(turn.language, [str(amount) for amount in sums])
    things = _things(counted, turn)
    if missing := len(happenings) - len(counted):
        return turn.say("events.part_total", total=total, things=things, count=missing)
    return turn.say("events.total", total=total, things=things)


def as_difference(happenings: Sequence[Happening], question: str, turn: Turn) -> str | None:
    """None unless they are two, with amounts of one kind."""
    amounts = [amount for each in happenings for amount in _amounts(each, question)[:1]]
    if len(amounts) != 2:
        return None
    less, more = sorted(amounts, key=lambda amount: amount.size)
    gaps = totals([more, replace(less, number=-less.number)])
    things = _things(happenings, turn)
    return turn.say("events.difference", gap=gaps[0], things=things) if len(gaps) == 1 else None


def when(happening: Happening, turn: Turn) -> str:
    wording = happening.period.wording if happening.period else ""
    if (
        happening.first != happening.last
        and wording
        and is_chinese(wording) == (turn.language == "zh")
    ):
        return wording
    first, last = (
        format_date(day, turn.language == "zh") for day in (happening.first, happening.last)
    )
    return first if first == last else turn.say("events.stretch", first=first, last=last)


def name_of(happening: Happening, most: int = _LONGEST_NAME) -> str:
    return shortened(turned(happening.fact.value), most)


def _amounts(happening: Happening, question: str) -> list[Amount]:
    """Those that were filed, or else those in its words that have a unit or are asked about."""
    if filed := [amount for words in happening.amounts for amount in amounts_in(words)]:
        return filed
    fact = happening.fact
    for words in (fact.value, fact.quote * happening.alone):
        amounts = amounts_in(without_periods(words, fact.said_at))
        if found := [a for a in amounts if a.is_measured or _is_asked(a, question)]:
            return found
    return []


def _kinds_meant(amounts: Sequence[Amount], wanted: Sequence[Amount]) -> set[str]:
    """Those asked for, or else all but a stray one, such as one price among many distances."""
    uses = Counter(amount.kind for amount in amounts)
    asked = uses.keys() & {unit.kind for unit in wanted} - {CALENDAR, TIMES}
    usual = {kind for kind in uses if 2 * uses[kind] >= max(uses.values())}
    return asked or usual | ({*CURRENCIES, ""} if usual & {*CURRENCIES, ""} else set())


def _is_asked(amount: Amount, question: str) -> bool:
    if is_han(amount.unit):
        return amount.unit in question
    return amount.kind in content_words(question)


def _counts_for(happening: Happening, question: str, of_times: bool) -> Fraction:
    amounts = [*_amounts(happening, question), *amounts_in(happening.fact.value)]
    for amount in amounts:
        is_a_thing = not (of_times or amount.is_measured) and _is_asked(amount, question)
        if amount.kind == TIMES or is_a_thing:
            return amount.number
    return Fraction(1)


def _things(
    happenings: Sequence[Happening], turn: Turn, most: int = _MOST_SHOWN, short: bool = True
) -> str:
    """The latest few. A short answer leaves out their dates if those would make it long."""
    earlier = len(happenings[:-most])
    rest = [turn.say("events.earlier", count=earlier)] if earlier else []
    latest = happenings[-most:]
    for dates, room in ((True, _LONGEST_NAME), (False, _LONGEST_NAME), (False, _SHORT // most)):
        things = listed(turn.language, [*(_thing(h, turn, dates, room) for h in latest), *rest])
        if not short or len(things) <= _SHORT:
            break
    return things


def _thing(happening: Happening, turn: Turn, dated: bool, room: int) -> str:
    name = name_of(happening, room)
    amounts = happening.amounts or [str(amount) for amount in _amounts(happening, "")]
    details = [words for words in amounts if words not in name] + [when(happening, turn)] * dated
    if not details:
        return name
    return turn.say("events.thing", name=name, details=turn.say("events.comma").join(details))
