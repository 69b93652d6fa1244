"""Numbered tasks: what was asked, what came of it, and what "task two" refers to."""

import re
from dataclasses import dataclass, field

from lumen_memory._records import put_record, records
from lumen_memory._store import Store
from lumen_memory._words import content_words, is_chinese, sentences, shortened
from lumen_mind._conversation import Conversation
from lumen_mind._deciding.forms import NUMBER, ORDINAL, number
from lumen_mind._language.clauses import trimmed
from lumen_mind._learning.claims import own_words

KIND = "task"
_NOUN = "(?:task|job|step|question|challenge|part|item)"
_LABEL = re.compile(
    rf"[【\[]?(?:\b{_NOUN} (?:number |no\.? ?|#)?({NUMBER})\b"
    rf"|\b(?:the |your )?({ORDINAL}|last) (?:{_NOUN}|one)\b"
    rf"|(?:任务|步骤|问题)\s*({NUMBER})"
    rf"|第({NUMBER})(?:[个项道]?(?:任务|问题|题)|步|件事|个(?![\u4e00-\u9fff])))[】\]]?",
    re.I,
)
_MORE = re.compile(
    rf"\b{_NOUN}s ({NUMBER}(?:(?:,| and|, and) {NUMBER})+)\b|任务({NUMBER}(?:[、和与]{NUMBER})+)",
    re.I,
)
_DEFINES = re.compile(r"\s*(?:[:：,，—–-]|is(?: to)?\b|是)\s*", re.I)
_ALL = re.compile(
    r"\b(?:both|all(?: the| three| two)?|previous|earlier|those) (?:\w+ )?(?:tasks|results"
    r"|answers)\b|(?:前[两几面]|这两)[个俩]?的?(?:任务|结果|答案)|\b(?:with|from|using) both\b",
    re.I,
)
_REFERS = re.compile(
    r"'s|\s*(?:was|and|or|again|came|gave|please|now|[?？.。!！]|$|的|和|、|算出|是什么|是多少)",
    re.I,
)
_HOLDS_OFF = re.compile(
    r"\b(?:wait|hold o\w+|yet|later|until|when i|i'll (?:say|tell|ask))\b|先别|等我|先不", re.I
)
_GO = frozenset(
    content_words(
        "start go begin run first ready next time let's continue ahead 开始 执行 做 请 来 完成 "
        "继续 现 请"
    )
)


@dataclass
class Task:
    number: int
    text: str
    result: str = ""
    keywords: list[str] = field(default_factory=list)

    @property
    def line(self) -> str:
        text, result = shortened(self.text, 160), shortened(self.result, 120)
        if is_chinese(self.text):
            return f"任务{self.number}：{text}" + f" 结果：{result}" * bool(result)
        return f"Task {self.number}: {text}" + f" Result: {result}" * bool(result)


def defined(text: str) -> list[Task]:
    """The tasks that a text sets."""
    labels = [label for label in _LABEL.finditer(text[:2000]) if _sets_a_task(label)]
    lead = text[: labels[0].start()] if labels else ""
    if (
        labels
        and not re.search("task|任务", labels[0][0], re.I)
        and (re.search("[?？]", lead) or own_words(lead) != lead)
    ):
        return []  # the steps of something that is only being shown
    tasks = []
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        colon = _DEFINES.match(text, label.end())
        body = text[
            colon.end() if colon else label.end() : following.start() if following else None
        ]
        parts = [body[slice(*span)] for span in sentences(body)]
        while len(parts) > 1 and _is_aside(parts[-1]):
            parts.pop()
        if set(content_words(" ".join(parts))) - _GO or re.search(r"[?？]|\d", body):
            tasks.append(Task(_number(label, 0), " ".join(parts)))
    return tasks


def _is_aside(sentence: str) -> bool:
    """Such as "Got that?" or "Don't start yet.", after the task itself."""
    length = len(content_words(sentence))
    if sentence.endswith(("?", "？")):
        return length <= 3
    return length <= 5 and bool(_HOLDS_OFF.search(sentence))


def _sets_a_task(label: re.Match[str]) -> bool:
    text, before = label.string, label.string[: label.start()]
    if label[0].endswith(("】", "]")):
        return True
    if label[0].lower().endswith((" one", "个")) and not label[1]:
        return False  # "the first one" only refers
    if _DEFINES.match(text, label.end()):
        return bool(
            re.search(
                r"(?:^|[.!?:;。！？：；，,\n])\s*(?:(?:and|now|then|ok|okay|next)\W+)?$",
                before,
                re.I,
            )
        )
    # Speech has no colon: "task two add these up".
    spoken = re.search("task|任务", label[0], re.I) and not _REFERS.match(text, label.end())
    return bool(spoken) and not trimmed(re.split(r"[.!?。！？]", before)[-1])


