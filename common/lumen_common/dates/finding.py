"""Finds the days and periods that a text names, and resolves them against when it was said.

"Last Tuesday" is the most recent Tuesday and "next Friday" the coming one; neither is today.
上周二, 下周五 and "Friday next week" go by calendar weeks, which start on Monday.
Habits ("every Monday") and durations ("for two weeks") are no periods.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from lumen_common._says import Language, say
from lumen_common.dates import chinese as zh
from lumen_common.dates import english as en
from lumen_common.dates.reckoning import Moment, Stretch, Tense
from lumen_common.text import HAN, is_chinese

_REACH = 120  # how many characters around an expression are read for its tense
_CLAUSE_END = re.compile(r"[.!?;。！？；，\n]|,? but |, (?:and|so) | and (?=(?:I|we)\b)")
# Most texts name no time, and one look for these spares them every rule.
_ENGLISH_CUE = re.compile(
    r"\d|day|night|week|month|year|decade|morning|noon|evening|tomorrow|tmrw|spring|summer|autumn"
    r"|fall|winter|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri)",
    re.I,
)
_CHINESE_CUE = re.compile("[天日号早晚夜儿周期拜月年季]")
_OWN_PREPOSITION = re.compile(r"\b(?:on|in) $", re.I)
_NEEDS_NO_PREPOSITION = re.compile(
    r"\b(?:since|until|till|by|from|for|before|after|of|about|than|to|during|over|around|through"
    r"|between) $",
    re.I,
)
_PART_OF_DAY = re.compile(r" (?:morning|afternoon|evening|night)\b")
_IS_SUBJECT = re.compile(r"['’]s\b| (?:is|was|will be|has been)\b", re.I)


@dataclass(frozen=True)
class Period:
    span: tuple[int, int]
    first: date
    last: date
    relative: bool  # whether the words would mean another time if said on another day
    wording: str  # the absolute form, in the text's language, that can replace the span


def find_periods(text: str, said_at: datetime, *, prefer: Tense | None = None) -> list[Period]:
    """In the order of the text. `prefer` overrides the tense, for "on Friday" or "in May"."""
    today = said_at.date()
    periods: list[Period] = []
    readings = sorted(_readings(text, today, prefer), key=lambda r: (r[0].start(), -r[0].end()))
    reached = 0
    for match, stretch, chinese in readings:
        if match.start() < reached:
            continue
        reached = match.end()
        if stretch is None:
            continue
        span, wording = (
            (match.span(), zh.word(stretch)) if chinese else _in_english(match, stretch, today)
        )
        periods.append(Period(span, stretch.first, stretch.last, stretch.relative, wording))
    return periods


def without_periods(text: str, said_at: datetime) -> str:
    """With a comma in the place of each, so that none is taken for an amount."""
    for period in reversed(find_periods(text, said_at)):
        text = f"{text[: period.span[0]]}, {text[period.span[1] :]}"
    return text


def with_dates(words: str, said_at: datetime, language: Language) -> str:
    """The exact words in quotation marks, and beside them the date of each relative time."""
    meanings = dict.fromkeys(
        say(language, "quote.meaning", words=words[slice(*period.span)], date=period.wording)
        for period in find_periods(words, said_at)
        if period.relative
    )
    dates = say(language, "words.comma").join(meanings)
    return say(language, "quote.dated" if dates else "quote.plain", words=words, dates=dates)


def made_absolute(text: str, said_at: datetime) -> str:
    """The text reworded to read true on any later day. It is no longer a quote."""
    for period in reversed(find_periods(text, said_at)):
        if not period.relative:
            continue
        (start, end), wording = period.span, period.wording
        if period.first == period.last and (part := _PART_OF_DAY.match(text, end)):
            end, wording = part.end(), re.sub(r"(?=\d)", f"the{part[0]} of ", wording, count=1)
        text = text[:start] + wording + text[end:]
    return text


def format_date(day: date, chinese: bool) -> str:
    return zh.format_day(day) if chinese else en.format_day(day)


def _readings(
    text: str, today: date, prefer: Tense | None
) -> Iterator[tuple[re.Match[str], Stretch | None, bool]]:
    """Every match with its meaning, which is None for a habit or an impossible date."""
    rules = [
        *(en.rules if _ENGLISH_CUE.search(text) else ()),
        *(zh.rules if _CHINESE_CUE.search(text) else ()),
    ]
    chinese_text = is_chinese(text)
    for pattern, read in rules:
        for match in pattern.finditer(text):
            before = text[max(0, match.start() - _REACH) : match.start()]
            after = text[match.end() : match.end() + _REACH]
            chinese = bool(re.search(f"[{HAN}]", match[0])) or chinese_text
            language = zh if chinese else en
            if language.RECURS_BEFORE.search(before) or en.RECURS_AFTER.match(after):
                yield match, None, chinese
                continue
            if before.rfind("《") > before.rfind("》"):
                continue  # part of a title
            tense = language.tense_of(_CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0])
            narrates = tense == "past" and prefer != "future"
            try:
                stretch = read(match, Moment(today, prefer or tense, narrates))
            except (ValueError, OverflowError, KeyError):  # 30 February, or past the calendar
                yield match, None, chinese
                continue
            if stretch:
                yield match, stretch, chinese


def _in_english(match: re.Match[str], stretch: Stretch, today: date) -> tuple[tuple[int, int], str]:
    """The span and wording, with the one preposition that the sentence needs."""
    text, (start, end) = match.string, match.span()
    preposition, wording = en.word(stretch, today)
    if wording.startswith(("on ", "in ")):
        preposition, wording = wording[:2], wording[3:]
    before = text[max(0, start - 12) : start]
    if preposition and (own := _OWN_PREPOSITION.search(before)):
        start -= len(own[0])
    elif _NEEDS_NO_PREPOSITION.search(before) or _IS_SUBJECT.match(text, end):
        preposition = ""
    wording = f"{preposition} {wording}".lstrip()
    opens_sentence = re.search(r"(?:^|[.!?]\s+|\n)$", text[max(0, start - 4) : start])
    if opens_sentence and text[start].isupper():
        wording = wording[0].upper() + wording[1:]
    return (start, end), wording
