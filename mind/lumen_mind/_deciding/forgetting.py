"""Forgetting by word of mouth. The request itself never reaches the disk."""

import re
import time
from dataclasses import dataclass
from itertools import islice

from lumen_memory._facts import USER, Fact, get_fact, select_facts
from lumen_memory._log import Entry, ancestry
from lumen_memory._store import Store
from lumen_memory._words import content_words
from lumen_memory.forget import (
    Plan,
    erase,
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_text,
)
from lumen_mind._deciding.turn import Turn
from lumen_mind._deciding.wishes import read_wish
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions
from lumen_mind._learning.learner import Learner
from lumen_mind._reader import Reader
from lumen_mind._recall.lookup import Lookup, filed_as
from lumen_mind._recall.questions import read_question

_OFFER_S = 120
_SMALL = 2  # more facts than this, and Echo asks first
_YES = re.compile(
    r"(?:(?:yes|yeah|yep|sure|i'?m sure|ok|okay|do it|go ahead|go on|please|confirm(?:ed)?"
    r"|all of it"
    r"|(?:erase|delete|wipe) it|是的?|对|好的?|确定|确认|都?删[吧了掉]|清[吧了空]"
    r"|嗯)[ ,，.。!！]*)+",
    re.I,
)
_NO = re.compile(r"\W*(?:no|nope|don't|cancel|keep)\b|\W*(?:不|别|算了)", re.I)
_TOPICS = {
    "home": ("where you live", "你的住处"), "origin": ("where you're from", "你的家乡"),
    "employer": ("where you work", "你的单位"), "job": ("your work", "你的工作"),
    "school": ("where you study", "你的学校"), "vehicle": ("your car", "你的车"),
    "age": ("your age", "你的年龄"), "birthday": ("your birthday", "你的生日"),
    "allergy": ("that allergy", "那个过敏的事"), "medication": ("your medication", "你用药的事"),
    "health": ("that matter of health", "那件健康方面的事"), "name": ("your name", "你的名字"),
    "likes": ("that liking of yours", "你的那个喜好"), "hobby": ("that pastime", "那个爱好"),
}  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    reply: str
    erased: bool = False


class Forgetter:
    def __init__(self, store: Store, reader: Reader, lookup: Lookup, learner: Learner) -> None:
        self._store, self._reader, self._lookup, self._learner = store, reader, lookup, learner
        self._offered: tuple[Plan, str, float] | None = None

    def withdraw_offer(self) -> None:
        """Once anything else has been said, a yes may not be meant for it."""
        self._offered = None

    def handle(self, turn: Turn, last_reply: Entry | None) -> Verdict | None:
        """None if the turn is not about forgetting. `last_reply` is None if it was not logged."""
        offered, self._offered = self._offered, None
        if offered and time.monotonic() - offered[2] < _OFFER_S:
            if _YES.fullmatch(turn.text[:80]):
                return self._erase(offered[0], offered[1], turn)
            if _NO.match(turn.text) and len(turn.text) < 40:
                return Verdict(turn.pick("All right, I've kept it.", "好，那就留着。"))
        wish = read_wish(self._reader, turn.text)
        if wish is None:
            return None
        while self._learner.learn_next():  # or a fact could be made from a copy afterwards
            pass
        if wish.scope == "everything":
            everything = turn.pick("everything", "所有的事")
            return self._offer(plan_for_everything(self._store), everything, turn)
        plan, facts, sure = (
            self._last_turn(last_reply) if wish.scope == "last" else self._named(turn, wish.target)
        )
        if not plan:
            if wish.scope == "last":
                return Verdict(
                    turn.pick(
                        "I didn't keep that, so there's nothing to erase.",
                        "那句话我没有记，不用删。",
                    )
                )
            missing = "I can't find that in my memory, so I erased nothing."
            return Verdict(turn.pick(missing, "我的记忆里没找到这件事，所以什么也没删。"))
        topic = (
            _topic(facts, turn)
            if facts or wish.scope != "last"
            else turn.pick("what you just said", "你刚才说的话")
        )
        if sure and wish.clear and len(facts) <= _SMALL and len(plan.told) <= 3 * _SMALL:
            return self._erase(plan, topic, turn)
        return self._offer(plan, topic, turn)

    def _last_turn(self, reply: Entry | None) -> tuple[Plan, list[Fact], bool]:
        """The plan, the facts that name its topic, and whether it is surely what was meant."""
        store = self._store
        if reply and (refs := reply.data.get("facts")):  # "that" is what Echo just recalled
            facts = [fact for ref in refs if (fact := get_fact(store, ref))]
            return plan_for_facts(store, facts), facts, False
        before = islice(ancestry(store, reply.id if reply else None), 12)
        said = [e for e in before if (e.kind, e.role) == ("turn", "user")][:1]
        plan = plan_for_entries(store, [entry for entry in said if not entry.erased])
        return plan, [], len(plan.told) <= 1

    def _named(self, turn: Turn, target: str) -> tuple[Plan, list[Fact], bool]:
        store, names = self._store, self._learner.names()
        literal = re.sub(r"^the ", "", target)
        is_word = content_words(literal) or literal.casefold() in names
        verbatim = len(literal) > 1 and is_word and not lex.FIRST_PERSON.search(literal)
        if verbatim and (plan := plan_for_text(store, literal)):
            current = [fact for fact in plan.facts.values() if fact.current]
            return plan, current, bool(content_words(literal))
        being = next(iter(mentions(target)), None)
        facts, sure = list[Fact](), True
        if being and being.span == (0, len(target)):
            for subject in filed_as(store, being.subject):
                facts += select_facts(store, "subject = ? and current", [subject])
        elif question := read_question(self._reader, target, names):
            evidence = self._lookup.find(question, turn.speaker, whoever_said_it=True)
            facts, sure = [each.fact for each in evidence], all(each.sure for each in evidence)
        return plan_for_facts(store, facts), facts, sure

    def _offer(self, plan: Plan, topic: str, turn: Turn) -> Verdict:
        self._offered = (plan, topic, time.monotonic())
        count = max(len(plan.told), 1)
        sample = next((f" (“{fact.quote}”)" for fact in plan.facts.values() if count == 1), "")
        things = f"{count} thing{'s' * (count > 1)}"
        return Verdict(
            turn.pick(
                f"That would erase {things} you told me{sample}, for good. Shall I?",
                f"这会永久删除你说过的{count}件事{sample}。确定吗？",
            )
        )

    def _erase(self, plan: Plan, topic: str, turn: Turn) -> Verdict:
        erase(self._store, plan)
        reply = turn.pick(f"Done. I've forgotten {topic}.", f"好，我已经忘掉{topic}了。")
        if any(not word.islower() for word in plan.shared):
            reply += turn.pick(
                " Something else you told me still mentions it: name it, and I'll erase that too.",
                "你说过的别的事里还提到它，说出它的名字，我可以一起删掉。",
            )
        return Verdict(reply, erased=True)


def _topic(facts: list[Fact], turn: Turn) -> str:
    """Names what was erased without repeating it."""
    if facts and chain(subject := facts[0].subject):
        return turn.pick(f"that about your {subject}", f"关于你{subject}的那件事")
    if facts and facts[0].subject == USER and facts[0].topic in _TOPICS:
        return turn.pick(*_TOPICS[facts[0].topic])
    if facts:
        day = facts[0].said_at
        return turn.pick(
            f"that thing you told me on {day.day} {day:%B}", f"你{day.month}月{day.day}日说的那件事"
        )
    return turn.pick("every mention of that", "所有提到它的话")
