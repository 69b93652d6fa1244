"""What recall and the reply need to know of a turn's reading."""

from dataclasses import dataclass

from lumen_common import Language
from lumen_common.numbers import ordinal
from lumen_common.text import has_question_mark, sentences
from lumen_mind.understand import Reading

_ASKING = ("world", "advice", "food", "medicine")
_LINES_OF = {"haiku": 3, "俳句": 3, "limerick": 5, "couplet": 2, "对联": 2, "sonnet": 14}
_MOST_LINES = 20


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


def cues_of(reading: Reading, language: Language) -> Cues:
    asking = [part for part in reading.parts if part.act in _ASKING or part.act.startswith("ask")]
    advice = bool(reading.of("advice", "food", "medicine"))
    about_time = any(part.attribute == "date" or part.act == "ask.since" for part in asking)
    return Cues(
        language,
        _form_of(reading),
        question=bool(asking) or has_question_mark(reading.text),
        advice=advice,
        food=bool(reading.of("food")),
        again=bool(reading.of("ask.reply")),
        when=about_time,
        order=bool(reading.of("ask.order", "ask.before")),
    )


def without_form(reading: Reading) -> str:
    """The text without a sentence that only asks for a short answer."""
    text, terse = reading.text, [s for part in reading.parts for s in part.slots.get("terse", ())]
    kept = [
        text[start:end]
        for start, end in sentences(text)
        if text[end - 1] in "?？" or not any(start <= span.start < end for span in terse)
    ]
    return " ".join(kept) if terse and kept else text


def _form_of(reading: Reading) -> Form:
    def count(slot: str) -> int:
        return next(filter(None, (ordinal(part.slot(slot)) for part in reading.parts)), 0)

    if any(part.slot("terse") for part in reading.parts):
        return Form(sentences=1, terse=True)
    if verse := reading.of("verse"):
        named = (n for form, n in _LINES_OF.items() if form in verse[0].slot("form").lower())
        return Form(lines=min(count("lines") or next(named, 0) or count("form") or 4, _MOST_LINES))
    if lines := count("lines"):
        return Form(lines=min(lines, _MOST_LINES))
    if wanted := count("sentences"):
        return Form(sentences=wanted, long=wanted > 2)
    return Form(long=bool(reading.of("explain")))
