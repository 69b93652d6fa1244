"""Goes on with a turn that could not be logged, as on a full disk, and says so."""

from collections.abc import Generator
from dataclasses import replace

from lumen_common.errors import DiskError, EchoError
from lumen_mind.act import calls_for_help
from lumen_mind.dialogue import Announcement, Answer, Event, NotKept, Turn
from lumen_mind.learn import joined


def go_on_unkept(error: EchoError, turn: Turn) -> Generator[Event, None, Turn]:
    """A turn that the disk won't take is answered all the same, and a call for help always is."""
    if calls_for_help(turn.reading):
        yield Announcement("notice", str(error))
        return replace(turn, aside=True)
    if not isinstance(error, DiskError):
        raise error
    yield NotKept("notice", str(error), error)
    return replace(turn, no_room=True)


def owning_up(answer: Answer, turn: Turn) -> Answer:
    """The reply itself says that what was told is not kept, since a satellite hears no notice."""
    tells = turn.no_room and any(part.tellings for part in turn.reading.parts)
    if not tells or turn.cannot_keep() in answer.say:
        return answer
    return replace(answer, say=joined([turn.cannot_keep(), *filter(None, [answer.say])]))
