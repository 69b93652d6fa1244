"""Asks a larger chat model whether a remark ended a fact.

The model only says yes or no, so it can't invent a fact. Models that fit a Pi answer at chance, and
would retire true facts, so each must first pass a short exam.
"""

from lumen_common import Cancelled, never
from lumen_models import ModelError
from lumen_models.chat import ChatModel, Message

_TASK = (
    "Someone says one thing, and later another. Can the first still be true of them now? "
    "Answer yes or no."
)
_EXAM = (
    ("I keep chickens.", "A fox got the last of the hens.", True),
    ("I keep chickens.", "The hens aren't laying much.", False),
    ("I sing in a band.", "My brother has left his band.", False),
    ("I'm a cashier.", "They've made me store manager.", True),
    ("I have a beard.", "Clean-shaven for the first time in years!", True),
    ("I'm saving for a tandem.", "I put another twenty aside today.", False),
)


def is_outdated(model: ChatModel, earlier: str, later: str, cancelled: Cancelled = never) -> bool:
    messages = [Message("system", _TASK), Message("user", f"First: {earlier}\nLater: {later}")]
    grammar = 'root ::= "yes" | "no"'
    answer = model.reply(messages, max_tokens=4, grammar=grammar, cancelled=cancelled)
    return "".join(answer).strip().lower() == "no"


class Exam:
    def __init__(self, model: ChatModel) -> None:
        self._model, self._unanswered = model, list(_EXAM)
        self.failed = False

    @property
    def passed(self) -> bool:
        return not (self._unanswered or self.failed)

    def ask_one(self, cancelled: Cancelled) -> None:
        """Raises `ModelError` at a wrong answer."""
        earlier, later, outdated = self._unanswered[-1]
        answer = is_outdated(self._model, earlier, later, cancelled)
        if cancelled():
            return
        self._unanswered.pop()
        if answer != outdated:
            self.failed = True
            raise ModelError(
                f"{self._model.name} misjudged a sample of outdated facts, so it is not used for "
                "consolidation. Choose a larger model."
            )
