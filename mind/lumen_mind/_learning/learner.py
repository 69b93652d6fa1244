"""Turns the user's turns into facts, one at a time, and keeps the store consistent."""

import hashlib
import json
import re
from dataclasses import replace
from itertools import islice

from lumen_memory._facts import USER, Claim, Fact, add_fact, amend_fact, history, select_facts
from lumen_memory._log import Entry, ancestry, get_entry
from lumen_memory._recall.fact_words import facts_about
from lumen_memory._store import Store
from lumen_memory._words import content_words, is_chinese
from lumen_memory.forget.tombstones import graves
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions
from lumen_mind._language.clauses import is_question, trimmed
from lumen_mind._language.person import as_sentence, turned
from lumen_mind._learning.claims import RELATIONS, Found, find_claims
from lumen_mind._learning.corrections import correct, is_correction
from lumen_mind._learning.revision import keys, repeated, replaced, shares_a_word
from lumen_mind._reader import Reader

REMEMBER = re.compile(
    r"\W*(?:please |请)?(?:remember(?! (?:to|when|what)\b)|memori[sz]e|keep in mind|bear in mind"
    r"|note that"
    r"|记住|哈?记一下)",
    re.I,
)
_LOOK_BACK = 80  # entries in which a game of pretend may have begun
_PLAYING = lex.cue(
    "role-?_?play\\w* pretend\\w* make-believe in_character act_out i'll_be i'll_play you_be "
    "let's_play",
    "扮演 假装 演 过家家 我来?当",
)
_STOPPING = lex.cue(
    "stop end enough over done out_of_character reality seriously",
    "不[玩演] 结束 现实 为止 正经 停",
)
_ASKED_ATTRIBUTE = re.compile(
    r"what(?:'s| is) your ([\w ]+)\?$|你的?([^，。？]{2,8}?)[是叫]什么[^，。]{0,2}？$", re.I
)


