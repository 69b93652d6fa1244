"""Skills that the user saves by voice: requests that worked, to be made again by name.

They are records and not folders, because they hold the user's words: forgetting must reach them.
"""

import json
from collections.abc import Callable
from itertools import pairwise

from lumen_common import named
from lumen_common.text import content_words, folded, shortened, units
from lumen_memory.store import Record, Store, ancestry, list_records, put_record, remove_record
from lumen_mind.dialogue import Answer, Call, Turn
from lumen_mind.tools.order import Order

SKILL = "skill"
MAX_STEPS = 6


def save(order: Order) -> Answer:
    """Keeps the last run of orders that worked, or else Echo's last answer."""
    steps = order.memory.steps[-MAX_STEPS:]
    advice = "" if steps else _last_answer(order)
    if not steps and not advice:
        return order.failed("skills.nothing_to_save")

    def keep(reply: Order) -> Answer:
        name = shortened(reply.given_words().strip('"“”'), 60)
        for old in list_records(reply.store, SKILL):
            if old.data["name"].casefold() == name.casefold():
                remove_record(reply.store, old)
        data = {"name": name, "steps": steps, "advice": advice}
        put_record(reply.store, SKILL, data, entry=reply.entry)
        reply.memory.steps = []
        return reply.done(
            "skills.saved", name=name, what="; ".join(steps) or shortened(advice, 100)
        )

    return (
        keep(order)
        if order.slot("text", "title")
        else order.ask("what", order.say("skills.call_it_what"), keep)
    )


def _last_answer(order: Order) -> str:
    """Empty if it only told of a failure."""
    for entry, before in pairwise(ancestry(order.store, order.entry)):
        if (entry.kind, entry.role) == ("turn", "assistant"):
            return "" if before.data.get("failed") else entry.shown
    return ""


def run(store: Store, turn: Turn, perform: Callable[[str], Answer | None]) -> Answer | None:
    """Runs the routine whose name is all that the turn says. `perform` must run no routine."""
    saved = list_records(store, SKILL)
    asked = _naming_words(turn.text) if saved else None
    record = next(
        (each for each in saved if asked and asked == _naming_words(each.data["name"])), None
    )
    if not record:
        return None
    whole = Answer("skill", record.data["advice"], calls=[Call("skill", record.data["name"], "")])
    for text in record.data["steps"][:MAX_STEPS]:
        step = perform(text) or Answer("skill", turn.say("skills.step_failed", text=text))
        whole.say = " ".join([whole.say, step.say, *(each.text for each in step.snippets)]).strip()
        whole.calls += step.calls
        whole.question, whole.cue = step.question, step.cue
        if step.question:
            break
    return whole


def _naming_words(text: str) -> set[str]:
    return {word for word in content_words(text) if not named("running", folded(word), whole=True)}


def as_skill_file(record: Record) -> tuple[str, str]:
    """A folder name and a SKILL.md, for another assistant."""
    title = record.data["name"]
    name = (
        "-".join(word for word in units(title) if word.isascii() and word.isalnum())
        or f"skill-{record.id[:8]}"
    )
    description = json.dumps(
        f"A saved procedure. Use when asked to run {title}.", ensure_ascii=False
    )
    steps = "\n".join(f"{n}. {step}" for n, step in enumerate(record.data["steps"], 1))
    return (
        name,
        f"---\nname: {name}\ndescription: {description}\n---\n{steps or record.data['advice']}\n",
    )
