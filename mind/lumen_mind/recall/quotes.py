"""The user's own words for a fact, as the model is shown them."""

from lumen_common import Language, say
from lumen_common.dates import with_dates
from lumen_common.text import content_words, units
from lumen_memory.store import Fact, Store, facts_from

_FIRST_PERSON = frozenset("i im ive me my mine myself we our us 我 咱".split())
_SECOND_PERSON = frozenset("you your yours 你 您".split())
_LONGEST_QUOTE = 160  # characters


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