def _number(label: re.Match[str], last: int) -> int:
    word = next(filter(None, label.groups()))
    return last if word.lower() == "last" else number(word)


class Tasks:
    def __init__(self, store: Store, conversation: Conversation) -> None:
        self._store, self._conversation = store, conversation

    def all(self, *, earlier: bool = False) -> dict[int, Task]:
        """This conversation's, or with `earlier` those of the last one that had any."""
        every = records(self._store, KIND)
        conversation = every[-1].id.split(":")[1] if earlier and every else self._conversation.id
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
        known = next((r.id for r in records(self._store, KIND) if r.id.startswith(stem)), None)
        put_record(self._store, KIND, vars(task), identity=known or stem + entry, entry=entry)

    def finish(self, task: Task, result: str, keywords: list[str], entry: str) -> None:
        task.result = result
        specific = re.findall(
            r"[A-Z][a-z]+(?: [A-Z][a-z]+)*|\d+(?:[.,]\d+)*|(?<=是)[\u4e00-\u9fff]{2,5}(?=[。，]|$)",
            result,
        )
        news = [
            word
            for word in specific
            if content_words(word) and word.lower() not in task.text.lower()
        ]
        task.keywords = keywords or news[:1]
        with self._store.transaction():
            self.save(task, entry)
            self._conversation.log("assistant", task.line, kind="tool", data={"on_card": True})

    def referred_to(self, text: str) -> list[Task]:
        named = re.search(r"\btasks?\b|任务", text, re.I)
        tasks = self.all() or (self.all(earlier=True) if named else {})
        if not tasks:
            return []
        numbers = [_number(label, max(tasks)) for label in _LABEL.finditer(text)]
        for several in _MORE.finditer(text):
            numbers += map(number, re.findall(NUMBER, several[1] or several[2], re.I))
        if bare := re.search(rf"\b(?:of|from|using|with) ({NUMBER}) and ({NUMBER})\b", text, re.I):
            numbers += map(number, bare.groups())
        if first := re.search(rf"\bthe first ({NUMBER})\b(?<!one)", text, re.I):
            numbers += range(1, number(first[1]) + 1)
        if _ALL.search(text):
            numbers += [task.number for task in tasks.values() if task.text != text]
        return [tasks[n] for n in dict.fromkeys(numbers) if n in tasks]

    def about(self, text: str) -> list[Task]:
        """The finished tasks whose subject the text names: "the word" of "remember the word…"."""
        named = set(content_words(" ".join(re.findall(r"\b(?:the|that) (\w+)", text, re.I))))
        named -= set(content_words("result answer task poem line first last sum number"))
        done = (task for task in self.all().values() if task.result and task.text != text)
        return [task for task in done if named & set(content_words(task.text))]

    def called(self, text: str) -> Task | None:
        """The task that a bare "task two, please" asks to be done."""
        referred = self.referred_to(text)
        rest = set(content_words(_LABEL.sub(" ", text))) - _GO
        asks_about = re.search(r"\bwhat\b|什么", text, re.I)
        return referred[0] if len(referred) == 1 and not rest and not asks_about else None


def with_results(text: str, tasks: dict[int, Task]) -> str:
    """The text with each task's result in the place of its name, for the calculator."""

    def result(label: re.Match[str]) -> str:
        task = tasks.get(_number(label, max(tasks, default=0)))
        return f" {task.keywords[0]} " if task and task.keywords else label[0]

    bare = re.sub(
        r"\b(?:the )?(?:result|answer|outcome)s? (?:of|from|to) |的(?:结果|答案)",
        "",
        text,
        flags=re.I,
    )
    return _LABEL.sub(result, bare)


def ordinal_asked(text: str) -> int:
    """Which of the user's turns "my first question" means, from 1; -1 is the last, 0 none."""
    found = re.search(
        rf"\b({ORDINAL}|last|previous) (?:one|thing|question|message)\b"
        rf"|第({NUMBER})(?:个问题|句话|件事)",
        text,
        re.I,
    )
    if not found:
        return 0
    return -1 if (found[1] or "").lower() in ("last", "previous") else number(found[1] or found[2])
