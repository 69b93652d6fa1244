"""Answers a question about the user's life from what they said. No chat model writes these."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from lumen_common.dates import find_periods, format_date, with_dates
from lumen_common.text import folded, is_chinese, is_pronoun, language_of
from lumen_memory.profile import (
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    Being,
    attribute_of,
    state_of,
)
from lumen_memory.store import SECRET, USER, Fact, Store, facts_on, get_entry, get_fact
from lumen_mind.dialogue import Answer, Snippet, Turn
from lumen_mind.learn import Learner, as_sentence, joined, turned
from lumen_mind.recall.amounts import has_a_figure
from lumen_mind.recall.evidence import ANSWERS, Evidence, Query
from lumen_mind.recall.lookup import Lookup
from lumen_mind.recall.quotes import around
from lumen_mind.recall.snippet_finder import SnippetFinder
from lumen_mind.understand import Part

_NEAR, _LIKELY, _CERTAIN, _AS_GOOD, _RIVALS = -2.6, -1.9, 1.5, 2.0, 3.0
_MOST_SAID = 4
_TIMED = ("date", "event", "plan", "birthday")
_ALL_OF_THEM = ("allergy", "medicine", "hobby", "pet", "health", "diet", "kin")


class Answers:
    def __init__(
        self, store: Store, lookup: Lookup, learner: Learner, snippets: SnippetFinder
    ) -> None:
        self._store, self._lookup, self._learner, self._snippets = store, lookup, learner, snippets

    def query(self, part: Part, turn: Turn, leaf: str | None, text: str = "") -> Query:
        """With a pronoun replaced by whom it means. `leaf` is the entry before the turn."""
        people, text, who = self._learner.people, text or part.text, part.slot("who")
        beings = [being for words in part.each("who") for being in people.called(words)]
        if is_pronoun(who):
            beings = [focus] if (focus := self._learner.focus(leaf)) else []
            label = turned(beings[0].label(language_of(text))) if beings else ""
            at = part.slots["who"][0].start - part.span.start if text == part.text else 0
            text = text[:at] + text[at:].replace(who, label or who, 1)  # not the "he" in "where"
            who = label and (beings[0].name or beings[0].tie)
        elif not who and (beings := people.named_in(text)):
            who = beings[0].name
        asked_in = turn.entry.id if turn.entry else ""
        return Query(text, part.attribute, who, tuple(beings), turn.speaker, asked_in)

    def answer(
        self, query: Query, turn: Turn, recalled: Sequence[Snippet], *, before: bool = False
    ) -> Answer:
        """`recalled` is what the last reply gave. `before` asks for the value that held earlier."""
        found = self._lookup.find(query)
        if query.attribute == "amount":  # one of the things counted does not say how many
            found = [each for each in found if not each.in_part or has_a_figure(each.words)]
        if sure := [each for each in found if each.odds > ANSWERS]:
            return self._told(query, turn, sure, found, before)
        in_hand = {snippet.turn for snippet in recalled}
        for near in (*found[:1], *(e for e in found[1:] if e.remark.entry.id in in_hand)):
            is_secret = near.remark.entry.data.get(SECRET)
            is_likely = near.odds > _LIKELY or near.remark.entry.id in in_hand
            is_near = is_likely and near.is_of_the_same_thing
            if (is_near or (near.odds > _NEAR and near.filed_so)) and not is_secret:
                answer = self._told(query, turn, [near], found, before)
                say = turn.say("recall.unsure", known=answer.say)
                return replace(answer, did="memory.unsure", say=say, keywords=[])
        return unknown(turn)

    def from_documents(self, query: Query, turn: Turn) -> Answer | None:
        if not (found := self._lookup.in_documents(query)):
            return None
        hit, words = found
        snippet = Snippet(words, False, "document", hit.ref, source=hit.source_id, why="it answers")
        say = turn.say("recall.document", name=hit.source_id, words=words)
        return Answer("memory.answer", say, [snippet], cue="memory")

    def before(self, turn: Turn, snippets: Sequence[Snippet], query: Query) -> Answer | None:
        """For "and before that?", about a fact that the last reply gave."""
        facts = (
            get_fact(self._store, snippet.ref) for snippet in snippets if snippet.kind == "fact"
        )
        return self._earlier(
            turn, [f for f in facts if f and query.attribute in ("", attribute_of(f))]
        )

    def _earlier(self, turn: Turn, facts: Sequence[Fact]) -> Answer | None:
        for fact in facts:
            if earlier := self._lookup.earlier_versions(fact)[-1:]:
                say = _quoting(turn, "recall.before", earlier[0], earlier[0].quote)
                snippets = [self._snippets.of_fact(earlier[0], "it held before")]
                return Answer("memory.answer", say, snippets, cue="memory")
        return None

    def _told(
        self, query: Query, turn: Turn, sure: list[Evidence], found: list[Evidence], before: bool
    ) -> Answer:
        best, facts = sure[0], self._facts(query, sure)
        newest, earlier_answer = _latest(sure, before)
        if newest is not best and len(facts) <= len(best.facts):
            best, facts = newest, self._facts(query, [newest])
        if before and (earlier := self._earlier(turn, facts)):
            return earlier
        outdated = not all(fact.current for fact in best.remark.facts)
        if not (facts or before) and outdated:
            return unknown(turn)
        said = list(dict.fromkeys(self._stated(fact, turn) for fact in facts))
        snippets = [self._snippets.of_fact(fact, best.why) for fact in facts]
        # Unless both readers agree on the fact, the user's own words are the safer answer.
        agreed = (
            best.filed_so
            and (best.odds > _CERTAIN or bool(query.beings))
            and folded(best.words) in folded(joined(said))
        )
        plain = agreed or outdated or best.remark.restated or len(facts) > len(best.facts)
        plain |= turned(best.remark.text).lower().strip(" .。") in joined(said).lower()
        if not (facts and plain):
            entry, words = best.remark.entry, around(best.words, best.remark.text)
            spoken = Fact(USER, "", best.words, words, entry=entry.id, said_at=entry.at)
            of_a_time = query.attribute in _TIMED or find_periods(best.words, entry.at)
            said = [_quoting(turn, "recall.told", spoken, words, dates=bool(of_a_time))]
            snippets = snippets or [self._snippets.of_fact(spoken, best.why)]
        elif query.attribute == "date" and facts[0].topic == "did" and not facts[0].held:
            said.append(turn.say("recall.told_on", day=_day(facts[0], turn)))
        if later := self._lookup.doubt_on(facts[0], found) if len(facts) == 1 else None:
            spoken = Fact(USER, "", "", later.text, entry=later.entry.id, said_at=later.entry.at)
            said = [_quoting(turn, "recall.told", spoken, around("", later.text))]
            said.append(_quoting(turn, "recall.before", facts[0], facts[0].quote))
        elif earlier_answer and folded(earlier_answer.words) not in folded(joined(said)):
            said.append(turn.say("recall.earlier", words=earlier_answer.words))
        keywords = [fact.value for fact in facts] or [best.words]
        return Answer("memory.answer", joined(said), snippets, keywords=keywords, cue="memory")

    def _facts(self, query: Query, sure: list[Evidence]) -> list[Fact]:
        """As they stand now: the best evidence's, and those that are as much an answer."""
        facts = list(sure[0].facts)
        if facts and (attribute := attribute_of(facts[0])) == query.attribute:
            alike = [e for e in sure[1:] if e.filed_so and e.odds > sure[0].odds - _AS_GOOD]
            if attribute not in (*ONE_VALUE, *ONE_VALUE_A_KEY) or len(query.beings) > 1:
                facts += [fact for each in alike for fact in each.facts]
            if attribute in _ALL_OF_THEM or (attribute == "name" and len(query.beings) > 1):
                subjects = [s for being in query.beings for s in being.subjects] or None
                subjects = [facts[0].subject] if query.is_about_the_user else subjects
                same = facts_on(self._store, subjects, [facts[0].topic], newest=_MOST_SAID)
                facts += [fact for fact in same if state_of(fact) == "now" and self._is_open(fact)]
        standing = {f.id: f for f in map(self._lookup.as_it_stands, facts) if f}
        quoted = {f.entry for f in standing.values() if f.topic == "change"}  # whole, so said once
        chosen = [f for f in standing.values() if f.topic == "change" or f.entry not in quoted]
        chosen = chosen[:_MOST_SAID]
        newest_first = bool(chosen) and attribute_of(chosen[0]) in MOSTLY_ONE_VALUE
        return sorted(chosen, key=lambda fact: (fact.said_at, fact.span), reverse=newest_first)

    def _is_open(self, fact: Fact) -> bool:
        entry = get_entry(self._store, fact.entry)
        return bool(entry and not entry.speaker and not entry.data.get(SECRET))

    def _stated(self, fact: Fact, turn: Turn) -> str:
        if fact.topic == "change":  # Echo only inferred the ending, so it says both
            said = [_quoting(turn, "recall.told", fact, around("", fact.quote))]
            for old in self._lookup.earlier_versions(fact)[-1:]:
                said.append(_quoting(turn, "recall.before", old, old.quote))
            return joined(said)
        if is_chinese(fact.statement) != (turn.language == "zh"):
            return _quoting(turn, "recall.told", fact, fact.quote)
        if turn.speaker and fact.statement.startswith(f"{turn.speaker}: "):
            return as_sentence(turned(fact.statement.removeprefix(f"{turn.speaker}: ")))
        return named(fact, self._learner.people.of(fact.subject), turn)


