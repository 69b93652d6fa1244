"""What recall and the reply need to know of the user's turn. They never read its meaning."""

from dataclasses import dataclass

from lumen_common import Language


@dataclass(frozen=True)
class Form:
    """The form that a reply was asked to have."""

    lines: int = 0
    sentences: int = 0  # 0 leaves it to Echo, which is brief
    terse: bool = False
    long: bool = False

    @property
    def max_tokens(self) -> int:
        if self.lines:
            return 28 * self.lines
        return 24 if self.terse else 280 if self.long else 96


@dataclass(frozen=True)
class Cues:
    language: Language = "en"  # of the reply
    form: Form = Form()
    question: bool = False
    advice: bool = False  # the user wants a suggestion
    food: bool = False  # of something to eat or drink
    again: bool = False  # the user wants to hear something that Echo has said
    when: bool = False  # the answer is a time
    order: bool = False  # the answer turns on when things were said: "first", "lately"
    clock: bool = False  # the answer may turn on the time now
