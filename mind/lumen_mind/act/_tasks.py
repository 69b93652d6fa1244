"""Numbered tasks: what was asked, what came of it, and what "task two" refers to."""

from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from lumen_common import say, word_class
from lumen_common.numbers import ordinal
from lumen_common.text import content_words, language_of, shortened
from lumen_memory.store import TASK_RESULT, Store, list_records, put_record
from lumen_mind.dialogue import Conversation
from lumen_mind.understand import Part, Reading, Span

KIND = "task"
_ASIDES = ("chat", "yes", "refrain")  # such as "ready?" after a task


@dataclass
class Task:
    number: int
    text: str
    result: str = ""
    keywords: list[str] = field(default_factory=list)

    @property
    def line(self) -> str:
        return say(
            language_of(self.text),
            "instructions.task_done" if self.result else "instructions.task",
            number=self.number,
            text=shortened(self.text, 160),
            result=shortened(self.result, 120),
        )


def tasks_set_in(reading: Reading) -> list[tuple[Task, Reading]]:
    """Each task that the turn sets, with the reading of its own words."""
    bodies: list[tuple[int, list[Part]]] = []
    for part in reading.parts:
        if part.act == "task":
            bodies.append((_number(part.slot("task")) or len(bodies) + 1, []))
        elif bodies and part.act != "task.do" and not (bodies[-1][1] and _is_aside(part)):
            bodies[-1][1].append(part)
    tasks = [(n, reading.text[p[0].span.start : p[-1].span.end], p) for n, p in bodies if p]
    return [(Task(n, text), Reading(text, tuple(parts))) for n, text, parts in tasks]


def _is_aside(part: Part) -> bool:
    return part.act in _ASIDES or (len(content_words(part.text)) < 2 and part.confidence < 0.9)


def with_results(part: Part, tasks: list[Task]) -> Part:
    """A sum, with each task's result in the place of its name."""
    if not tasks or not all(task.keywords for task in tasks):
        return part
    results = [task.keywords[0] for task in tasks]
    names = part.slots.get("task") or part.slots["all"]
    results = results if len(names) == len(results) else [" and ".join(results)] + [""] * len(names)
    pieces = [(span.start, span.text) for span in part.slots.get("sum", ())]
    pieces += [(span.start, result) for span, result in zip(names, results, strict=False)]
    words = " ".join(text for _, text in sorted(pieces)).lower()
    for naming in word_class("naming_a_result"):
        words = words.replace(naming.replace("_", " "), " ")
    return replace(part, slots={"sum": (Span(part.span.start, part.span.end, words),)})


def _number(words: str, last: int = 0) -> int:
    if words.lower() in (*word_class("first"), *word_class("last")):
        return last if words.lower() in word_class("last") else 1
    letter = words.lower()
    return (
        ascii_lowercase.find(letter) + 1
        if len(letter) == 1 and letter in ascii_lowercase
        else ordinal(words) or 0
    )


class Tasks:
    def __init__(self, store: Store, conversation: Conversation) -> None:
        self._store, self._conversation = store, conversation

    def all(self, *, earlier: bool = False) -> dict[int, Task]:
        """This conversation's, or with `earlier` those of the last other one that had any."""
        every = list_records(self._store, KIND)
        others = [c for r in every if (c := r.id.split(":")[1]) != self._conversation.id]
        conversation = others[-1] if earlier and others else self._conversation.id
        found = (record for record in every if record.id.startswith(f"{KIND}:{conversation}:"))
        tasks = [
            Task(**{key: record.data[key] for key in Task.__dataclass_fields__}) for record in found
        ]
        return {task.number: task for task in sorted(tasks, key=lambda task: task.number)}

    def lines(self) -> list[str]:
        """For the prompt: the open ones first."""
        return [
            task.line for task in sorted(self.all().values(), key=lambda task: bool(task.result))
        ]

    def save(self, task: Task, entry: str) -> None:
        stem = f"{KIND}:{self._conversation.id}:{task.number}:"
        known = next((r.id for r in list_records(self._store, KIND) if r.id.startswith(stem)), None)
        put_record(self._store, KIND, vars(task), identity=known or stem + entry, entry=entry)

    def finish(self, task: Task, result: str, keywords: list[str], entry: str) -> None:
        """Without keywords, the result's first new name or number stands for it."""
        words = (word.strip(".,!?:;\"'") for word in result.split())
        specific = (word for word in words if word[:1].isupper() or word[:1].isdigit())
        news = [w for w in specific if content_words(w) and w.lower() not in task.text.lower()]
        task.result, task.keywords = result, keywords or news[:1]
        with self._store.transaction():
            self.save(task, entry)
            self._conversation.log("assistant", task.line, kind="tool", data={TASK_RESULT: True})

    def referred_to(self, part: Part) -> list[Task]:
        named = part.each("task")
        every = part.slot("all") and part.act in ("verse", "calculate", "explain", "task.result")
        if not (named or every or part.act == "task.do"):
            return []
        own, earlier = self.all(), self.all(earlier=True)
        if every:
            return [task for task in (own or earlier).values() if part.text not in task.text]
        tasks = earlier | own if named else own or earlier
        waiting = [number for number, task in tasks.items() if not task.result]
        numbers = [_number(words, max(tasks, default=0)) for words in named] or waiting[:1]
        return [tasks[number] for number in dict.fromkeys(numbers) if number in tasks]
