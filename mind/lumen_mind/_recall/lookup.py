"""Finds what the user said that answers a question about their life, or that nothing does.

A small model makes up an answer when it has none, so this is decided here and not in a prompt.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from lumen_memory._facts import (
    USER,
    Fact,
    get_fact,
    history,
    select_facts,
    subjects,
    superseded_values,
)
from lumen_memory._log import Entry, get_entry, unmasked
from lumen_memory._search import Searcher
from lumen_memory._store import Store
from lumen_memory._when import made_absolute
from lumen_memory._words import sentences
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions, same_being
from lumen_mind._language.person import as_sentence, turned
from lumen_mind._learning.claims import stated
from lumen_mind._learning.learner import Learner
from lumen_mind._learning.revision import keys, shares_a_word
from lumen_mind._reader import Reader
from lumen_mind._recall.matching import KINDRED, Evidence, Said, judge
from lumen_mind._recall.questions import Question, read_questions

_MOST_SHOWN = 4
_LONGEST_SENTENCE = 200
_SAME_MATTER = 0.35  # the cosine of two remarks that share no word


def filed_as(store: Store, subject: str, *, loosely: bool = False) -> list[str]:
    """The subjects of facts that are this one, under any of its names."""
    known = subjects(store) if chain(subject) else [subject]
    return [each for each in known if same_being(each, subject, loosely=loosely)]


class Lookup:
    def __init__(self, store: Store, reader: Reader, searcher: Searcher, learner: Learner) -> None:
        self._store, self._reader, self._searcher, self._learner = store, reader, searcher, learner

    def questions_in(self, text: str) -> list[Question]:
        return read_questions(self._reader, text, self._learner.names())

    def find(
        self,
        question: Question,
        speaker: str | None = None,
        asked_in: str = "",
        *,
        whoever_said_it: bool = False,
    ) -> list[Evidence]:
        """All that answers it, oldest first; else the nearest things known; else nothing.

        Other named speakers' talk is left out, since its "I" and "you" are other people.
        """
        if speaker and question.subject:
            whose = speaker if question.subject == USER else f"{speaker}'s {question.subject}"
            question = replace(question, subject=whose)
        names = self._learner.names()
        candidates = [
            said
            for said in self._candidates(question, speaker)
            if said.fact.entry != asked_in
            and (whoever_said_it or self._speaker_of(said.fact) in (None, speaker))
        ]
        self._reader.prepare(turned(said.fact.statement) for said in candidates)
        judged = filter(None, (judge(self._reader, question, said, names) for said in candidates))
        found = sorted(judged, key=lambda evidence: (-evidence.sure, -evidence.score))
        if not found:
            return []
        best = found[0]
        chosen = [e for e in found if e.sure == best.sure and e.score >= best.score - 0.2]
        if best.sure:
            chosen = [e for e in chosen if e.fact.id] or chosen
            chosen += [
                replace(e, sure=True) for e in found if question.asks_many and _is_another(e, best)
            ]
        standing = {e.fact.statement: e for e in map(self._as_it_stands, reversed(chosen))}
        chosen = sorted(standing.values(), key=lambda e: -e.score)[
            : _MOST_SHOWN if best.sure else 2
        ]
        chosen.sort(key=lambda evidence: (evidence.fact.said_at, evidence.fact.span))
        return chosen + _afterthoughts(self._reader, chosen, candidates)

    def earlier_versions(self, fact: Fact) -> list[Fact]:
        """What was true before, without what was only misspoken."""
        versions = history(self._store, fact) if fact.id else []
        return [old for old, new in pairwise(versions) if new.how != "corrected"]

    def _speaker_of(self, fact: Fact) -> str | None:
        entry = get_entry(self._store, fact.entry)
        return entry.speaker if entry else None

    def _as_it_stands(self, evidence: Evidence) -> Evidence:
        if evidence.fact.current:
            return evidence
        said = self._in_its_sentence(history(self._store, evidence.fact)[-1])
        return replace(evidence, fact=said.fact, sentence=said.sentence)

    def _candidates(self, question: Question, speaker: str | None) -> Iterator[Said]:
        store, facts = self._store, self._filed_under(question)
        outdated = cache(lambda: superseded_values(store))
        vector = self._reader.vector(question.text)
        for hit in self._searcher.search(
            question.text, limit=16, kinds=("fact", "turn"), vector=vector
        ):
            if hit.kind == "fact":
                facts += select_facts(store, "facts.id = ?", [hit.ref])
            elif (
                hit.role == "user"
                and (entry := get_entry(store, hit.ref))
                and entry.speaker == speaker
            ):
                own = select_facts(store, "entry = ?", [entry.id])
                facts += [fact for fact in own if len(own) < 8 or fact.quote in hit.passage]
                yield from self._passed_over(entry, hit.passage, own, outdated)
        yield from map(self._in_its_sentence, {fact.id: fact for fact in facts}.values())

    def _filed_under(self, question: Question) -> list[Fact]:
        """By its topic and subject. Each costs an embedding, so they are few."""
        store, facts = self._store, list[Fact]()
        whose = filed_as(store, question.subject, loosely=True)
        related = "name" if question.asks_name else KINDRED.get(question.topic)
        for topic in filter(None, (question.topic, related)):
            facts += select_facts(store, "topic = ? and current", [topic], newest=4)
            for subject in whose:
                theirs = "subject = ? and topic = ? and current"
                facts += select_facts(store, theirs, [subject, topic], newest=12)
        for subject in filter(chain, whose):
            facts += select_facts(store, "subject = ? and current", [subject], newest=12)
        return facts

    def _in_its_sentence(self, fact: Fact) -> Said:
        entry = get_entry(self._store, fact.entry)
        if not entry or fact.how != "inferred" or entry.speaker:
            return Said(fact, turned(fact.statement))
        return Said(fact, self._surroundings(entry, fact.span))

    def _surroundings(self, entry: Entry, span: tuple[int, int]) -> str:
        """The turn or the sentence, unless that is long or holds what is no longer true."""
        wider = [
            (0, len(entry.text)),
            *(s for s in sentences(entry.text) if s[0] <= span[0] < s[1]),
        ]
        if select_facts(
            self._store, "entry = ? and not current", [entry.id]
        ) or lex.SUPPOSING.search(entry.text):
            wider = []
        span = next((each for each in wider if each[1] - each[0] <= _LONGEST_SENTENCE), span)
        return unmasked(entry.text[slice(*span)])

    def _passed_over(
        self,
        entry: Entry,
        passage: str,
        facts: list[Fact],
        outdated: Callable[[], list[tuple[str, str]]],
    ) -> Iterator[Said]:
        """The words are the truth, so what gave no fact can still answer."""
        loose = [
            clause
            for clause in stated(entry.text)
            if entry.text[slice(*clause.span)][:12].strip() in passage
            and not any(fact.span[0] <= clause.span[0] < fact.span[1] for fact in facts)
        ]
        if entry.data.get("directive") or not loose or self._learner.is_pretence(entry):
            return
        for _, group in groupby(loose, lambda clause: clause.sentence):
            clauses = list(group)
            words = ", ".join(clause.text for clause in clauses)
            if len(keys(words)) < 2 or self._was_restated(words, entry, outdated()):
                continue
            beings = [being for being in mentions(words) if being.span[0] == 0]
            fact = Fact(
                beings[0].subject if beings else entry.speaker or USER,
                "",
                words,
                as_sentence(turned(made_absolute(words, entry.at))),
                entry=entry.id,
                span=(clauses[0].span[0], clauses[-1].span[1]),
                quote=words,
                said_at=entry.at,
            )
            yield Said(fact, self._surroundings(entry, fact.span))

    def _was_restated(self, text: str, entry: Entry, outdated: list[tuple[str, str]]) -> bool:
        """A repeat made no fact of its own, and must not outlive the one that it repeated."""
        refs = (ref for value, ref in outdated if len(value) > 1 and value.lower() in text.lower())
        facts = filter(None, (get_fact(self._store, ref) for ref in refs))
        return any(history(self._store, fact)[-1].said_at > entry.at for fact in facts)


def _is_another(evidence: Evidence, best: Evidence) -> bool:
    """A second allergy, beside the first."""
    fact, first = evidence.fact, best.fact
    alike = fact.relation == first.relation or (
        fact.topic and fact.topic in (first.topic, KINDRED.get(first.topic))
    )
    return bool(fact.id and fact.current and fact.subject == first.subject and alike)


def _afterthoughts(
    reader: Reader, chosen: list[Evidence], candidates: list[Said]
) -> list[Evidence]:
    """News that the learner did not tie to the fact must not leave the fact looking current."""
    last = chosen[-1].fact
    later = [
        said
        for said in candidates
        if said.fact.current
        and said.fact.said_at > last.said_at
        and said.fact.subject == last.subject
        and last.topic != "name"
        and _may_change(reader, said, last)
    ]
    newest = sorted(later, key=lambda said: said.fact.said_at)[-1:]
    why = "said later about the same thing"
    return [
        Evidence(s.fact, s.sentence, 0, chosen[-1].sure, why, afterthought=True) for s in newest
    ]


def _may_change(reader: Reader, said: Said, fact: Fact) -> bool:
    words = said.sentence
    if not shares_a_word(words, fact.statement):
        ends = lex.ENDING.search(words)
        return bool(ends) and reader.likeness(said.fact.quote, fact.quote) >= _SAME_MATTER
    cued = any(cue.search(words) for cue in (lex.ENDING, lex.CHANGE, lex.NEGATION))
    return cued or bool(lex.kinds_of(words) & lex.kinds_of(fact.quote))
