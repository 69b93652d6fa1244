"""The user's own words for a fact, as the model is shown them."""

import re

from lumen_common import Language, say
from lumen_common.dates import with_dates
from lumen_common.text import content_words, sentences, shortened, units
from lumen_memory.store import Fact, Store, facts_from

_FIRST_PERSON = frozenset("i im ive me my mine myself we our us 我 咱".split())
_SECOND_PERSON = frozenset("you your yours 你 您".split())
_LONGEST_QUOTE, _LONGEST_ANSWER = 160, 150  # characters
_CLAUSE_BREAK = re.compile(r"[,;:] | [-–—] |[，；：]")


def persons(text: str) -> tuple[bool, bool]:
    """Whether the text has a pronoun of the first person, and one of the second."""
    words = {*(unit.partition("'")[0] for unit in units(text)), *(c for c in text if c > "z")}
    return bool(words & _FIRST_PERSON), bool(words & _SECOND_PERSON)


def quote_of(store: Store, fact: Fact, language: Language) -> str:
    """Its statement stands in for a quote that says too little alone, or something outdated."""
    words = fact.quote.strip()
    stated = set(content_words(fact.statement))
    whole = 2 * len(stated & {*content_words(words)}) > len(stated) or persons(words)[0]
    outdated = [other for other in facts_from(store, fact.entry) if not other.current]
    if (
        fact.how == "inferred"
        and whole
        and len(words) <= _LONGEST_QUOTE
        and not any(old.value in words for old in outdated)
    ):
        return with_dates(words, fact.said_at, language)
    return say(language, "prompt.statement", statement=fact.statement)


def around(words: str, text: str, most: int = _LONGEST_ANSWER) -> str:
    """As much of the text as fits and holds the words: all, a sentence, or whole clauses."""
    at = max(text.find(words), 0)
    sentence = next((span for span in sentences(text) if at < span[1]), (0, len(text)))
    for start, end in ((0, len(text)), sentence):
        if end - start <= most:
            return text[start:end].strip()
    cuts = [start, *(cut.end() for cut in _CLAUSE_BREAK.finditer(text, start, end)), end]
    spans = [(a, b) for a in cuts for b in cuts if a <= at and min(at + len(words), end) <= b]
    fitting = [(first, last) for first, last in spans if last - first <= most]
    if fitting:  # what comes before the words says what they are about
        first, last = min(fitting, key=lambda span: (span[0], -span[1]))
        return "…" * (first > start) + text[first:last].strip(" ,，;；-–—") + "…" * (last < end)
    first = text.find(" ", max(at + len(words) + most // 4 - most, start), at) + 1 or at
    return "…" * (first > start) + shortened(text[first:end], max(most, len(words) + at - first))
