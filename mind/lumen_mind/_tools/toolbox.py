"""Decides whether a turn asks for something to be done, and does it."""

import time
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from lumen_memory import StoreError
from lumen_memory._calendars import EVENT
from lumen_memory._embedder import Embedder
from lumen_memory._records import records
from lumen_memory._store import Store
from lumen_mind._events import Announcement
from lumen_mind._language.lexicon import REWRITING
from lumen_mind._request import Call, Outcome, Request
from lumen_mind._tools import clock, greeting
from lumen_mind._tools.agenda import Agenda
from lumen_mind._tools.calculator import calculate
from lumen_mind._tools.dialogue import Handler, Step, failed, has, is_refusal, pick
from lumen_mind._tools.jobs import Jobs
from lumen_mind._tools.loop import Tool, run_loop
from lumen_mind._tools.mail import Mail
from lumen_mind._tools.mailbox import MailError
from lumen_mind._tools.notebook import ITEM, Notebook
from lumen_mind._tools.procedures import Procedures
from lumen_mind._tools.relevance import Relevance, telling_terms
from lumen_mind._tools.reminders import Reminders
from lumen_mind._tools.router import Router
from lumen_mind._tools.schedule import Ringer, pending
from lumen_mind._tools.skills import Skills
from lumen_mind._tools.subscriptions import Refresher
from lumen_models._chat import Cancelled, ChatModel

if TYPE_CHECKING:
    from lumen_memory._search import Searcher
    from lumen_mind._tools.servers import Servers

MAX_REQUEST_CHARACTERS = 1200  # anything longer is a paste, and a paste is data
_ANSWER_WITHIN_S = 300
_SERVERS_START_S = 8
_TOOL_FITS, _TOOL_IS_CLEAR, _TOOLS_SHOWN = 0.5, 0.7, 3
_OWN_PAST = r"\b(?:did|was|were|have|had) (?:i|we)\b|我.*(?:[了过]|昨|上[次周个])"
# Text that is handed over to be worked on is data, whatever it asks for.
_HANDS_OVER = (
    rf"^[^:：\n]{{0,30}}?(?:{REWRITING.pattern})[^:：\n.。]{{0,50}}(?:[:：](?![\d/])|\n)\s*\S"
)
_ASKS_FOR_TOOL = r"^[^:：\n]*(?:\b(?:remind|note|add|document|file)\b|提醒|记[下一]|文[档件])"
_READING = {"reminders", "list_read", "note_read", "calendar_read", "clock"}


