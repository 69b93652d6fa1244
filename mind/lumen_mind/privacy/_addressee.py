"""Whether words that came without the wake phrase were meant for Echo, or for someone else."""

from lumen_memory.profile import kindred
from lumen_mind.session import Session
from lumen_mind.understand import PairReader, Part, Reader, Reading, context_after

# People say these to each other. Any other act asks something of Echo.
_AMONG_PEOPLE = ("chat", "tell", "quote", "secret", "speaker")
_REPLIES = ("yes", "no", "answer", "refrain")
_SURE, _SURE_WITH_FACTS = 0.65, 0.95  # a mistake costs more where it would make a fact
# The pair reader's log-odds that it is an answer: by themselves, for a few words that tell no
# fact, and for a fact of the kind that was asked about.
_ANSWERS, _ANSWERS_BRIEFLY, _ANSWERS_IN_KIND = 1.5, -1.0, -2.5


class Addressee:
    def __init__(self, reader: Reader, pairs: PairReader) -> None:
        self._reader, self._pairs = reader, pairs

    def is_echo(self, text: str, session: Session) -> bool:
        """For an order, a question of a kind that Echo answers, a correction, or an answer."""
        reading = self._reader.read(text, session.context(text))
        tellings = [told for part in reading.parts for told in part.tellings]
        least = _SURE_WITH_FACTS if tellings else _SURE
        question = context_after("", session.last_words, "")  # Echo's, if it ended on one
        return (
            any(_asks_something(part) > least for part in reading.parts)
            or any(part.chance("emergency", "crisis") > _SURE for part in reading.parts)
            or any(told.state in ("wrong", "fix") for told in tellings)
            or (not tellings and reading.is_plainly("secret"))  # "don't tell anyone that"
            or (bool(session.cue) and any(p.chance(*_REPLIES) > least for p in reading.parts))
            or (bool(question) and self._answers(question, reading))
        )

    def _answers(self, question: str, reading: Reading) -> bool:
        read, text = self._reader.read, reading.text
        odds = self._pairs.answers(question, text).odds
        if not (told := _attributes(reading)):
            least = _ANSWERS_BRIEFLY if context_after("", question, text) else _ANSWERS
            return odds > least or read(text, "confirm").is_plainly("yes", "no")
        asked = {each for part in read(question).parts for each in kindred(part.attribute)}
        needs_the_question = not _attributes(read(text))  # as a bare name does
        return odds > (_ANSWERS_IN_KIND if told[0] in asked or needs_the_question else _ANSWERS)


def _asks_something(part: Part) -> float:
    acts = part.odds or [part.act]
    return part.chance(*(act for act in acts if act not in (*_AMONG_PEOPLE, *_REPLIES)))


def _attributes(reading: Reading) -> list[str]:
    return [told.attribute for part in reading.parts for told in part.tellings]
