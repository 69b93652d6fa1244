"""One turn: read it, keep private what must be, log it, learn from it, act, and reply."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from lumen_common import Cancelled
from lumen_common.errors import DiskError, EchoError, reworded
from lumen_memory.store import SECRET, mark_secret
from lumen_mind.act import calls_for_help
from lumen_mind.dialogue import Event, Remembered, Reply, Token, Turn
from lumen_mind.faculties import Faculties
from lumen_mind.learn import AT_ONCE
from lumen_mind.session import Private
from lumen_mind.understand import CUE
from lumen_mind.unkept import go_on_unkept, owning_up


def take_turn(
    echo: Faculties, text: str, aside: bool, cancelled: Cancelled, by_link: bool
) -> Iterator[Event]:
    echo.session.turn_to(by_link)
    turn = replace(echo.read(text, aside, cancelled), by_link=by_link)
    if private := echo.privacy.handle(turn, echo.session):  # before anything reaches the disk
        private = _with_help(private, turn) if calls_for_help(turn.reading) else private
        yield from _off_the_disk(echo, private)
    else:
        yield from _converse(echo, turn)


def _converse(echo: Faculties, turn: Turn) -> Iterator[Event]:
    learned: tuple[str, ...] = ()
    try:
        turn, learned = yield from _kept(echo, turn)
    except EchoError as error:
        turn = yield from go_on_unkept(error, turn)
    answer = owning_up(echo.actor.act(turn, echo.session), turn)
    yield from echo.writer.write(turn, answer, echo.session, learned)


def _kept(echo: Faculties, turn: Turn) -> Generator[Event, None, tuple[Turn, tuple[str, ...]]]:
    """Logs the turn and learns from it, unless it is off the record."""
    learned: tuple[str, ...] = ()
    if not (turn.aside or echo.privacy.off_record):
        if not turn.by_link:  # the day's greeting is for the desk
            with suppress(DiskError):
                yield from echo.greeting(turn.language)
        turn = _logged(echo, turn)
    if turn.entry and len(turn.text) <= AT_ONCE:  # a long paste is learned in idle time
        with suppress(DiskError):  # so is this, once there is room
            facts = echo.learner.learn(turn.entry, turn.reading)
            learned = tuple(dict.fromkeys(fact.statement for fact in facts))
    if learned:
        yield Remembered(learned)
    return turn, learned


def _logged(echo: Faculties, turn: Turn) -> Turn:
    speaker = echo.instructions.speaker(turn, echo.session)
    flags = {CUE: echo.session.cue, SECRET: bool(turn.reading.of("secret"))}
    with reworded("{} I haven't kept what you just said."):
        echo.conversation.repair()
        if turn.reading.is_plainly("secret", "chat", "yes") and flags[SECRET]:
            for earlier in echo.conversation.latest_turns("user", 1):  # "don't tell anyone that"
                mark_secret(echo.store, earlier)
        data = {name: flag for name, flag in flags.items() if flag}
        entry = echo.conversation.log("user", turn.text, speaker=speaker, data=data)
    return replace(turn, entry=entry, speaker=speaker)


def _with_help(private: Private, turn: Turn) -> Private:
    """Help asks its own question, so Echo asks no other: a yes to it must erase nothing."""
    said = "" if private.consent else private.say.rstrip() + turn.say("reply.gap")
    return Private("safety", said, afresh=private.afresh, go_on=replace(turn, aside=True))


def _off_the_disk(echo: Faculties, private: Private) -> Iterator[Event]:
    yield from echo.take_in(private)
    said = private.say
    if said:
        yield Token(said)
    for event in _converse(echo, private.go_on) if private.go_on else [Reply("")]:
        if isinstance(event, Reply):
            event = replace(event, text=said + event.text, did=private.did if said else event.did)
        yield event
