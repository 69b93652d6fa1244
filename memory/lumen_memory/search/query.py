"""Reads a query: its terms, whose words it is after, and the time that it asks about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from lumen_common.dates import Period, find_periods
from lumen_common.text import FUNCTION_WORDS, HAN, bare, is_han, stem, terms, units
from lumen_memory.search.form import Form, form_of
from lumen_memory.store import storable

_MAX_CHARACTERS = 600  # of a longer text, both ends are read: that is where its question is
_MAX_TERMS = 32
_MAX_PERIODS = 4

# Words about the asking itself, which the answer won't hold.
_FRAMING = re.compile(
    r"\b(?:(?:kinds?|types?|sorts?) of|mention(?:s|ed)?|describe[sd]?|says?|said|according to"
    r"|recently|likely|(?:do )?you (?:remember|recall)|tell me|told (?:me|you)|tell you"
    r"|(?:talk|chat)(?:t?ed|ing)? about|discuss(?:ed)?)\b"
    r"|曾经?|记得|提到|提过|分享|哪些|告诉|[这那]一?天|关于|具体|聊[了过到]|话题|对吗",
    re.I,
)
_ECHOS_WORDS = re.compile(
    r"\b(?:you|echo)(?:'ve| have| had| just| once| ever)* (?:said|told|gave|wrote|taught|made"
    r"|came up|(?!remembered|learned|noted|stored|saved)\w{3,}ed)\b"
    r"|\bdid (?:you|echo)(?: just| ever)? (?!know|remember|learn|hear|note)"
    r"|\byour (?:\w+ )?(?:advice|suggestion|recommendation|answer|tip|idea|recipe|poem|joke)s?\b"
    r"|(?<![和跟给向对与同诉问])你(?:(?!记得|知道)[^我，。？]){0,8}?(?:[给跟和对向为帮]我)?"
    r"(?:(?!记得|知道)[^我，。？]){0,3}(?:推荐|建议|告诉|教|说|讲|提|写|介绍|分享|给[了过])|你的(?:建议|推荐|回答)",
    re.I,
)
_OWN_LIFE = re.compile(r"\b(?:i|my|mine|we|our)\b|我", re.I)
_REQUEST = re.compile(r"\b(?:tell|show|remind|list|summari[sz]e|recap)\b|告诉|总结|回顾|说说", re.I)
_LOOKS_BACK = re.compile(r"\b(?:did|was|were|had|have|has|said|told|\w{3,}ed)\b|[了过说聊]", re.I)
_LOOKS_AHEAD = re.compile(r"\b(?:will|is|am|are|should|do I|going to)\b|'ll\b|要|打算|安排", re.I)
_RANGE = re.compile(r"(?:\bbetween .* and | (?:to|until|through) |[到至])$", re.I)
_WANTS = {
    "time": r"\bwhen\b|how long|(?:what|which) (?:year|month|day|date)|日期|什么时候|哪一?天|多久",
    "number": r"how (?:many|long|old|much|often)|多少|几[个次岁点]",
    "name": r"\b(?:where|who|which|names?|called|titles?|books?|movies?|films?|games?|countr\w+"
    r"|city|cities)\b|名字|叫什么|哪|谁",
    "question": r"\b(?:i|we) (?:ask|asked)\b|\bmy questions?\b|我[^，。]{0,6}(?:问|咨询)(?!题)",
    "history": r"\b(?:before|used to|previous|previously|earlier|former|old)\b|以前|之前|原来|从前",
}

Days = tuple[int, int]  # the first and the last, as ordinals


@dataclass(frozen=True)
class Query:
    text: str
    as_told: str  # without its dates, and in the first person of the speaker that it names
    terms: dict[str, str]  # each with an English word that it stems from, or ""
    speakers: list[str]
    role: str | None  # whose words it is after, if it shows
    said: list[Days]  # when the answer may have been said
    about: list[Days]  # what time the answer may be about
    wants: frozenset[str]


def read_query(text: str, now: datetime, known_speakers: Iterable[str]) -> Query:
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    text = storable(text).strip()
    periods = _periods(text, now)
    undated = text
    for start, stop in (period.span for period in periods):
        undated = undated[:start] + " " * (stop - start) + undated[stop:]
    named = speakers_named(undated, known_speakers)
    topic = undated
    for mention in named.values():
        topic = mention.sub(" ", topic)
    found = _terms(_FRAMING.sub(" ", topic)) or ({} if periods else _terms(undated))
    # "Born in 1984" holds the year as a word, and "on Fridays" the day.
    for period in periods:
        words = text[slice(*period.span)]
        found |= dict.fromkeys(re.findall(r"\b1\d{3}\b", words) + _weekdays(words), "")
    days = [(period.first.toordinal(), period.last.toordinal()) for period in periods]
    # "What should I cook today?" is not after what was said today.
    looks_back = _LOOKS_BACK.search(text) or not found
    return Query(
        text=text,
        as_told=" ".join(_in_first_person(undated, list(named.values())).split()) or text,
        terms=found,
        speakers=list(named),
        role="assistant"
        if _ECHOS_WORDS.search(text)
        else "user"
        if _OWN_LIFE.search(text)
        else None,
        said=[(first, last) for first, last in days if looks_back or last < now.toordinal()],
        about=days,
        wants=frozenset(want for want, cue in _WANTS.items() if re.search(cue, text, re.I)),
    )


def _periods(text: str, now: datetime) -> list[Period]:
    form = form_of(text)
    if Form.OF_SELF in form and Form.ASKS not in form and not _REQUEST.search(text):
        return []  # "I saw Ann yesterday" tells of a time, and asks about none
    periods = _with_ranges(text, find_periods(text, now))
    if not _LOOKS_AHEAD.search(text):
        past = _with_ranges(text, find_periods(text, now, prefer="past"))
        periods += [period for period in past if period not in periods]
    return periods[:_MAX_PERIODS]


def _with_ranges(text: str, periods: list[Period]) -> list[Period]:
    """Joins two dates that bound a range, as in "between X and Y" or X到Y."""
    joined: list[Period] = []
    for period in periods:
        if (
            joined
            and _RANGE.search(text[: period.span[0]])
            and period.span[0] - joined[-1].span[1] < 10
        ):
            start = joined.pop()
            first = start.first
            if not start.relative:  # it may lack the year that the end has
                end = datetime.combine(period.last, datetime.min.time())
                again = find_periods(text[slice(*start.span)], end, prefer="past")
                first = again[0].first if again else first
            period = replace(
                period, span=(start.span[0], period.span[1]), first=min(first, period.first)
            )
        joined.append(period)
    return joined


def _weekdays(words: str) -> list[str]:
    return terms(" ".join(re.findall(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day", words, re.I)))


def _terms(text: str) -> dict[str, str]:
    words = {stem(bare(unit)): bare(unit) for unit in units(text) if not is_han(unit)}
    found = list(dict.fromkeys(terms(text)))
    if len(found) > _MAX_TERMS:  # longer terms are the rarer ones
        found = sorted(found, key=lambda term: -len(term.encode()))[:_MAX_TERMS]
    return {term: words.get(term, "") for term in found}


def speakers_named(text: str, speakers: Iterable[str]) -> dict[str, re.Pattern[str]]:
    """The speakers that the text names, in its order, each with a pattern for the mention."""
    found = []
    for speaker in speakers:
        first_name = next(iter(speaker.split()), "")
        if len(first_name) < 2 or first_name.lower() not in text.lower():
            continue
        edge = "" if is_han(first_name) else rf"[^\W{HAN}]"
        names = f"(?:{re.escape(speaker)}|{re.escape(first_name)})"
        mention = re.compile(
            rf"(?<!{edge}){names}(?P<owns>['’]s?)?(?!{edge})" if edge else f"{names}(?P<owns>的)?",
            re.NOFLAG if first_name.lower() in FUNCTION_WORDS else re.I,  # Will, and "will"
        )
        if match := mention.search(text):
            found.append((match.start(), speaker, mention))
    return {speaker: mention for _, speaker, mention in sorted(found, key=lambda f: f[:2])}


def _in_first_person(text: str, mentions: list[re.Pattern[str]]) -> str:
    """People don't call themselves by name, so this is closer to what they said."""
    for index, mention in enumerate(mentions):
        english, chinese = (("you", "your"), "你") if index else (("I", "my"), "我")
        for match in reversed(list(mention.finditer(text))):
            pronoun = english[bool(match["owns"])]
            if is_han(match[0]):
                pronoun = chinese + (match["owns"] or "")
            text = text[: match.start()] + pronoun + text[match.end() :]
    if mentions:
        text = re.sub(r"\b(?:his|her)\b", "my", re.sub(r"\bs?he\b", "I", text))
    return text
