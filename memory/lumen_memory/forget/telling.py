"""Which words give a fact away, and which turns tell it again."""

import re

from lumen_common.dates import find_periods
from lumen_common.text import (
    FUNCTION_WORDS,
    HAN,
    Folded,
    content_words,
    folded,
    has_question_mark,
    is_han,
)
from lumen_memory.forget.matching import Words
from lumen_memory.forget.vocabulary import chinese_names, is_chinese_word, is_english
from lumen_memory.store import Fact, Span

_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b", re.I)
_WORD = re.compile(rf"[{HAN}]+|\d+(?:[.,:/]\d+)+|[^\W{HAN}_]+")
_TOKEN = re.compile(rf"[{HAN}]|[^\W{HAN}_]+")
_LONG_WORD = 9  # letters
_PLACES = ("home", "origin")  # topics whose values much other talk shares


def bare_value(value: str) -> str:
    """Without the small words at its ends: "oboe" for "the oboe"."""
    words = value.strip(' .,!?。，！？“”"').split()
    kept = [n for n, word in enumerate(words) if word not in FUNCTION_WORDS]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def telling_words(fact: Fact) -> list[str]:
    """Its value, and the names, numbers and unusual words in that. A date gives nothing away."""
    rest = fact.value
    for period in reversed(find_periods(rest, fact.said_at)):
        rest = f"{rest[: period.span[0]]},{rest[period.span[1] :]}"
    found = [bare_value(fact.value)]
    for word in _WORD.findall(_WEEKDAY.sub(",", rest)):
        if is_han(word):
            found += chinese_names(word)
        elif len(word) >= _LONG_WORD or (len(word) > 2 and _is_name_or_number(word)):
            found.append(word)
    return list(filter(None, found))


def _is_name_or_number(word: str) -> bool:
    return not word.isalpha() or (word[0].isupper() and not is_english(word.lower()))


def value_spans(fact: Fact, text: str) -> list[Span]:
    """Where the fact's value stands in its quote. `text` is its turn's."""
    found = Words([bare_value(fact.value) or fact.value]).find(text[slice(*fact.span)])
    spans = found.mentions or found.lookalikes
    if not spans and is_han(value := Folded(fact.value).text):
        quote = Folded(text[slice(*fact.span)])
        spans = [quote.span(*match.span()) for match in re.finditer(re.escape(value), quote.text)]
    return [(fact.span[0] + start, fact.span[0] + end) for start, end in spans]


class Telling:
    """How a fact was told, to know it when it is told again."""

    def __init__(self, fact: Fact) -> None:
        self._fact, self._words = fact, Words(telling_words(fact))
        self._said = set(content_words(f"{fact.quote} {fact.relation} {fact.value}"))
        quote, value = _tokens(fact.quote), _tokens(fact.value)
        starts = (n for n in range(1, len(quote)) if quote[n : n + len(value)] == value)
        self._wordings = [" ".join(quote[max(0, n - 2) : n + len(value)]) for n in starts]

    def is_repeated_by(self, clause: str) -> bool:
        """Whether it has the value, and words like the first telling's or a name like no other."""
        mentions = self._words.find(clause).mentions
        if not mentions or has_question_mark(clause):
            return False
        wording = f" {' '.join(_tokens(clause))} "
        if self._said.issuperset(content_words(clause)) or any(
            f" {each} " in wording for each in self._wordings
        ):
            return True
        unique = (p for p in self._words.phrases if _is_unique(p) and Words([p]).are_in(clause))
        return self._fact.topic not in _PLACES and any(unique)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(folded(text))


def _is_unique(word: str) -> bool:
    """Whether it can hardly mean anything else: a code, or a name that no dictionary has."""
    if word.isdecimal():
        return len(word) > 3 and not re.fullmatch(r"(?:19|20)\d\d|\d+00", word)
    if is_han(word):
        return chinese_names(word) == [word] and not is_chinese_word(word)
    return word.isalnum() and word[0].isupper() and not is_english(word)