class Toolbox:
    def __init__(
        self, store: Store, embedder: Embedder, searcher: "Searcher | None" = None
    ) -> None:
        self._store, self._embedder = store, embedder
        self._router = Router(embedder, self._is_stored)
        self._relevance = Relevance(embedder)
        self._skills = Skills(store, embedder, self._relevance)
        self._ringer, self._agenda, self._jobs = Ringer(store), Agenda(store), Jobs(store)
        self._mail, self._procedures = Mail(store, self._jobs), Procedures(store)
        reminders, notebook, agenda = Reminders(store, self._ringer), Notebook(store), self._agenda
        # Each is tried in turn, and declines what it finds nothing to act on.
        self._handlers: dict[str, list[Handler]] = {
            "remind": [reminders.add],
            "reminders": [reminders.show],
            "cancel": [partial(_reminder_or_event, reminders.cancel, agenda.cancel)],
            "move": [partial(_reminder_or_event, reminders.move, agenda.move)],
            "snooze": [reminders.snooze],
            "list_edit": [notebook.edit_list],
            "list_read": [notebook.read_list],
            "note_add": [notebook.add_note],
            "note_read": [notebook.read_notes],
            "note_delete": [notebook.delete_notes],
            "calendar_read": [agenda.read],
            "calendar_add": [agenda.add],
            "clock": [clock.tell, agenda.count_down],
            "mail_read": [self._mail.read],
            "mail_send": [self._mail.send],
            "summarize": [self._jobs.summarize],
            "save_skill": [self._procedures.save],
            "greeting": [partial(greeting.switch, store)],
            "cannot": [self._use_servers, self._skills.use, _cannot],
        }
        self._last: Step | None = None
        self._last_at = self._started = time.monotonic()
        self._previous: Fraction | None = None
        self._notices: list[str] = []
        self._servers = self._start_servers()
        self._refresher = Refresher(store.home)

    @property
    def awaiting(self) -> bool:
        """Whether a question is open, so that the next turn is probably its answer."""
        fresh = time.monotonic() - self._last_at < _ANSWER_WITHIN_S
        return bool(self._last and self._last.answer and fresh)

    def handle(self, request: Request) -> Outcome | None:
        """None means ordinary talk."""
        if request.entry is None:
            return self._perform(request)
        last = self._last if time.monotonic() - self._last_at < _ANSWER_WITHIN_S else None
        self._last = None
        try:
            outcome = self._continue(last, request) if last else None
            outcome = outcome or self._jobs.cancel(request)
            outcome = outcome or self._procedures.run(request, self._replay)
            if not outcome:
                outcome = self._perform(request)
                self._note_step(request, outcome)
        except MailError as error:
            outcome = failed("mail", "", pick(request, str(error), f"邮件没有成功：{error}"))
        if isinstance(outcome, Step):
            self._last, self._last_at = outcome, time.monotonic()
        return outcome

    def due(self) -> list[Announcement]:
        rung = [*self._ringer.ring(), *self._agenda.ring()]
        found = [Announcement("reminder", text) for text in rung]
        problems = self._servers.problems if self._servers else []
        queues = (self._jobs.results, self._notices, self._skills.problems, problems)
        for queue in queues:
            while queue:
                found.append(
                    Announcement("result" if queue is queues[0] else "notice", queue.pop(0))
                )
        return found

    def greeting(self, chinese: bool) -> Announcement | None:
        text = greeting.greet(self._store, chinese)
        return Announcement("greeting", text) if text else None

    def idle(self, model: ChatModel, cancelled: Cancelled) -> bool:
        """Does one slice of a sub-task. True if more remains."""
        return self._jobs.work(model, cancelled)

    def reset(self) -> None:
        """Drops every word that is held outside the store."""
        self._last = self._previous = self._ringer.last_rung = self._mail.last_read = None
        self._procedures.recent.clear()
        self._agenda.drop_cache()
        self._jobs.drop()

    def close(self) -> None:
        self._refresher.close()
        if self._servers:
            self._servers.close()
            self._servers = None

    def _continue(self, last: Step, request: Request) -> Outcome | None:
        if len(request.text) > MAX_REQUEST_CHARACTERS:
            return None
        if last.answer and is_refusal(request.text):
            return Outcome(pick(request, "Okay, I won't.", "好的，那就算了。"))
        handler = last.answer or last.follow_up
        return handler(request) if handler else None

    def _perform(self, request: Request) -> Outcome | None:
        if len(request.text) > MAX_REQUEST_CHARACTERS:
            return None
        if has(_HANDS_OVER, request.text) and not has(_ASKS_FOR_TOOL, request.text):
            return None
        found = calculate(request.text, self._previous if request.entry else None)
        if request.entry:
            self._previous = found.value if found and found.result else None
        if found:
            call = Call("calculator", found.expression, found.result, failed=bool(found.problem))
            return Outcome(found.sentence(request.chinese), calls=(call,))
        intents, talk = self._router.route(request)
        for intent in intents:
            if request.entry is None and intent not in _READING:
                say = pick(
                    request, "I can't do that off the record.", "不记录的时候我不能做这件事。"
                )
                return Outcome(say) if intent in ("remind", "list_edit", "note_add") else None
            for handler in self._handlers[intent]:
                if outcome := handler(request):
                    return replace(outcome, calls=(Call("route", intent, ""), *outcome.calls))
        # What the user tells of their life must reach the memory, even if a skill is about it.
        if talk == "telling" and not has(r"[?？]\s*$", request.text):
            return None
        if talk == "memory" and has(_OWN_PAST, request.text):
            return None
        return self._skills.use(request) or self._use_servers(request)

    def _is_stored(self, text: str) -> bool:
        names = [reminder.text for reminder in pending(self._store)]
        names += [event.data.get("title", "") for event in records(self._store, EVENT)]
        names += [item.data["text"] for item in records(self._store, ITEM)]
        return bool(telling_terms(text) & telling_terms(" ".join({*names})))

    def _replay(self, request: Request) -> Outcome | None:
        return self._perform(replace(request, vector=self._embedder.embed([request.text])[0]))

    def _note_step(self, request: Request, outcome: Outcome | None) -> None:
        calls = [call for call in outcome.calls if call.tool != "route"] if outcome else []
        if not outcome or any(call.tool == "skills.save" for call in calls):
            self._procedures.recent.clear()
        elif calls and not any(call.failed for call in calls):
            self._procedures.recent = [*self._procedures.recent[-20:], request.text]

    def _start_servers(self) -> "Servers | None":
        if not (self._store.home / "mcp.json").exists():
            return None
        from lumen_mind._tools.servers import Servers, read_servers

        try:
            configs = read_servers(self._store.home)
        except StoreError as error:
            self._notices.append(str(error))
            return None
        return Servers(configs, lambda tool: self._relevance.learn(_described(tool)))

    def _use_servers(self, request: Request) -> Outcome | None:
        if not (servers := self._servers) or request.entry is None:
            return None
        listed = servers.tools(self._started + _SERVERS_START_S - time.monotonic())
        tools = {f"{tool.server}/{tool.name}": tool for tool in listed}
        descriptions = {name: _described(tool) for name, tool in tools.items()}
        ranked = self._relevance.ranked(request, descriptions)[:_TOOLS_SHOWN]
        if not ranked or ranked[0][0] < _TOOL_FITS:
            return None
        best, second = ranked[0][0], ranked[1][0] if ranked[1:] else 0
        return run_loop(
            request,
            [tools[name] for score, name in ranked if score >= _TOOL_FITS - 0.2],
            lambda tool, arguments, turn: servers.call(tool, arguments, turn.cancelled),
            sure=best >= _TOOL_IS_CLEAR and best - second >= 0.08,
        )


def _reminder_or_event(reminder: Handler, event: Handler, request: Request) -> Outcome | None:
    if has(r"calend[ae]r|diary|agenda|日历|日程", request.text):
        return event(request)
    return reminder(request) or event(request)


def _described(tool: Tool) -> str:
    return f"{tool.name.replace('_', ' ').replace('-', ' ')}: {tool.description}"


def _cannot(request: Request) -> Outcome:
    say = pick(
        request, "I can't do that: I have no tool for it.", "这个我做不到，我没有相应的工具。"
    )
    return failed("none", "", say)
