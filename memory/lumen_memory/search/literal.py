"""Finds the very words that were typed, or the start of a word, with no index and no ranking."""

import re

from lumen_common.text import HAN, Folded, is_han
from lumen_memory.search.passages import load_source
from lumen_memory.search.searcher import Hit
from lumen_memory.store import CURRENT, Span, Store, select_facts, unmasked

_ACCENT = "[\u0300-\u036f]"
_LETTER = rf"[^\W{HAN}_]"
_BEFORE, _AFTER = 80, 200  # characters of a passage, around the match
_ABSENT, _STARTS_A_WORD, _WHOLE = range(3)
_ROWS = {
    "document": f"select id, fit(title || ' ' || name || ' ' || text) as fit from documents "
    f"where {CURRENT} and fit order by fit desc, at desc limit ?",
    "turn": "select id, fit(text) as fit from entries where kind = 'turn' and fit "
    "order by fit desc, role desc, epoch desc limit ?",
    "card": "select id, fit(text) as fit from cards where edited and fit order by fit desc limit ?",
}


class Phrase:
    """Ignores case, accents and spacing. Latin letters match only from the start of a word."""

    def __init__(self, text: str) -> None:
        plain = " ".join(re.sub(_ACCENT, "", Folded(text).text).split())
        letters = (r"\s+" if each == " " else f"{re.escape(each)}{_ACCENT}*" for each in plain)
        start = f"(?<!{_LETTER})(?<!{_ACCENT})" if re.match(_LETTER, plain) else ""
        more = "()" if is_han(plain[-1:]) else f"(?=({_LETTER}?))"
        self._pattern = re.compile(start + "".join(letters) + more if plain else "(?!)")

    def spans(self, text: str) -> list[Span]:
        folded = Folded(text)
        return [folded.span(*match.span()) for match in self._pattern.finditer(folded.text)]

    def fit(self, text: str) -> int:
        """Higher for a whole word than for the start of one, and 0 if the text lacks it."""
        found = self._pattern.finditer(Folded(text).text)
        return max((_STARTS_A_WORD if match[1] else _WHOLE for match in found), default=_ABSENT)


def literal_hits(store: Store, phrase: Phrase, limit: int) -> list[Hit]:
    """Up to `limit` of each kind: whole words first, then facts before the rest, then the newest.

    Of the cards, only those that the user wrote: the others repeat their turns.
    """
    store.connection.create_function("fit", 1, phrase.fit, deterministic=True)
    facts = select_facts(store, "fit(statement || ' ' || value) and current")
    fits = [(fact.id, phrase.fit(f"{fact.statement} {fact.value}")) for fact in reversed(facts)]
    found = [("fact", ref, fit) for ref, fit in sorted(fits, key=lambda each: -each[1])[:limit]]
    for kind, sql in _ROWS.items():
        found += [(kind, ref, fit) for ref, fit in store.query(sql, [limit])]
    hits = (_hit(store, phrase, *each) for each in sorted(found, key=lambda each: -each[2]))
    return list(filter(None, hits))


def _hit(store: Store, phrase: Phrase, kind: str, ref: str, fit: int) -> Hit | None:
    if not (source := load_source(store, kind, ref)):
        return None
    text = unmasked(source.text)
    first, last = next(iter(phrase.spans(text)), (0, 0))
    start, end = max(0, first - _BEFORE), last + _AFTER
    passage = f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
    return Hit(
        kind, ref, source.source_id, text, passage, fit, 0.0, source.at,
        source.role, source.speaker, source.conversation, {},
    )  # fmt: skip
