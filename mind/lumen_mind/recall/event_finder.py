"""Finds the happenings that some words of a question mean."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from lumen_common.dates import find_periods
from lumen_common.text import content_words, is_chinese, sentences, terms, units
from lumen_memory.search import Searcher, Vectors, facts_about
from lumen_memory.store import (
    SECRET,
    USER,
    Entry,
    Fact,
    Store,
    facts_from,
    facts_on,
    get_fact,
)
from lumen_mind.recall.amounts import amounts_in
from lumen_mind.recall.evidence import ANSWERS, Evidence, Query
from lumen_mind.recall.happenings import TOPICS, Happening, happenings_of
from lumen_mind.recall.lookup import Lookup
from lumen_mind.recall.quotes import around
from lumen_mind.understand import PairReader

_MOST_BY_WORDS, _MOST_SEARCHED, _MOST_JUDGED = 2000, 20, 12
# Cosines of the question's words and a happening's: too far to ask the pair reader, near enough
# if some words are shared too, and near enough by itself.
_FAR, _NEAR_WITH_WORDS, _NEAR = 0.2, 0.62, 0.7
# The pair reader's log-odds that add a happening to those with the very words, and that drop one.
_ANSWERS_AS_WELL, _SURELY_NOT = 1.0, -3.3
_FOR_ITS_WORDS, _MAY_BE_ITS_AMOUNT = 3.0, 0.0  # log-odds
_MOST_TRIED = 3  # amounts for each thing of a sum
_NAME = 50  # characters
_SAME, _SAME_WITH_AMOUNT = 0.85, 0.6  # cosines of two mentions of one happening


@dataclass(frozen=True)
class Match:
    happening: Happening
    share: float  # of the words asked for, how many it has
    likeness: float = 1.0


class EventFinder:
    def __init__(
        self,
        store: Store,
        searcher: Searcher,
        vector: Callable[[str], Vectors],
        pairs: PairReader,
        lookup: Lookup,
        is_own: Callable[[Entry, str], bool],
    ) -> None:
        self._store, self._searcher, self._vector = store, searcher, vector
        self._pairs, self._lookup, self._is_own = pairs, lookup, is_own

    def all(self, subjects: Sequence[str]) -> list[Happening]:
        """The latest happenings of any sort, but for secrets, which nobody has asked for."""
        facts = facts_on(self._store, subjects, TOPICS, newest=_MOST_BY_WORDS)
        return [h for h in happenings_of(self._store, facts) if not h.entry.data.get(SECRET)]

    def meant(
        self,
        what: str,
        question: str,
        subjects: Collection[str],
        fits: Callable[[Happening], bool] = lambda _: True,
    ) -> list[Match]:
        """The earliest first. A secret is among them only if the words name it outright."""
        store, wanted = self._store, {*content_words(what)}
        searched = []
        for hit in self._searcher.search(what, limit=_MOST_SEARCHED, kinds=("fact", "turn")):
            found = [get_fact(store, hit.ref)] if hit.kind == "fact" else facts_from(store, hit.ref)
            searched += [fact for fact in found if fact]
        facts = [*facts_about(store, terms(what), _MOST_BY_WORDS), *searched]
        facts = [f for f in facts if f.subject in subjects and f.topic in (*TOPICS, "date")]
        happenings = [h for h in happenings_of(store, facts) if fits(h) and _may_tell(h, wanted)]
        matches = [Match(each, _share(wanted, words_of(each))) for each in happenings]
        sure = [m for m in matches if m.share == 1]
        vetted = [m for m in sure if not {*units(what)} <= {*units(words_of(m.happening))}]
        wrong = [m for m in vetted[-_MOST_JUDGED:] if self._only_sounds_so(m, what, question)]
        doubtful = [m for m in matches if m.share < 1 and not m.happening.entry.data.get(SECRET)]
        if sure:  # short words of two languages are alike by chance
            doubtful = [
                m for m in doubtful if is_chinese(m.happening.fact.value) == is_chinese(what)
            ]
        hits = {fact.id for fact in searched}
        doubtful.sort(key=lambda match: (match.happening.fact.id not in hits, -match.share))
        least = _ANSWERS_AS_WELL if sure else 0
        judged = (self._judged(match, what, question, least) for match in doubtful[:_MOST_JUDGED])
        kept = [*(match for match in sure if match not in wrong), *filter(None, judged)]
        return sorted(kept, key=lambda match: (match.happening.day, match.happening.entry.at))

    def figures(self, query: Query) -> tuple[list[Evidence], list[Happening]]:
        """Remarks that state the figure asked for, and those that each give a part of it."""
        sure = [e for e in self._lookup.find(query) if e.odds > ANSWERS and _is_usable(e)]
        stated = [each for each in sure if not each.in_part and amounts_in(each.words)]
        parts = {(e.remark.entry.id, e.words): e for e in sure if e.in_part and e.odds > 0}.values()
        if stated and any(each.odds > stated[0].odds for each in parts):
            stated = []
        return stated, [_as_happening(each) for each in parts]

    def amounts_of(self, queries: Mapping[str, Query]) -> list[Happening]:
        """How much each thing was, in one kind of unit. Nothing, if one was not told."""

        def options(what: str) -> list[tuple[float, str, Evidence]]:
            wanted = {*content_words(what)}
            found = [
                (each.odds + _FOR_ITS_WORDS * _share(wanted, each.remark.text), what, each)
                for each in self._lookup.find(queries[what])
                if amounts_in(each.words) and _is_usable(each)
            ]
            found.sort(key=lambda option: -option[0])
            return [option for option in found[:_MOST_TRIED] if option[0] > _MAY_BE_ITS_AMOUNT]

        choices = sorted(product(*map(options, queries)), key=lambda c: -sum(o[0] for o in c))
        amounts = (_each_once([option[1:] for option in choice]) for choice in choices)
        return next(filter(None, amounts), [])

    def mentioned(self, what: str, query: Query) -> Happening | None:
        """From any remark that answers when it was, whether or not that gave a fact."""
        wanted, found = {*content_words(what)}, list[tuple[float, bool, float, Happening]]()
        for evidence in self._lookup.find(query):
            entry, words = evidence.remark.entry, _sentence(evidence, wanted)
            share = _share(wanted, words)
            outdated = evidence.facts and not any(fact.current for fact in evidence.facts)
            is_open = share == 1 or not entry.data.get(SECRET)
            answers = share == 1 or (evidence.odds > ANSWERS and share > 0)
            if answers and is_open and not outdated and self._is_own(entry, words):
                periods = find_periods(words, entry.at)
                pointed = (p for p in periods if words[slice(*p.span)] in evidence.words)
                period = next(pointed, periods[0] if periods else None)
                fact = Fact(USER, "", what, words, entry=entry.id, quote=words, said_at=entry.at)
                found.append((share, bool(period), evidence.odds, Happening(fact, entry, period)))
        return max(found, key=lambda each: each[:3])[3] if found else None

    def once_each(self, happenings: Sequence[Happening]) -> list[Happening]:
        """Of two mentions of one happening, the first stays, with the amount that either gave."""
        days: dict[object, list[Happening]] = {}
        for happening in happenings:
            kept = days.setdefault((happening.fact.subject, happening.first), [])
            twin = next(
                (n for n, other in enumerate(kept) if self._is_same(other, happening)), None
            )
            if twin is None:
                kept.append(happening)
            elif not _sizes(kept[twin]) and _sizes(happening):
                kept[twin] = happening
        return sorted((each for kept in days.values() for each in kept), key=lambda h: h.day)

    def _judged(self, match: Match, what: str, question: str, least: float) -> Match | None:
        fact = match.happening.fact
        likeness = float(self._vector(what) @ self._vector(fact.value))
        is_near = likeness > (_NEAR_WITH_WORDS if match.share >= 0.5 else _NEAR)
        if lacks_its_name(match.happening, what):
            return None
        if is_near or (likeness > _FAR and self._pairs.answers(question, fact.quote).odds > least):
            return replace(match, likeness=likeness)
        return None

    def _only_sounds_so(self, match: Match, what: str, question: str) -> bool:
        """As "running shoes" does like "runs". Both models must say so."""
        fact = match.happening.fact
        is_far = float(self._vector(what) @ self._vector(fact.value)) < _NEAR_WITH_WORDS
        return is_far and self._pairs.answers(question, fact.quote).odds < _SURELY_NOT

    def _is_same(self, one: Happening, other: Happening) -> bool:
        sizes = _sizes(one), _sizes(other)
        if one.entry.id == other.entry.id or (all(sizes) and sizes[0] != sizes[1]):
            return False
        ones, others = ({*content_words(each.fact.value)} for each in (one, other))
        if ones <= others or others <= ones:
            return True
        likeness = float(self._vector(one.fact.value) @ self._vector(other.fact.value))
        return likeness > (_SAME_WITH_AMOUNT if all(sizes) else _SAME)


def words_of(happening: Happening) -> str:
    """Its clause, unless that holds other happenings too, which only the value tells apart."""
    fact = happening.fact
    return " ".join([fact.value, *happening.amounts, fact.quote * happening.alone])


def lacks_its_name(happening: Happening, what: str) -> bool:
    """ "Visited Rome" is much like "visited Oslo": a name that is asked for must be there."""
    names = {*content_words(" ".join(word for word in what.split()[1:] if word[:1].isupper()))}
    return bool(names) and not _share(names, words_of(happening))


def _may_tell(happening: Happening, wanted: set[str]) -> bool:
    """A secret's verb does not name it: "what have I bought?" asks for no ring."""
    thing = content_words(happening.fact.value)[-1:]
    return not happening.entry.data.get(SECRET) or wanted.issuperset(thing)


