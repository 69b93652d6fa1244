"""Turns an answer into the words of the reply."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from lumen_memory._facts import USER, select_facts
from lumen_memory._records import INSTRUCTION, records
from lumen_memory._store import Store
from lumen_memory._words import is_chinese
from lumen_mind._deciding.forms import Form, read_form, without_form
from lumen_mind._deciding.turn import Answer, Turn
from lumen_mind._language.clauses import is_question
from lumen_mind.reply.guard import Guard
from lumen_mind.reply.prompt import TERSE, Exchange
from lumen_mind.reply.style import Style, read_style
from lumen_mind.reply.verse import write_lines
from lumen_mind.reply.window import Window
from lumen_models._chat import Message


class Speaker:
    def __init__(self, store: Store, window: Window) -> None:
        self._store, self._window = store, window

    def style(self) -> Style:
        names = select_facts(self._store, "subject = ? and topic = 'name'", [USER], newest=1)
        rules = [record.data["text"] for record in records(self._store, INSTRUCTION)]
        return read_style(rules, names[0].value if names else "")

    def exchange(self, turn: Turn, answer: Answer) -> Exchange:
        """The turn as it will stand in the window."""
        window = self._window
        if answer.say:
            return Exchange(window.fitted(turn.text))
        form, hints = read_form(answer.ask), []
        if form.lines and answer.keywords:
            words = turn.pick(", ", "、").join(answer.keywords)
            hints.append(turn.pick(f"(Include: {words}.)", f"（要包含：{words}）"))
        if turn.chinese != window.opening.chinese or turn.chinese != is_chinese(answer.ask):
            hints.append(turn.pick("(Reply in English.)", "（请用中文回答）"))
        shown = not turn.aside and any(exchange.examples for exchange in window.exchanges)
        terse = form.terse and not turn.chinese
        said = without_form(answer.ask) if terse else answer.ask
        hint = " ".join([*hints, TERSE] if terse else hints)
        return Exchange(window.fitted(said), "", tuple(answer.notes), hint, terse and not shown)

    def form(self, answer: Answer, style: Style) -> Form:
        form = read_form(answer.ask)
        if form == Form():
            form = Form(sentences=style.sentences, long=style.long)
        return replace(form, lines=min(form.lines, self._window.model.context // 100))

    def words(
        self, turn: Turn, answer: Answer, style: Style, messages: list[Message]
    ) -> Iterator[str]:
        if style.opener:
            yield style.opener + turn.pick(", ", "，")
        if answer.say:
            yield answer.say
        else:
            yield from self._generated(turn, answer, style, messages)
        if style.sign_off and not turn.cancelled():
            yield " " * (not turn.chinese) + style.sign_off

    def _generated(
        self, turn: Turn, answer: Answer, style: Style, messages: list[Message]
    ) -> Iterator[str]:
        model, form = self._window.model, self.form(answer, style)
        if form.lines:
            yield from write_lines(
                model, messages, form.lines, answer.keywords, turn.chinese, turn.cancelled
            )
            return
        known = "\n".join(message.text for message in messages)
        guard = Guard(known, turn.entry is not None, style, form.sentences, brief=not form.long)
        silent = True
        with closing(
            model.reply(messages, max_tokens=form.max_tokens, cancelled=turn.cancelled)
        ) as pieces:
            for piece in guard.watch(pieces):
                silent = False
                yield piece
        if silent and not turn.cancelled():
            asked = is_question(turn.text[-200:])
            yield (
                turn.pick("I don't know.", "我不知道。")
                if asked
                else turn.pick("I see.", "明白了。")
            )
