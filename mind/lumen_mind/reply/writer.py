"""Gives an answer its words, from code or from the chat model, and logs them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from lumen_common.errors import DiskError, reworded
from lumen_memory.search import Searcher
from lumen_memory.store import Store
from lumen_mind.dialogue import (
    BY_CODE,
    Announcement,
    Answer,
    Conversation,
    Event,
    Reply,
    Snippet,
    Token,
    Trace,
    Turn,
    cues_of,
    without_form,
)
from lumen_mind.reply.prompt import Exchange
from lumen_mind.reply.speaker import Brief, Speaker, styled
from lumen_mind.reply.style import Style
from lumen_mind.reply.warmth import Warmth
from lumen_mind.reply.window import Window
from lumen_mind.session import Session
from lumen_mind.startup import speaks_chinese
from lumen_models.catalogue import chat_models_for


class Writer:
    def __init__(
        self,
        store: Store,
        conversation: Conversation,
        searcher: Searcher,
        window: Window,
        warmth: Warmth,
        style: Callable[[], Style],
    ) -> None:
        self._conversation, self._searcher, self._style = conversation, searcher, style
        self._window, self._warmth, self._speaker = window, warmth, Speaker(store, window)
        self._without_chinese: set[str] = set()  # models that the user has been told of

    def lay_out(self, turn: Turn) -> Exchange:
        """A draft, as the model would be shown it."""
        self._window.prepare(turn.language)
        return self._speaker.exchange(self._brief(turn, Answer("talk")))

    def write(
        self, turn: Turn, answer: Answer, session: Session, learned: tuple[str, ...]
    ) -> Iterator[Event]:
        model, speech = self._window.model, None
        self._window.prepare(turn.language)
        pieces: Iterator[str] = iter([answer.say] if answer.say else [])
        if answer.asked or not answer.say:
            yield from self._doubt_the_model(turn)
            if answer.did == "talk" and not (turn.aside or answer.keywords):
                answer = replace(answer, snippets=self._warmth.settle(answer.snippets))
            speech = self._speaker.speak(self._brief(turn, answer))
            pieces = chain(
                [answer.say + turn.say("reply.gap")] if answer.say else [], speech.pieces
            )
        read_before, text = model.tokens_read, ""
        for piece in styled(pieces, self._style(), turn.language, turn.cancelled):
            text += piece
            yield Token(piece)
        answer = replace(answer, snippets=list(speech.exchange.snippets)) if speech else answer
        by_code = bool(answer.say) or not (speech and speech.exchange.reply)
        turns = self._log(turn, answer, text, by_code, session)
        if not turn.aside:
            session.follow(answer, text)
        if speech and not turn.aside:
            self._window.add(replace(speech.exchange, turns=turns))
        if answer.on_reply and not turn.cancelled():
            answer.on_reply(text)
        messages = speech.messages if speech else []
        prompt = (model.render(messages), model.measure(messages)) if messages else ("", 0)
        session.trace = Trace(
            turn.reading, answer, learned, *prompt, model.tokens_read - read_before
        )
        recalled = dict.fromkeys(snippet.source for snippet in answer.snippets if snippet.turn)
        yield Reply(text, tuple(recalled), turn.cancelled(), answer.did)

    def _brief(self, turn: Turn, answer: Answer) -> Brief:
        reading = answer.asked or turn.reading
        cues = cues_of(reading, turn.language)
        said = without_form(reading) if cues.form.terse and turn.language == "en" else reading.text
        return Brief(
            said, cues, self._style(), answer.snippets, answer.keywords,
            turn.aside, turn.entry is not None, turn.cancelled,
        )  # fmt: skip

    def _doubt_the_model(self, turn: Turn) -> Iterator[Event]:
        name = self._window.model.name
        unable = turn.language == "zh" and not speaks_chinese(self._window.model)
        if unable and name not in self._without_chinese:
            self._without_chinese.add(name)
            other = chat_models_for("zh")[0]
            key = "instructions.no_chinese" + "_here" * (not other.path.exists())
            offer = turn.say(key, model=name, other=other.name, megabytes=other.download_megabytes)
            yield Announcement("notice", offer)

    def _log(
        self, turn: Turn, answer: Answer, text: str, by_code: bool, session: Session
    ) -> tuple[str, ...]:
        """Returns the ids of the turn and of its reply, if they are kept."""
        session.last_reply = None
        if not turn.entry:
            return ()
        snippets: list[Snippet] = answer.snippets
        data = {
            "recalled": [snippet.turn for snippet in snippets if snippet.turn],
            "facts": [snippet.ref for snippet in snippets if snippet.kind == "fact" and by_code],
            "interrupted": turn.cancelled(),
            BY_CODE: by_code,
        }
        with reworded("{} Your words are kept, but not this reply."):
            for call in answer.calls:
                words = f"{call.tool}({call.arguments}) → {call.result}"[:2000]
                self._conversation.log(
                    "assistant", words, kind="tool", data={"failed": call.failed}
                )
            data = {key: value for key, value in data.items() if value}
            logged = self._conversation.log("assistant", text, data=data)
        session.last_reply = session.being_spoken = logged
        with suppress(DiskError):
            self._searcher.mark_used(
                [ref for snippet in snippets for ref in (snippet.ref, snippet.turn) if ref]
            )
        return turn.entry.id, logged.id
