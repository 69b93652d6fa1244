"""Gives each order to its tool, and keeps what every tool must keep to."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import timedelta
from functools import partial

from lumen_common import Cancelled, Language, say
from lumen_memory.search import Embedder
from lumen_memory.store import LIST_ITEM, NOTE, Store
from lumen_mind.dialogue import Announcement, Answer, Turn
from lumen_mind.tools import clock, greeting, lists, notes, undo
from lumen_mind.tools.clock_setting import tell_clock
from lumen_mind.tools.extensions import routines
from lumen_mind.tools.extensions.extender import Extender
from lumen_mind.tools.house.passing import pass_on
from lumen_mind.tools.jobs import Jobs
from lumen_mind.tools.mail.mail import Mail
from lumen_mind.tools.mail.mailbox import MailError
from lumen_mind.tools.order import Order, ToolMemory
from lumen_mind.tools.schedule import agenda, changing, plans, timers
from lumen_mind.tools.schedule.adding import Adder
from lumen_mind.tools.schedule.finding import find
from lumen_mind.tools.schedule.ringing import Ringer
from lumen_mind.tools.schedule.subscriptions import Refresher
from lumen_mind.understand import Part
from lumen_models.chat import ChatModel

Tool = Callable[[Order], Answer | None]

_ACTS_BY_DID = {
    "schedule.add": "remind alarm timer event",
    "schedule.read": "schedule.read",
    "schedule.change": "schedule.cancel schedule.move snooze dismiss timer.pause timer.resume "
    "timer.more timer.less",
    "list.change": "list.add list.remove list.clear list.replace",
    "list.read": "list.read",
    "note.change": "note.add note.delete",
    "note.read": "note.read",
    "mail.read": "mail.read",
    "mail.send": "mail.send",
    "clock": "clock date days clock.set",
    "calculate": "calculate",
    "summarize": "summarize",
    "skill": "skill.save",
    "home": "home",
    "cannot": "cannot",
    "undo": "undo",
    "refrain": "refrain",
    "instruct": "greeting.on greeting.off",
}
_DID = {act: did for did, acts in _ACTS_BY_DID.items() for act in acts.split()}
_ONLY_READ = frozenset(
    "schedule.read list.read note.read mail.read clock date days calculate home cannot refrain "
    "dismiss".split()
)
_ONLY_AT_THE_DESK = ("mail.send", "note.delete", "undo")
_CHANGED_KINDS = {
    "schedule.add": ("reminder", "event"),
    "schedule.change": ("reminder", "event"),
    "list.change": (LIST_ITEM,),
    "note.change": (NOTE,),
    "skill": (routines.SKILL,),
}
_CUES = {"schedule": "schedule", "list": "list", "calculate": "sum", "mail": "mail"}
_NO_STEP = ("skill", "undo", "refrain", "cannot")
_UNDONE_UNASKED = timedelta(hours=1)


class Toolbox:
    ACTS = _DID  # that it serves, each with the `did` that it reports

    def __init__(self, store: Store, embedder: Embedder, model: Callable[[], ChatModel]) -> None:
        self._store, self._model = store, model
        self._ringer, self._jobs = Ringer(store), Jobs(store)
        self._extender = Extender(store, embedder, model)
        self._refresher = Refresher(store.home)
        adder, clocks, mail = Adder(self._ringer), timers.Timers(self._ringer), Mail(self._jobs)
        by_acts: dict[str, Tool] = {
            "remind alarm timer event": adder.add,
            "schedule.read": agenda.read,
            "schedule.cancel": self._cancel,
            "schedule.move": changing.Mover(self._ringer).move,
            "snooze": clocks.snooze,
            "dismiss": self._dismiss,
            "timer.pause timer.resume timer.more timer.less": clocks.change,
            "list.add": lists.add,
            "list.remove list.clear": lists.remove,
            "list.replace": lists.replace_item,
            "list.read": lists.read,
            "note.add": notes.add,
            "note.read": notes.read,
            "note.delete": notes.delete,
            "mail.read": mail.read,
            "mail.send": mail.send,
            "clock date": clock.tell,
            "days": clock.count_days,
            "clock.set": tell_clock,
            "calculate": clock.do_sum,
            "summarize": lambda order: mail.summarize(order) or self._jobs.summarize(order),
            "skill.save": routines.save,
            "home": pass_on,
            "cannot": lambda order: order.failed("tools.cannot"),
            "undo": self._undo,
            "refrain": lambda order: order.done("tools.refrain"),
            "greeting.on greeting.off": greeting.switch,
        }
        self._tools = {act: tool for acts, tool in by_acts.items() for act in acts.split()}

    def handle(self, part: Part, turn: Turn, memory: ToolMemory) -> Answer | None:
        """Acts on one part of a turn. None means that it is for the memory, or is talk."""
        order = Order(part, turn, memory, self._store, _DID[part.act])
        answer = self._guarded(order, turn, partial(self._tools[part.act], order))
        if turn.entry and order.did not in _NO_STEP:
            worked = answer and not answer.question and not any(c.failed for c in answer.calls)
            memory.steps = (
                [*memory.steps[-routines.MAX_STEPS :], part.text.strip()] if worked else []
            )
        return answer

    def extend(
        self, turn: Turn, memory: ToolMemory, perform: Callable[[str], Answer | None]
    ) -> Answer | None:
        """Tries saved routines, skills and MCP tools. `perform` acts on one step of a routine."""
        steps = memory.steps
        if answer := routines.run(self._store, turn, perform):
            memory.steps = steps
        return answer or self._extender.use(turn)

    def offer(self, part: Part, turn: Turn, memory: ToolMemory) -> Answer | None:
        """For a part that tells of a plan: whether to remind, or its cancelling if it is off."""
        if turn.entry and (off := plans.called_off(part)):
            order = Order(off, turn, memory, self._store, "schedule.change")
            if find(order, order.when()).items:
                return self._guarded(order, turn, partial(changing.cancel_items, order))
        order = Order(part, turn, memory, self._store, "schedule.add")
        asking = partial(plans.offer, order, Adder(self._ringer))
        return self._guarded(order, turn, asking) if turn.entry and part.tellings else None

    def due(self, memory: ToolMemory) -> list[Announcement]:
        found = [Announcement("reminder", text) for text in self._ringer.ring(memory)]
        while self._jobs.results:
            found.append(Announcement("result", self._jobs.results.pop(0)))
        return found + [Announcement("notice", text) for text in self._extender.take_problems()]

    def greeting(self, language: Language) -> Announcement | None:
        text = greeting.greet(self._store, language)
        return Announcement("greeting", text) if text else None

    def idle(self, cancelled: Cancelled) -> bool:
        """Does one slice of a summary. True if more remains."""
        return self._jobs.busy and self._jobs.work(self._model(), cancelled)

    def drop_jobs(self) -> None:
        self._jobs.drop()

    def undo(self, asked: Turn | Language) -> Answer:
        """Reverses the last change, however old."""
        language = asked.language if isinstance(asked, Turn) else asked
        words = undo.reverse(self._store, undo.last_change(self._store), language)
        return Answer("undo", words or say(language, "tools.nothing_to_undo"))

    def close(self) -> None:
        self._refresher.close()
        self._extender.close()

    def _guarded(self, order: Order, turn: Turn, act: Callable[[], Answer | None]) -> Answer | None:
        """Runs a tool, or the answer to its question: never off the record, and undoably."""
        if turn.by_link and order.part.act in _ONLY_AT_THE_DESK:
            return replace(order.failed("house.only_at_the_desk"), did="cannot")
        if turn.entry is None and order.part.act not in _ONLY_READ:
            return Answer(order.did, turn.cannot_keep("tools.off_the_record"))
        keeping: AbstractContextManager[None] = nullcontext()
        if turn.entry and (kinds := _CHANGED_KINDS.get(order.did)):
            keeping = undo.undoable(self._store, turn.entry.id, kinds)
        try:
            with keeping:
                answer = act()
        except MailError as error:
            answer = order.failed("mail.failed", cause=error)
        if answer is None:
            return None
        answer.cue = _CUES.get(order.did.partition(".")[0], "")
        if question := answer.question:

            def on_answer(part: Part, reply: Turn) -> Answer | None:
                return self._guarded(order, reply, partial(question.on_answer, part, reply))

            answer.question = replace(question, on_answer=on_answer)
        return answer

    def _cancel(self, order: Order) -> Answer:
        singled_out = order.each("title", "time", "all", "which", "except")
        # "Turn off the alarm", just after it rang, does not mean tomorrow's.
        if timers.just_rang(order) and not singled_out:
            return timers.dismiss(order)
        return self._jobs.cancel(order) or changing.cancel_items(order)

    def _dismiss(self, order: Order) -> Answer:
        if timers.just_rang(order) or not order.entry:
            return timers.dismiss(order)
        return self._jobs.cancel(order) or timers.stop(order)

    def _undo(self, order: Order) -> Answer:
        change = undo.last_change(self._store)
        if not change or (order.sure and order.now - undo.made_at(change) < _UNDONE_UNASKED):
            return self.undo(order.turn)
        words = order.say("tools.undo", things=undo.names_in(self._store, change, order.language))
        return order.ask("confirm", words, lambda reply: self.undo(reply.turn))