def named(fact: Fact, being: Being, turn: Turn) -> str:
    """The fact's statement, with its owner's present name."""
    short, full = (being.label(turn.language, named=named) for named in (False, True))
    statement, owns = fact.statement, fact.statement[len(short) :].startswith(("'", "的"))
    if fact.topic == "name" or being.name in statement or owns:
        return statement
    return (
        as_sentence(full + statement[len(short) :])
        if folded(statement).startswith(folded(short))
        else statement
    )


def unknown(turn: Turn) -> Answer:
    return Answer("memory.unknown", turn.say("recall.unknown"), cue="memory")


def _latest(sure: Sequence[Evidence], before: bool) -> tuple[Evidence, Evidence | None]:
    """The answer that holds, or with `before` that held, and any that it may have replaced.

    Of two days' answers that are both good, the later one is the news.
    """
    days: dict[date, Evidence] = {}
    for each in sure:
        is_alike = has_a_figure(each.words) == has_a_figure(sure[0].words)
        is_open = not each.remark.entry.data.get(SECRET)
        is_a_rival = is_alike and is_open and (each.features["shared_words"] or each.filed_so)
        is_a_rival = is_a_rival and each.odds > sure[0].odds - _RIVALS
        if (each is sure[0] or is_a_rival) and _still_holds(each):
            days.setdefault(each.remark.entry.at.date(), each)
    *earlier, last = [days[day] for day in sorted(days)] or sure[:1]
    if not _still_holds(sure[0]):
        return sure[0], None
    if before and earlier:
        return earlier[-1], None
    return last, next(reversed(earlier), None)


def _still_holds(evidence: Evidence) -> bool:
    return all(fact.current for fact in evidence.facts)


def _quoting(turn: Turn, key: str, fact: Fact, words: str, *, dates: bool = True) -> str:
    """With `dates`, a "yesterday" in the words is followed by its date."""
    if dates:
        quote = with_dates(words.strip(), fact.said_at, turn.language)
    else:
        quote = turn.say("quote.plain", words=words.strip())
    return turn.say(key, day=_day(fact, turn), quote=quote)


def _day(fact: Fact, turn: Turn) -> str:
    return format_date(fact.said_at.date(), turn.language == "zh")
