"""The owner's own words, for hearing and pinyin.

They are worked out from the facts and the log, and kept nowhere else, so what is forgotten or was
said off the record is not among them. Nor is a secret, which neither may volunteer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lumen_common.text import HAN, is_han, sentences
from lumen_memory.store.connection import Store
from lumen_memory.store.facts import USER, Fact, select_facts
from lumen_memory.store.log import SECRET

_FACTS, _TURNS, _TURN_CHARACTERS, _LONGEST_NAME = 300, 1000, 200, 40
_NO_SECRET = f"not coalesce(json_extract(entries.data, '$.{SECRET}'), 0)"
_NAMED = ("name", "medication")  # topics whose values are names, however they are written
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's: people, places, organisations, and other names
_WORD = re.compile(rf"[^\W\d{HAN}_]{{2,}}(?:-[^\W\d{HAN}_]+)*")
_HANZI = re.compile(f"[{HAN}]+")


@dataclass(frozen=True)
class Lexicon:
    names: tuple[str, ...] = ()  # those of people and pets first, and then the newest
    hanzi: tuple[str, ...] = ()  # each run of them in the owner's latest turns


def read_lexicon(store: Store) -> Lexicon:
    told = f"current and topic not in ('code', 'contact') and {_NO_SECRET}"
    naming = select_facts(store, f"topic = 'name' and {told}", newest=_FACTS)
    facts = select_facts(store, told, newest=_FACTS)
    names = [fact.value for fact in sorted(naming, key=lambda fact: fact.subject == USER)][::-1]
    names += [name for fact in reversed(facts) for name in _names_in(fact)]
    turns = store.query(
        "select substr(text, 1, ?) from entries where kind = 'turn' and role = 'user' "
        f"and batch is null and {_NO_SECRET} order by epoch desc limit ?",
        [_TURN_CHARACTERS, _TURNS],
    )
    return Lexicon(
        tuple(dict.fromkeys(name for name in names if 1 < len(name) <= _LONGEST_NAME)),
        tuple(run for (text,) in turns for run in _HANZI.findall(text)),
    )


def _names_in(fact: Fact) -> Iterator[str]:
    if fact.topic in _NAMED:
        yield fact.value
    quote = fact.quote[:_TURN_CHARACTERS]
    # A capital at the start of a sentence says nothing.
    starts = {start for start, _ in sentences(quote)}
    words = [word[0] for word in _WORD.finditer(quote) if word.start() not in starts]
    words += _WORD.findall(f"{fact.subject} {fact.value[:_TURN_CHARACTERS]}")
    yield from (word for word in words if word != word.lower())
    if _HANZI.search(text := f"{fact.subject} {fact.value[:_TURN_CHARACTERS]}"):
        import rjieba

        tagged = rjieba.tag(text)
        yield from (word for word, tag in tagged if is_han(word) and tag.startswith(_NAME_TAGS))
