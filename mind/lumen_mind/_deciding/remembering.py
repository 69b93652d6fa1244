"""Answers about the user's life, made of the user's own words. They need no model."""

from datetime import datetime, time, timedelta

from lumen_memory._cards import CARD_CHARACTERS
from lumen_memory._facts import USER, Fact, get_fact, select_facts
from lumen_memory._log import Entry, get_entry
from lumen_memory._store import Store
from lumen_memory._summary import choose_sentences
from lumen_memory._when import find_periods, format_date, with_dates
from lumen_memory._words import content_words, is_chinese
from lumen_mind._conversation import Conversation
from lumen_mind._deciding.turn import Answer, Turn
from lumen_mind._language import lexicon as lex
from lumen_mind._language.person import as_sentence, joined, turned
from lumen_mind._recall.lookup import Lookup
from lumen_mind._recall.matching import Evidence
from lumen_mind._recall.questions import Question
from lumen_mind.recall.note_finder import NoteFinder
from lumen_mind.recall.notes import Note

_PROFILE_FACTS = 6
_BEFORE_THAT = ("Before that, on", "在那之前，")
_THIS_TALK = lex.cue(
    "so_far earlier just this_conversation was_i_saying where(?:'d|_did|_were|_had)_we",
    "刚才 刚刚 [说聊]到哪",
)
_RECAP_WORDS = frozenset(
    content_words(
        """talk chat discuss say tell mention speak happen cover leave recap remind remember
        off last time conversation topic far earlier previous summarise summarize 聊 说 谈 讲 告诉
        话题 事情 上次 干 做 发生 些 刚才 到 总结 对话 下 天 记"""
    )
)


