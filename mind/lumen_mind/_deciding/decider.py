"""Decides how a turn is answered. No model call comes before the reply's own."""

import re
from dataclasses import replace

from lumen_memory._store import Store
from lumen_mind._clock_setting import set_clock
from lumen_mind._deciding.directives import Directive, Directives
from lumen_mind._deciding.inquiries import Inquiries
from lumen_mind._deciding.references import References
from lumen_mind._deciding.tasks import Task, Tasks, defined
from lumen_mind._deciding.turn import LONGEST_REQUEST, Answer, Turn, cannot_keep
from lumen_mind._language.person import joined
from lumen_mind._learning.learner import REMEMBER, Learner
from lumen_mind._reader import Reader
from lumen_mind._request import Request
from lumen_mind._tools.toolbox import Toolbox
from lumen_mind.recall.notes import Note
from lumen_mind.reply.window import Window


def _gist(value: str) -> str:
    """What writing must include of a fact: its name or number, or else its last words."""
    specific = re.findall(r"(?<!^)\b[A-Z][\w-]+(?: [A-Z][\w-]+)*|\d+", value)
    tail = re.split(r"\b(?:is|called|named|word)\b|[是叫]", value)[-1].strip()
    return (
        value
        if len(value.split()) <= 2 and len(value) <= 12
        else specific[-1]
        if specific
        else tail[-24:]
    )


class Decider:
    def __init__(
        self,
        store: Store,
        reader: Reader,
        learner: Learner,
        directives: Directives,
        tasks: Tasks,
        references: References,
        inquiries: Inquiries,
        toolbox: Toolbox,
        window: Window,
    ) -> None:
        self._store, self._reader, self._learner = store, reader, learner
        self._directives, self._tasks, self._references = directives, tasks, references
        self._inquiries, self._toolbox, self._window = inquiries, toolbox, window

    def decide(self, turn: Turn, directives: list[Directive]) -> tuple[Answer, Task | None]:
        """Also returns the task that the answer will finish."""
        if self._toolbox.awaiting and (answer := self._use_tool(turn)):
            return answer, None
        given = defined(turn.text) if turn.entry else []
        if turn.entry and len(given) > 1:
            return self._take_on(turn, given, turn.entry.id), None
        if turn.entry and given:
            task = given[0]
            self._tasks.save(task, turn.entry.id)
        elif not turn.aside and (called := self._tasks.called(turn.text)):
            task = called
        else:
            return self._route(turn, directives), None
        turn = replace(turn, text=task.text)
        return self._route(turn, self._directives.read(task.text)), task

    def _take_on(self, turn: Turn, given: list[Task], entry: str) -> Answer:
        for task in given:
            self._tasks.save(task, entry)
            if directives := self._directives.read(task.text):
                self._directives.apply(directives, turn)
        count = len(given)
        return Answer(
            "tasks",
            turn.pick(
                f"I have all {count} tasks. Say which one to do.",
                f"{count}个任务都记下了，说一声就开始。",
            ),
        )

    def _route(self, turn: Turn, directives: list[Directive]) -> Answer:
        inquiries = self._inquiries
        if len(turn.text) > LONGEST_REQUEST:
            return Answer("model", ask=turn.text, notes=inquiries.recall(turn))
        if directives:
            return self._directives.apply(directives, turn)
        if turn.entry and (told := set_clock(self._store, turn.text)):
            return Answer("clock", told)
        return (
            self._references.resolve(turn)
            or self._use_tool(turn)
            or inquiries.from_memory(turn)
            or self._acknowledge(turn)
            or inquiries.with_notes(turn, inquiries.recall(turn))
        )

    def _use_tool(self, turn: Turn) -> Answer | None:
        request = Request(
            turn.text,
            turn.chinese,
            self._store.clock.now(),
            self._reader.vector(turn.text),
            turn.entry.id if turn.entry else None,
            self._window.model,
            turn.cancelled,
        )
        if not (outcome := self._toolbox.handle(request)):
            return None
        notes = [Note(text, kind="tool", why="a tool's output") for text in outcome.notes]
        results = [
            call.result for call in outcome.calls if not call.failed and 0 < len(call.result) <= 24
        ]
        return Answer("tool", outcome.say, turn.text, notes, list(outcome.calls), keywords=results)

    def _acknowledge(self, turn: Turn) -> Answer | None:
        """An outright "remember…" is confirmed from what is on disk, not by the model."""
        if not REMEMBER.match(turn.text) or turn.text.rstrip().endswith(("?", "？")):
            return None
        if not turn.entry:
            return cannot_keep(turn)
        facts = self._learner.facts_of(turn.entry)
        quoted = re.findall(r'["“「]([^"”」]{1,24})["”」]', turn.text)
        keywords = quoted or [_gist(fact.value) for fact in facts]
        return Answer(
            "remember",
            joined([turn.pick("Noted.", "记住了。"), *(fact.statement for fact in facts)]),
            keywords=keywords,
        )
