"""Has the chat model write a reply."""

import zlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lumen_common import Cancelled, Language, never, say
from lumen_common.text import content_words, is_chinese, sentences
from lumen_memory.store import Store, latest_replies
from lumen_mind.dialogue import Cues, Form, Snippet
from lumen_mind.reply.grounds import Grounds
from lumen_mind.reply.guard import Guard
from lumen_mind.reply.prompt import TERSE, Exchange
from lumen_mind.reply.repeats import Repeats
from lumen_mind.reply.style import Style
from lumen_mind.reply.verse import write_lines
from lumen_mind.reply.window import Window
from lumen_mind.reply.words import words_of
from lumen_models.chat import Draw, Message

_REPLIES_COMPARED = 200
_ATTEMPTS = 6
# Memories are shown as quotations, and a reply that opens like one goes on in the user's voice.
# One that opens with a bracket goes on like a hint.
_BAD_OPENINGS = '"“「(（'
_BRIEF_WORDS, _ADVICE_WORDS = 12, 20


@dataclass(frozen=True)
class Brief:
    """What the model is to answer, and how."""

    said: str  # for a terse answer, without the sentence that only asks for one
    cues: Cues = field(default_factory=Cues)
    style: Style = field(default_factory=Style)
    snippets: Sequence[Snippet] = ()
    keywords: Sequence[str] = ()  # that lines of verse must include
    aside: bool = False  # answered without the conversation, and never part of it
    kept: bool = True  # whether the turn is on disk
    cancelled: Cancelled = never

    @property
    def looks_up(self) -> bool:
        """Whether the answer is to be read off snippets, so that only the likeliest will do."""
        cues, quoted = self.cues, any(not snippet.own_voice for snippet in self.snippets)
        return cues.form.terse or cues.again or (quoted and cues.question and not cues.advice)


@dataclass
class Speech:
    """A reply of the model's. `exchange.reply` is filled in once `pieces` has run out."""

    exchange: Exchange
    messages: list[Message]
    pieces: Iterator[str] = field(init=False)


def styled(
    pieces: Iterator[str], style: Style, language: Language, cancelled: Cancelled = never
) -> Iterator[str]:
    """Any reply, code's or the model's, between its opener and its sign-off."""
    if style.opener:
        yield say(language, "reply.opener", words=style.opener)
    yield from pieces
    if style.sign_off and not cancelled():
        yield say(language, "reply.sign_off", words=style.sign_off)