def _is_usable(evidence: Evidence) -> bool:
    remark, is_current = evidence.remark, all(fact.current for fact in evidence.facts)
    return is_current and not (remark.restated or remark.entry.data.get(SECRET))


def _each_once(chosen: Sequence[tuple[str, Evidence]]) -> list[Happening]:
    """Two things share an amount only where a remark names both and gives no other."""
    sharing: dict[tuple[str, str], list[tuple[str, Evidence]]] = {}
    for what, evidence in chosen:
        sharing.setdefault((evidence.remark.entry.id, evidence.words), []).append((what, evidence))
    found = []
    for (first, evidence), *others in sharing.values():
        name, said = " / ".join([first, *(what for what, _ in others)]), evidence.remark.text
        if others and (_share({*content_words(name)}, said) < 1 or len(amounts_in(said)) > 1):
            return []
        found.append(_as_happening(evidence, name))
    measures = (amounts_in(evidence.words)[0] for _, evidence in chosen)
    return found if len({each.kind for each in measures if each.is_measured}) < 2 else []


def _as_happening(evidence: Evidence, name: str = "") -> Happening:
    entry, words = evidence.remark.entry, evidence.words
    said, is_amount = around(words, evidence.remark.text), bool(amounts_in(words))
    things = (f.value for f in evidence.remark.facts if f.topic in (*TOPICS, "thing"))
    name = name or (next(things, around(words, said, _NAME)) if is_amount else words)
    fact = Fact(USER, "", name, said, "did", entry=entry.id, quote=said, said_at=entry.at)
    period = next(iter(find_periods(said, entry.at, prefer="past")), None)
    return Happening(fact, entry, period, (words,) * is_amount)


def _sizes(happening: Happening) -> set[object]:
    fact = happening.fact
    words = " ".join(happening.amounts) or (fact.value if fact.id else fact.quote)
    return {(amount.kind, amount.size) for amount in amounts_in(words)}


def _share(wanted: set[str], words: str) -> float:
    return len(wanted & {*content_words(words)}) / max(len(wanted), 1)


def _sentence(evidence: Evidence, wanted: set[str]) -> str:
    text = evidence.remark.text
    parts = [text[slice(*span)] for span in sentences(text)] or [text]
    return max(parts, key=lambda part: (_share(wanted, part), evidence.words in part))
