"""Passes one part of a turn to Home Assistant, and says what came back."""

from dataclasses import replace

from lumen_common import say, word_class
from lumen_common.text import is_chinese, language_of
from lumen_memory.store import SECRET
from lumen_mind.dialogue import Answer
from lumen_mind.tools.house.client import HouseError, open_home_assistant
from lumen_mind.tools.order import Order

_SENT_UNASKED = 0.6  # the reader's confidence
_EDGES = " \t\n,;，；、"


def pass_on(order: Order) -> Answer:
    try:
        house = open_home_assistant(order.store.home)
    except HouseError as error:
        return order.answer(error.said_in(order.language), failed=True)
    if not house:
        return replace(order.failed("house.not_set_up"), did="cannot")
    entry = order.turn.entry
    if not entry or entry.data.get(SECRET) or order.turn.reading.of("private"):
        return order.failed("house.stays_here")
    words = _standing_alone(order.part.text)

    def send(reply: Order) -> Answer:
        try:
            outcome = house.process(words, reply.turn.cancelled)
        except HouseError as error:
            return order.answer(error.said_in(order.language), failed=True)
        unspoken = order.say("house.not_done" if outcome.failed else "house.done")
        said = outcome.speech or unspoken
        if said[-1].isalnum():  # another part's answer may follow
            said = say(language_of(said), "house.sentence", words=said)
        return order.answer(said, failed=outcome.failed)

    if order.part.confidence >= _SENT_UNASKED:
        return send(order)
    return order.ask("confirm", order.say("house.unsure", words=words), send)


def _standing_alone(text: str) -> str:
    """Without the "and" that joined it to the part before: Home Assistant matches it whole."""
    text = text.strip(_EDGES)
    for word in word_class("joining_parts"):
        if text.lower().startswith(word if is_chinese(word) else f"{word} "):
            return _standing_alone(text[len(word) :]) or text
    return text