class Remembering:
    def __init__(
        self, store: Store, lookup: Lookup, notes: NoteFinder, conversation: Conversation
    ) -> None:
        self._store, self._lookup, self._notes, self._conversation = (
            store,
            lookup,
            notes,
            conversation,
        )

    def questions_in(self, text: str) -> list[Question]:
        return self._lookup.questions_in(text)

    def answer(self, turn: Turn, questions: list[Question]) -> Answer:
        """The route is `memory` if anything answers, and `not known` if nothing does."""
        asked_in = turn.entry.id if turn.entry else ""
        findings = [(q, self._lookup.find(q, turn.speaker, asked_in)) for q in questions]
        sure = [(question, e) for question, found in findings for e in found if e.sure]
        open_ = [(q, found) for q, found in findings if not any(e.sure for e in found)]
        said = list(dict.fromkeys(self._worded(turn, *pair) for pair in sure))
        told = {evidence.fact.entry for _, evidence in sure}
        near = [
            (q, e) for q, found in open_ for e in found if not sure or e.fact.entry not in told
        ][:3]
        if near:
            said.append(
                turn.pick(
                    f"I'm not sure{' of the rest' * bool(sure)}. The closest I have:",
                    "我不太确定。最接近的是：",
                )
            )
            said += dict.fromkeys(self._worded(turn, *pair) for pair in near)
        elif not sure:
            said.append(
                turn.pick(
                    "I don't know. I have no memory of that.", "我不知道，我没有这方面的记忆。"
                )
            )
        elif open_:
            said.append(turn.pick("That's all I know.", "我知道的就这些。"))
        notes = [self._notes.of_fact(e.fact, e.why) for _, e in (*sure, *near)]
        keywords = [e.fact.value for _, e in sure if len(e.fact.value) <= 24]
        exact = bool(sure) and all(e.cover >= 0.9 or e.afterthought for _, e in sure)
        return Answer(
            "memory" if sure else "not known",
            joined(said),
            notes=notes,
            keywords=keywords,
            exact=exact,
        )

    def before_that(self, turn: Turn, notes: list[Note]) -> Answer | None:
        """For "and before?", about a fact that the last reply gave."""
        facts = (get_fact(self._store, note.ref) for note in notes if note.kind == "fact")
        for fact in filter(None, facts):
            if earlier := self._lookup.earlier_versions(fact):
                said = _quoting(turn, earlier[-1], earlier[-1].quote, _BEFORE_THAT)
                return Answer("memory", said, notes=[self._notes.of_fact(earlier[-1], "history")])
        return None

    def profile(self, turn: Turn) -> Answer:
        facts: list[Fact] = []
        for kind in ("pinned = 1", "topic = 'name'", "topic > ''", "1"):
            where = f"subject = ? and {kind} and current"
            found = select_facts(self._store, where, [turn.speaker or USER], newest=_PROFILE_FACTS)
            facts += [fact for fact in reversed(found) if fact not in facts]
        del facts[_PROFILE_FACTS:]
        if not facts:
            return Answer(
                "not known",
                turn.pick("Nothing yet. Tell me about yourself!", "还不了解呢，跟我说说你吧！"),
            )
        notes = [self._notes.of_fact(fact, "part of the profile") for fact in facts]
        return Answer("memory", joined([fact.statement for fact in facts]), notes=notes)

    def recap(self, turn: Turn) -> Answer | None:
        """What was said at some time. None if the question is narrower than that."""
        periods = find_periods(turn.text, self._store.clock.now(), prefer="past")
        rest = (
            turn.text
            if not periods
            else turn.text[: periods[0].span[0]] + " " + turn.text[periods[0].span[1] :]
        )
        if set(content_words(rest)) - _RECAP_WORDS:
            return None
        here = [e for e in self._conversation.path() if not turn.entry or e.id != turn.entry.id]
        if periods:
            zone = self._store.clock.now().tzinfo
            first, last = (
                datetime.combine(day, time(), zone)
                for day in (periods[0].first, periods[0].last + timedelta(days=1))
            )
            rows = self._store.query(
                "select * from entries where epoch >= ? and epoch < ? and id is not ? order by "
                "epoch limit 2000",
                [first.timestamp(), last.timestamp(), turn.entry and turn.entry.id],
            )
            entries = [Entry.from_row(row) for row in rows]
        elif here and _THIS_TALK.search(turn.text) and not turn.aside:
            entries = here
        else:
            own = f"conversation:{self._conversation.id}"
            card = next((c for c in self._conversation.recent_cards(2) if c.id != own), None)
            if card and card.edited:
                return Answer("recap", card.text, notes=[Note(card.text, kind="card", ref=card.id)])
            entries = (
                [e for source in card.sources if (e := get_entry(self._store, source))]
                if card
                else here
            )
        return self._retold(turn, entries)

    def _retold(self, turn: Turn, entries: list[Entry]) -> Answer:
        text, sources = choose_sentences(self._store, entries, CARD_CHARACTERS)
        quoted = [entry for entry in entries if entry.id in sources]
        if not quoted:
            return Answer(
                "not known", turn.pick("I have no record of a talk then.", "我没有那时候的记录。")
            )
        days = dict.fromkeys(
            format_date(entry.at.date(), turn.chinese) for entry in (quoted[0], quoted[-1])
        )
        words = " … ".join(text.splitlines())
        lead = f"{'Between' if len(days) > 1 else 'On'} {' and '.join(days)}"
        notes = [
            Note(e.shown, False, "turn", e.id, e.id, e.source_id or e.id, "said at that time")
            for e in quoted
        ]
        return Answer(
            "recap",
            turn.pick(f'{lead} you said: "{words}"', f"{'到'.join(days)}你说过：“{words}”"),
            notes=notes,
        )

    def _worded(self, turn: Turn, question: Question, evidence: Evidence) -> str:
        fact = evidence.fact
        if question.asks_past and (earlier := self._lookup.earlier_versions(fact)):
            return _quoting(turn, earlier[-1], earlier[-1].quote, _BEFORE_THAT)
        if evidence.afterthought:
            return _quoting(turn, fact, evidence.sentence, ("But later, on", "不过后来"))
        statement = fact.statement
        if turn.speaker and statement.startswith(f"{turn.speaker}: "):
            statement = as_sentence(turned(statement.removeprefix(f"{turn.speaker}: ")))
        # What was not fully understood is best given in the user's own words, and whole.
        on_point = evidence.cover >= 0.7 or fact.topic == question.topic != "" or not question.focus
        on_point &= fact.relation not in ("said", "说")
        understood = fact.id and evidence.sure and on_point and fact.topic != "change"
        whole = len(content_words(evidence.sentence)) <= len(content_words(statement))
        if not (understood or (fact.id and whole)) or is_chinese(statement) != turn.chinese:
            return _quoting(turn, fact, evidence.sentence, ("On", ""))
        if question.asks_when and not fact.held and not lex.kinds_of(statement) - {"colour"}:
            day = format_date(fact.said_at.date(), turn.chinese)
            return joined(
                [statement, turn.pick(f"You told me that on {day}.", f"这是你{day}告诉我的。")]
            )
        return statement


def _quoting(turn: Turn, fact: Fact, words: str, lead: tuple[str, str]) -> str:
    day, words = (
        format_date(fact.said_at.date(), turn.chinese),
        with_dates(words.strip(), fact.said_at, "zh" if turn.chinese else "en"),
    )
    return turn.pick(f"{lead[0]} {day} you told me: {words}", f"{lead[1]}{day}你说过：{words}")


def source_of(turn: Turn, notes: list[Note], store: Store) -> Answer:
    """Where the last answer came from."""
    if documents := list(dict.fromkeys(note.source for note in notes if note.kind == "document")):
        return Answer(
            "source",
            turn.pick(
                f"I read it in {' and '.join(documents)}.",
                f"我是在{'和'.join(documents)}里读到的。",
            ),
            notes=notes,
        )
    if entry := next(filter(None, (get_entry(store, note.turn) for note in notes)), None):
        day, who = format_date(entry.at.date(), turn.chinese), entry.speaker
        return Answer(
            "source",
            turn.pick(f"{who or 'You'} said so on {day}.", f"是{who or '你'}{day}说的。"),
            notes=notes,
        )
    return Answer(
        "source",
        turn.pick(
            "Not from my memory: it's general knowledge, and I may be wrong.",
            "不是来自我的记忆，只是常识，可能有错。",
        ),
    )