class Learner:
    def __init__(self, store: Store, reader: Reader) -> None:
        self._store, self._reader = store, reader

    def learn_next(self) -> bool:
        """Learns from the oldest turn that waits. False if none does."""
        waiting = self._store.value("select entry from unlearned order by rowid limit 1")
        if entry := get_entry(self._store, waiting):
            self.learn(entry)
        elif waiting:
            self.skip(waiting)
        return waiting is not None

    def skip(self, entry: str) -> None:
        self._store.query("delete from unlearned where entry = ?", [entry])

    def learn(self, entry: Entry, *, for_certain: bool = False) -> list[Fact]:
        """Returns the new facts. With `for_certain`, a turn that gives none is kept as one."""
        learned: list[Fact] = []
        if for_certain or not self.is_pretence(entry):
            learned = self._correct(entry) or self._add_claims(entry, for_certain)
        self.skip(entry.id)
        return learned

    def facts_of(self, entry: Entry) -> list[Fact]:
        return select_facts(self._store, "entry = ?", [entry.id])

    def is_pretence(self, entry: Entry) -> bool:
        """Whether the turn is part of a role-play, its first and last turns included."""
        for earlier in islice(ancestry(self._store, entry.id), _LOOK_BACK):
            text = earlier.text[:300]
            if (earlier.kind, earlier.role) != ("turn", "user"):
                continue
            if _STOPPING.search(text) and self._reader.acts(text)["stop_pretending"] > 0.25:
                return earlier.id == entry.id and not lex.FIRST_PERSON.search(text)
            if _PLAYING.search(text) and self._reader.acts(text)["pretend"] > 0.3:
                return not re.search(r"\btasks?\b|任务", text, re.I)
        return False

    def names(self) -> dict[str, str]:
        """The names that Echo knows, in lower case, and whose they are."""
        rows = self._store.query(
            "select value, subject from facts where topic = 'name' order by seq"
        )
        return {row["value"].casefold(): row["subject"] for row in rows}

    def _earlier(self, entry: Entry, role: str) -> list[Entry]:
        before = islice(ancestry(self._store, entry.parent), 6)
        return [e for e in before if (e.kind, e.role, e.speaker) == ("turn", role, entry.speaker)]

    def _correct(self, entry: Entry) -> list[Fact]:
        if not is_correction(self._reader, entry.text):
            return []
        for earlier in self._earlier(entry, "user")[:2]:
            if is_question(earlier.text) and not lex.FIRST_PERSON.search(earlier.text):
                break  # it is Echo's answer that is being corrected
            recent = select_facts(self._store, "entry = ? and current", [earlier.id])
            if mended := correct(entry.text, recent):
                wrong, claim, clause = mended
                identity = fact_id(entry, clause.span, claim)
                return [
                    add_fact(
                        self._store,
                        claim,
                        entry,
                        clause.span,
                        how="corrected",
                        after=wrong,
                        identity=identity,
                    )
                ]
        return []

    def _add_claims(self, entry: Entry, for_certain: bool) -> list[Fact]:
        spoken_of = ""
        for earlier in self._earlier(entry, "user")[:1]:
            spoken_of = next((being.subject for being in reversed(mentions(earlier.text))), "")
            named = select_facts(self._store, "entry = ? and subject != ?", [earlier.id, USER])
            spoken_of = spoken_of or next((fact.subject for fact in named), "")
        claims = list(find_claims(self._reader, entry, self.names(), spoken_of, self._is_news))
        claims = claims or self._short_answer(entry)
        order = re.sub(r"^[^:：]{1,16}[:：] ?(?=remember|请?记住)", "", entry.text, flags=re.I)
        outright = REMEMBER.match(order) and not is_question(order) and not entry.data
        if (for_certain or outright) and not claims:
            words = trimmed(order) or order
            claim = Claim(
                USER, "说" if is_chinese(words) else "said", words, as_sentence(turned(words))
            )
            return [add_fact(self._store, claim, entry, identity=fact_id(entry, (0, 0), claim))]
        return [fact for found in claims if (fact := self._file(entry, found))]

    def _is_news(self, text: str) -> bool:
        """Whether the text ends or changes something that is known."""
        if not (lex.ENDING.search(text) or lex.CHANGE.search(text)):
            return False
        return any(
            shares_a_word(text, fact.statement) for fact in self._related(Claim("", "", "", text))
        )

    def _short_answer(self, entry: Entry) -> list[Found]:
        """ "Teal", after Echo asked "What's your favourite colour?"."""
        answer = trimmed(entry.text)
        if (
            not 0 < len(content_words(answer)) <= 4
            or is_question(entry.text)
            or lex.is_negative(answer)
        ):
            return []
        for asking in self._earlier(entry, "assistant")[:1]:
            if not (asked := _ASKED_ATTRIBUTE.search(asking.text)):
                continue
            if self._reader.topics(answer)["nothing"] > 0.6:
                continue
            whole = f"my {asked[1]} is {answer}" if asked[1] else f"我的{asked[2]}是{answer}"
            found = find_claims(self._reader, replace(entry, text=whole), {})
            span = (0, len(entry.text))
            return [replace(f, clause=replace(f.clause, span=span, sentence=span)) for f in found]
        return []

    def _file(self, entry: Entry, found: Found) -> Fact | None:
        claim, span = found.claim, found.clause.span
        identity = fact_id(entry, span, claim)
        if graves(self._store, identity) or select_facts(self._store, "facts.id = ?", [identity]):
            return None
        known = self._related(claim)
        if repeated(claim, known):
            return None
        earlier = [fact for fact in known if fact.entry != entry.id or fact.topic in RELATIONS]
        rivals = replaced(self._reader, found, entry.text[slice(*found.clause.sentence)], earlier)
        after = before = None
        if rivals and _outranks(rivals[-1], entry):
            before, rivals = rivals[-1], []
        elif rivals:
            after = rivals.pop()
        elif claim.topic in RELATIONS and lex.PAST.search(claim.statement):
            before = next(
                (f for f in known if (f.subject, f.topic) == (claim.subject, claim.topic)), None
            )
        with self._store.transaction():
            fact = add_fact(
                self._store, claim, entry, span, after=after, before=before, identity=identity
            )
            for rival in rivals:
                self._fold_into(fact, rival)
        return fact

    def _related(self, claim: Claim) -> list[Fact]:
        """The current facts that the claim could repeat or replace."""
        store, at_work = self._store, ["job", "employer"]
        found = facts_about(store, [*keys(claim.statement), *content_words(claim.value)], 60)
        alike = "topic = ? and current"
        for topic in at_work if claim.topic in at_work else filter(None, [claim.topic]):
            found += select_facts(store, alike, [topic], newest=30)
            theirs = f"subject = ? and {alike}"
            found += select_facts(store, theirs, [claim.subject, topic], newest=30)
        in_order = "facts.id in (select value from json_each(?))"
        return select_facts(store, in_order, [json.dumps([fact.id for fact in found])])

    def _fold_into(self, keeper: Fact, other: Fact) -> None:
        """Makes `other`, with its own history, part of the keeper's history."""
        lowest = history(self._store, keeper)[0].version
        for step, version in enumerate(reversed(history(self._store, other)), 1):
            amend_fact(self._store, version, thread=keeper.thread, version=lowest - step)

    def merge_duplicates(self) -> None:
        """Two copies of the memory can each learn the same thing before they sync."""
        groups = self._store.query(
            "select subject, relation, lower(value) from facts group by 1, 2, 3, held "
            "having count(distinct thread) > 1"
        )
        for group in groups:
            where = "subject = ? and relation = ? and lower(value) = ? and current"
            facts = sorted(select_facts(self._store, where, tuple(group)), key=lambda fact: fact.id)
            with self._store.transaction():
                for other in facts[1:]:
                    if repeated(other, facts[:1]) and not (chain(other.subject) and other.pinned):
                        self._fold_into(facts[0], other)


def _outranks(fact: Fact, entry: Entry) -> bool:
    """Imported history does not undo what was said or edited since."""
    return bool(entry.batch or fact.how == "edited") and entry.at < fact.said_at


def fact_id(entry: Entry, span: tuple[int, int], claim: Claim) -> str:
    """The same on every replica that learns from this turn."""
    return hashlib.sha256(f"{entry.id} {span} {claim.topic == 'name'}".encode()).hexdigest()[:32]