class Speaker:
    def __init__(self, store: Store, window: Window) -> None:
        self._store, self._window = store, window

    def exchange(self, brief: Brief) -> Exchange:
        """The turn as the model is shown it."""
        window, language, form = self._window, brief.cues.language, brief.cues.form
        hints = []
        if form.lines and brief.keywords:
            words = say(language, "words.comma").join(brief.keywords)
            hints.append(say(language, "prompt.include", words=words))
        if brief.cues.advice and form == Form():
            suited = brief.cues.food and any(snippet.kind == "fact" for snippet in brief.snippets)
            hints.append(say(language, "prompt.food" if suited else "prompt.advice"))
        if language != window.opening.language or (language == "zh") != is_chinese(brief.said):
            hints.append(say(language, "prompt.language"))
        shown = not brief.aside and any(exchange.examples for exchange in window.exchanges)
        terse = form.terse and language == "en"
        hint = " ".join([*hints, TERSE] if terse else hints)
        said = window.fitted(brief.said)
        return Exchange(said, "", tuple(brief.snippets), hint, terse and not shown)

    def speak(self, brief: Brief) -> Speech:
        window, form = self._window, self._form(brief)
        exchange = window.make_room(self.exchange(brief), form.max_tokens + 16, alone=brief.aside)
        speech = Speech(exchange, window.prompt(exchange, alone=brief.aside))
        speech.pieces = self._verse(brief, speech) if form.lines else self._talk(brief, speech)
        return speech

    def _form(self, brief: Brief) -> Form:
        form = brief.cues.form
        if form == Form():
            form = Form(sentences=brief.style.sentences, long=brief.style.long)
        return replace(form, lines=min(form.lines, self._window.model.context // 100))

    def _verse(self, brief: Brief, speech: Speech) -> Iterator[str]:
        lines, text = self._form(brief).lines, ""
        draw = Draw(self._seed(speech, latest_replies(self._store, 1)))
        for piece in write_lines(
            self._window.model, speech.messages, lines, brief.keywords, brief.cues.language,
            draw, brief.cancelled,
        ):  # fmt: skip
            text += piece
            yield piece
        speech.exchange = replace(speech.exchange, reply=text)

    def _talk(self, brief: Brief, speech: Speech) -> Iterator[str]:
        model, form, language = self._window.model, self._form(brief), brief.cues.language
        earlier = self._earlier(brief)
        seed = self._seed(speech, earlier[:1])

        def write(shown: str, attempt: int, avoid: Sequence[str]) -> Generator[str, None, None]:
            avoid = avoid if shown or form.long else [*avoid, *_BAD_OPENINGS]
            if not brief.cancelled():
                yield from model.reply(
                    speech.messages,
                    max_tokens=form.max_tokens - model.count(shown),
                    opening=shown,
                    draw=None if brief.looks_up and not attempt else Draw(seed + attempt, avoid),
                    cancelled=brief.cancelled,
                )

        unasked = [reply for said, reply in earlier if not _asks_anew(brief, said)]
        guard = Guard(
            self._grounds(brief, speech.exchange),
            Repeats(() if brief.looks_up else unasked),
            brief.style,
            form.sentences,
            0 if form.long else _ADVICE_WORDS if brief.cues.advice else _BRIEF_WORDS,
            2 if brief.looks_up else _ATTEMPTS,
        )
        yield from guard.watch(write)
        if guard.fault == "deed" and not brief.cancelled():
            gap = say(language, "reply.gap") if guard.shown else ""
            yield gap + say(language, "reply.nothing_done")
        elif guard.shown:
            speech.exchange = replace(speech.exchange, reply=guard.shown)
        elif not brief.cancelled():
            key = "reply.unknown" if brief.cues.question else "reply.heard"
            just_said = any(say(language, key) in reply for _, reply in earlier[:1])
            yield say(language, f"{key}_again" if just_said else key)

    def _earlier(self, brief: Brief) -> list[tuple[str, str]]:
        """What was said and replied, the newest first. Off the record, only the window has it."""
        if brief.aside:
            return []
        unlogged = [(e.said, e.reply) for e in reversed(self._window.exchanges) if not e.turns]
        return unlogged + latest_replies(self._store, _REPLIES_COMPARED)

    def _seed(self, speech: Speech, earlier: Sequence[tuple[str, str]]) -> int:
        """From the talk itself, so that a replay of it gives the same replies."""
        return zlib.crc32(ascii((speech.messages, earlier)).encode()) // 2

    def _grounds(self, brief: Brief, exchange: Exchange) -> Grounds:
        opening = self._window.opening
        exchanges = [] if brief.aside else self._window.exchanges
        said = exchange.said
        if brief.cues.question:  # which may lack its question mark
            said = said[: max((start for start, _ in sentences(said)), default=0)]
        snippets = [snippet for each in (*exchanges, exchange) for snippet in each.snippets]
        told = [
            *(each.said for each in exchanges),
            *(text for snippet in snippets for text in (snippet.text, snippet.quote)),
            *opening.memories,
            *opening.instructions,
            said,
        ]
        name = opening.identity["name"]
        return Grounds(
            told,
            exchange.said,
            [name, *(value for value in opening.identity.values() if value != name)],
            " ".join(snippet.text for snippet in exchange.snippets if snippet.kind == "tool"),
            brief.kept,
        )


def _asks_anew(brief: Brief, earlier: str) -> bool:
    """Whether this asks what was asked before. Its answer is then the same, and no repeat."""
    if not brief.cues.question or brief.cues.advice or len(words_of(brief.said)) < 3:
        return False
    now, then = set(content_words(brief.said)), set(content_words(earlier[:600]))
    return len(now) > 1 and 4 * len(now & then) >= 3 * len(now | then)
