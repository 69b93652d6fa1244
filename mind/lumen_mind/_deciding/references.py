"""Resolves what a request points at: tasks' results, an earlier turn, "my favourite colour"."""

import re

from lumen_memory._records import identity
from lumen_memory._store import Store
from lumen_memory._words import shortened
from lumen_mind._deciding.directives import Directives
from lumen_mind._deciding.forms import read_form
from lumen_mind._deciding.remembering import Remembering
from lumen_mind._deciding.tasks import Task, Tasks, ordinal_asked, with_results
from lumen_mind._deciding.turn import Answer, Turn
from lumen_mind._language.clauses import is_question
from lumen_mind._request import Call
from lumen_mind._tools.calculator import calculate
from lumen_mind.recall.notes import Note
from lumen_mind.reply.window import Window

_ASKS_FOR_RESULT = re.compile(r"\b(?:result|answer|outcome|was|did)\b|结果|答案|是什么|多少", re.I)
_ASKS_WHAT_WAS_SAID = re.compile(r"\b(?:question|message|ask(?:ed)?|said|told)\b|问|说", re.I)
_LIST_ITEM = re.compile(r"^\s*(?:\d+[.)、]|[-*•])\s*(.+)", re.M)


class References:
    def __init__(
        self,
        store: Store,
        tasks: Tasks,
        directives: Directives,
        remembering: Remembering,
        window: Window,
    ) -> None:
        self._store, self._tasks, self._directives = store, tasks, directives
        self._remembering, self._window = remembering, window

    def resolve(self, turn: Turn) -> Answer | None:
        """None unless the turn refers to something, or asks for lines that may draw on it."""
        referred = [] if turn.aside else self._tasks.referred_to(turn.text)
        referred = [task for task in referred if task.text != turn.text]
        writing = bool(read_form(turn.text).lines)
        if writing and not turn.aside:
            referred += [task for task in self._tasks.about(turn.text) if task not in referred]
        if not (referred or writing):
            return None if turn.aside else self._earlier_turn(turn)
        answer = Answer("model", ask=turn.text)
        for task in referred:
            if not task.result:
                self._work_out(task, turn, answer)
            answer.notes.append(Note(task.line, kind="task", why="the request refers to it"))
            answer.keywords += task.keywords
        self._add_things_named(turn, answer)
        answer.keywords = list(dict.fromkeys(answer.keywords))
        return answer if writing else self._from_results(turn, referred) or answer

    def _from_results(self, turn: Turn, referred: list[Task]) -> Answer | None:
        """Arithmetic on results, and a plain question about one, need no model."""
        if all(re.fullmatch(r"-?[\d.,]+", "".join(task.keywords)) for task in referred):
            sum_ = calculate(with_results(turn.text, self._tasks.all()))
            if sum_ and sum_.result:
                calls = [Call("calculator", sum_.expression, sum_.result)]
                return Answer(
                    "tool", sum_.sentence(turn.chinese), calls=calls, keywords=[sum_.result]
                )
        task, *others = referred
        if (
            task.result
            and not others
            and len(turn.text) < 60
            and _ASKS_FOR_RESULT.search(turn.text)
        ):
            return Answer("tasks", task.line, keywords=task.keywords)
        return None

    def _work_out(self, task: Task, turn: Turn, answer: Answer) -> None:
        """A result that is needed before its task was called for, where code can give it."""
        if (sum_ := calculate(task.text)) and sum_.result:
            task.result, task.keywords = sum_.sentence(turn.chinese), [sum_.result]
            answer.calls.append(Call("calculator", sum_.expression, sum_.result))
        else:
            settings = self._directives.read(task.text)
            task.keywords = [setting.value for setting in settings if len(setting.value) <= 24]

    def _add_things_named(self, turn: Turn, answer: Answer) -> None:
        """A poem about "my cat" needs what is known of the cat."""
        if re.search(r"\byour (?:own )?name\b|你的名字", turn.text, re.I):
            name = identity(self._store)["name"]
            answer.keywords.append(name)
        english = re.findall(
            r"\bmy (?:(?!(?:and|with|in|for|about)\b)[\w']+\b ?){1,3}", turn.text, re.I
        )
        chinese = re.findall(
            r"我(?:的|最)[^，。和与、写]{1,8}?(?=[，。和与、写]|的[诗歌]|$)", turn.text
        )
        for asked in [f"what is {thing}?" for thing in english] + [
            f"{thing}是什么？" for thing in chinese
        ]:
            known = self._remembering.answer(turn, self._remembering.questions_in(asked))
            if known.route == "memory":
                answer.notes += known.notes
                answer.keywords += known.keywords[:1]

    def _earlier_turn(self, turn: Turn) -> Answer | None:
        """For "my first question", and for "the second one" of a list that Echo gave."""
        if not (position := ordinal_asked(turn.text)):
            return None
        exchanges = self._window.exchanges
        items = _LIST_ITEM.findall(exchanges[-1].reply) if exchanges else []
        if len(items) >= max(position, 2):
            meant = Note(items[position - (position > 0)], kind="reference", why="the item meant")
            return Answer("model", ask=turn.text, notes=[meant])
        pair = self._window.nth_exchange(position)
        if not pair or not _ASKS_WHAT_WAS_SAID.search(turn.text) or not is_question(turn.text):
            return None
        said, reply = (shortened(words, 200) for words in pair)
        english, chinese = (
            f'You said "{said}", and I answered "{reply}"',
            f"你说“{said}”，我回答“{reply}”",
        )
        return Answer("reference", turn.pick(english, chinese))
