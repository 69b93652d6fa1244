"""Makes blocks for the pair reader from the labelled turns, with the plainest of questions."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markup import Span, Turn, is_chinese
from remarks import Block, Mark, Remark

_QUESTIONS = tomllib.loads((Path(__file__).with_name("data") / "questions.toml").read_text("utf-8"))
_LONGEST = 110  # characters
_PRONOUNS = "he she they him her his their them it hes shes 他 她 它 他们".split()
_KEYED = ("favourite", "code", "contact", "detail", "amount", "dose", "date", "place")
_REPLACED = ("home", "employer", "job", "age", "vehicle")
# A question about one of these might be answered by another.
_ALIKE = "job employer school|home origin|like hobby favourite dislike|health medicine allergy diet"


@dataclass(frozen=True)
class _Told:
    turn: Turn
    span: Span
    attribute: str
    owner: str  # empty for the user
    key: str

    @property
    def language(self) -> str:
        return "zh" if is_chinese(self.turn.text) else "en"

    @property
    def remark(self) -> Remark:
        return Remark(self.turn.text, (Mark(self.attribute, True, self.span.start, self.span.end),))


def plain_blocks(turns: Sequence[Turn], share: float) -> list[Block]:
    """A new sample at each call."""
    short = [turn for turn in turns if len(turn.text) <= _LONGEST and not turn.context]
    facts = [told for turn in short for told in _facts(turn)]
    talk = [turn.text for turn in short if [part.acts for part in turn.parts] == [("chat",)]]
    return [_block(told, facts, talk) for told in random.sample(facts, int(len(facts) * share))]


def _facts(turn: Turn) -> list[_Told]:
    words = {span.start: turn.text[span.start : span.end] for span in turn.spans}
    keys = [words[span.start] for span in turn.spans if span.kinds == ("key",)]
    found = (
        _Told(
            turn, span, span.kinds[0][1:], words.get(span.owner or 0, "") * (span.owner != -1), key
        )
        for span in turn.spans
        if span.states == ("now",)
        for key in (keys if span.kinds[0][1:] in _KEYED else [""])
        if len(keys) <= 1
    )
    return [
        t for t in found if t.attribute in _QUESTIONS["en"] and t.owner.lower() not in _PRONOUNS
    ]


def _block(told: _Told, facts: Sequence[_Told], talk: Sequence[str]) -> Block:
    text, kindred = told.turn.text, {span.kinds[0][1:] for span in told.turn.spans}
    kindred |= {
        a for group in _ALIKE.split("|") if kindred & {*group.split()} for a in group.split()
    }
    others = [each for each in random.choices(facts, k=300) if each.language == told.language]
    apart = [
        each
        for each in others
        if each.attribute not in kindred and (not each.key or each.key.lower() not in text.lower())
    ]
    twins = [e for e in others if e.attribute == told.attribute and e.turn is not told.turn]
    elsewhere = [
        each
        for each in twins
        if (each.owner + each.key).lower() not in text.lower()
        or (told.owner and not each.owner and len(told.turn.parts) == 1 and not told.key)
    ]
    misses = [_question(apart[0], told.owner), *(_question(e, e.owner) for e in elsewhere[:1])]
    plain = [each for each in twins if not each.owner and len(each.turn.spans) == 1]
    replaced = told.attribute in _REPLACED and not told.owner
    idle = Remark(random.choice(talk), ())
    standing = [apart[1].remark, idle, *(each.remark for each in elsewhere[:1] if each.owner)]
    return Block(
        told.remark,
        [(_question(told, told.owner), text[told.span.start : told.span.end])],
        [random.choice(misses)],
        [each.remark for each in plain[:1] if replaced],
        random.sample(standing, 1) if replaced or random.random() < 0.45 else [],
        [],
    )


def _question(told: _Told, owner: str) -> str:
    if told.language == "zh":
        who = owner if owner and random.random() < 0.4 else f"我{owner}"
        whose = f"{who}的"
    else:
        who = "I" if not owner else owner if owner[0].isupper() else f"my {owner}"
        whose = f"{who}'s" if owner else "my"
    wording: str = random.choice(_QUESTIONS[told.language][told.attribute].split("|"))
    verbs = {"do": "does", "am": "is"} if owner else {"do": "do", "am": "am"}
    return wording.format(who=who, whose=whose, key=told.key, **verbs)
