"""Hands each part of a turn to whatever serves its act, and joins the answers."""

from collections.abc import Sequence
from dataclasses import replace

from lumen_common.sums import calculate
from lumen_common.text import content_words, has_question_mark
from lumen_mind.act._inquiries import Inquiries
from lumen_mind.act._instructions import Instructions
from lumen_mind.act._safety import Safety
from lumen_mind.act._tasks import Task, Tasks, tasks_set_in, with_results
from lumen_mind.dialogue import Answer, Question, Snippet, Turn
from lumen_mind.learn import joined
from lumen_mind.session import Session
from lumen_mind.tools import Toolbox
from lumen_mind.understand import Part, Reader, Reading, Span

LONGEST_REQUEST = 1200  # characters; anything longer is a paste, and gives no order
_DID = Toolbox.ACTS | {act: "instruct" for act in Instructions.ACTS if not act.startswith("ask")}
# Those of one `did` change the same things, so Echo need not be sure which of them is meant.
_CHANGING = ("schedule.add", "schedule.change", "list.change", "note.change", "mail.send")
_CHANGING_ECHO = ("instruct", "undo")
# The chance of a change above which Echo makes it, and above which it asks whether to.
_MAKES_IT, _ASKS, _READS = 0.6, 0.4, 0.35
_RISK = 0.02  # that a question is about taking a medicine, which no chat model may answer
_MAY_BE_FOOD = 0.2  # a needless word about an allergy costs little
_FOR_THE_MODEL, _ALSO_ASKS = ("world", "advice", "explain", "verse"), 0.8
_FOR_AN_EXTENSION = ("world", "advice", "explain", "chat", "food", "home", "cannot")


class Actor:
    def __init__(
        self,
        reader: Reader,
        tools: Toolbox,
        inquiries: Inquiries,
        instructions: Instructions,
        tasks: Tasks,
        safety: Safety,
    ) -> None:
        self._reader, self._tools, self._inquiries = reader, tools, inquiries
        self._instructions, self._tasks, self._safety = instructions, tasks, safety

    def act(self, turn: Turn, session: Session) -> Answer:
        answer = (
            self._safety.alarm(turn, session)
            or _to_the_open_question(turn, session)
            or self._on_tasks(turn, session)
            or self._on_parts(turn, session)
        )
        if turn.entry:
            session.tools.subject = _subject(turn.reading)
        return answer

    def _on_parts(self, turn: Turn, session: Session) -> Answer:
        parts = turn.reading.parts
        writes_from_results = turn.reading.of("verse") and any(p.slot("task") for p in parts)
        if len(turn.text) > LONGEST_REQUEST or writes_from_results:
            return self._talk(turn, session)
        if all(part.act in _FOR_AN_EXTENSION and not part.slot("task") for part in parts) and (
            answer := self._extend(turn, session)
        ):
            return answer
        answers = [answer for part in parts if (answer := self._on_part(part, turn, session))]
        asking = [part for part in parts if part.chance(*_FOR_THE_MODEL) > _ALSO_ASKS]
        if not answers:
            offers = (self._tools.offer(part, turn, session.tools) for part in parts if not asking)
            answer = next(filter(None, offers), None)
            answer = answer or (None if asking else self._inquiries.read_back(turn))
            return answer or self._talk(turn, session)
        answer = _joined(answers, turn)
        if asking and len(answers) < len(parts) and answer.did in _DID.values():
            talk = self._talk(replace(turn, reading=_only(asking)), session)
            return (
                answer
                if answer.question
                else replace(answer, asked=talk.asked, snippets=talk.snippets)
            )
        return answer

    def _on_part(self, part: Part, turn: Turn, session: Session) -> Answer | None:
        """Serves the part, unless Echo is too unsure of an order to do so unasked."""
        if not (did := _DID.get(part.act)):
            return self._serve(part, turn, session)
        sure = part.chance(*(act for act in _DID if _DID[act] == did))
        changes = did in (*_CHANGING, *_CHANGING_ECHO) or part.act == "clock.set"
        if sure >= (_MAKES_IT if changes else _READS):
            return self._serve(part, turn, session)
        if not (changes and sure >= _ASKS and turn.entry):
            return None

        def go_ahead(_: Part, later: Turn) -> Answer | None:
            return self._serve(part, replace(later, reading=turn.reading), session)

        asked = turn.say(f"instructions.unsure_{did.replace('.', '_')}")
        return Answer(did, asked, question=Question("confirm", go_ahead))

    def _serve(self, part: Part, turn: Turn, session: Session) -> Answer | None:
        if part.act in Instructions.ACTS:
            return self._instructions.handle(part, turn)
        is_recall = part.act.startswith("ask")  # which code answers, in the user's own words
        is_risky = has_question_mark(part.text) and part.chance("medicine") > _RISK
        if part.act == "medicine" or (is_risky and not is_recall and part.act != "food"):
            return self._safety.about_medicine(part, turn)
        may_ask_of_food = part.act == "food" or (
            part.chance("food") > _MAY_BE_FOOD and not is_recall
        )
        if may_ask_of_food and (answer := self._safety.about_food(part, turn)):
            return answer
        if part.act == "cannot":  # it may ask for what the user has told, and not for a look-up
            known = self._inquiries.answer(part, turn, session)
            is_known = known and known.did == "memory.answer"
            return known if is_known else self._tools.handle(part, turn, session.tools) or known
        if part.act in Toolbox.ACTS:
            if part.act == "calculate":
                part = with_results(part, self._tasks.referred_to(part))
            if answer := self._tools.handle(part, turn, session.tools):
                return answer
        answer = self._inquiries.answer(part, turn, session)
        unknown = answer and answer.did == "memory.unknown"
        return (self._extend(turn, session) if unknown else None) or answer

    def _extend(self, turn: Turn, session: Session) -> Answer | None:
        """Saved routines, skills and MCP servers."""

        def perform(step: str) -> Answer | None:
            saved = replace(turn, reading=self._reader.read(step))
            done = [
                self._tools.handle(p, saved, session.tools) for p in saved.reading.of(*Toolbox.ACTS)
            ]
            return _joined(answers, turn) if (answers := list(filter(None, done))) else None

        return self._tools.extend(turn, session.tools, perform)

    def _talk(self, turn: Turn, session: Session) -> Answer:
        """The chat model answers. Writing must include the results and things that it names."""
        answer = Answer("talk", asked=turn.reading)
        for part in [] if turn.aside else turn.reading.parts:
            for task in self._tasks.referred_to(part) if part.act != "task" else []:
                self._work_out(task, turn)
                answer.snippets.append(
                    Snippet(task.line, kind="task", why="the request refers to it")
                )
                answer.keywords += task.keywords
        for thing in (thing for part in turn.reading.of("verse") for thing in part.each("what")):
            asking = self._reader.read(turn.say("recall.what_is", thing=thing))
            known = self._serve(asking.parts[0], replace(turn, reading=asking), session)
            if known and known.keywords:
                answer.snippets += known.snippets
                answer.keywords += known.keywords[:1]
        answer.keywords = list(dict.fromkeys(answer.keywords))
        if answer.keywords or answer.snippets:
            return answer
        return self._inquiries.with_snippets(turn, session)

    def _on_tasks(self, turn: Turn, session: Session) -> Answer | None:
        if not turn.entry or len(turn.text) > LONGEST_REQUEST:
            return None
        entry, given = turn.entry.id, tasks_set_in(turn.reading)
        for task, _ in given:
            self._tasks.save(task, entry)
        if len(given) > 1:
            for part in turn.reading.of(*Instructions.ACTS):
                self._on_part(part, turn, session)
            return Answer("task", turn.say("instructions.tasks_taken", count=len(given)))
        for part in turn.reading.of("task", "task.do", "task.result"):
            wants_all = part.act == "task.result" and not (given or part.slot("task"))
            if wants_all and (done := [t.line for t in self._tasks.all().values() if t.result]):
                return Answer("task", "\n".join(done))
            for task in [] if given else self._tasks.referred_to(part)[:1]:
                if part.act == "task.result" and task.result:
                    return Answer("task", task.line, keywords=task.keywords)
                given = [(task, self._reader.read(task.text))]
        if not given:
            return None
        task, reading = given[0]
        answer = self._on_parts(replace(turn, reading=reading), session)
        told = [telling.value.text for part in reading.parts for telling in part.tellings]
        keywords = (answer.keywords if answer.say else []) or told
        return replace(
            answer, on_reply=lambda result: self._tasks.finish(task, result, keywords, entry)
        )

    def _work_out(self, task: Task, turn: Turn) -> None:
        """A result that is needed before its task was called for, where code can give it."""
        for part in [] if task.result else self._reader.read(task.text).parts:
            if part.act == "calculate" and (done := calculate(part.slot("sum"))) and done.result:
                task.result, task.keywords = done.sentence(turn.language), [done.result]
            elif part.act in ("set.name", "set.creator", "remember"):
                task.keywords += [*part.each("text"), *(t.value.text for t in part.tellings)]


def _to_the_open_question(turn: Turn, session: Session) -> Answer | None:
    """None if the turn is no answer to it, and is then handled like any other."""
    question, parts = session.question, turn.reading.parts
    if not isinstance(question, Question) or turn.aside or not parts:
        return None
    if turn.reading.is_plainly("no", "refrain"):
        withdrawn = Answer("talk", turn.say("instructions.withdrawn"))
        return question.on_refusal(turn) if question.on_refusal else withdrawn
    if question.cue == "confirm":
        return question.on_answer(parts[0], turn) if turn.reading.is_plainly("yes") else None
    answers = (part for part in parts if part.chance("answer") > 0.3)
    return question.on_answer(part, turn) if (part := next(answers, None)) else None


def _joined(answers: Sequence[Answer], turn: Turn) -> Answer:
    """The first names what was done, and the last that asks something has the open question."""
    known = [answer for answer in answers if answer.did != "memory.unknown"]
    said = [answer.say for answer in sorted(known or answers, key=lambda a: bool(a.question))]
    if len(known) < len(answers) and any(answer.did == "memory.answer" for answer in known):
        said.append(turn.say("recall.rest_unknown"))
    elif known and len(known) < len(answers):
        said.insert(0, turn.say("recall.unknown"))
    return replace(
        (known or answers)[0],
        say=joined(list(dict.fromkeys(filter(None, said)))),
        snippets=[snippet for answer in answers for snippet in answer.snippets],
        calls=[call for answer in answers for call in answer.calls],
        keywords=[word for answer in answers for word in answer.keywords],
        question=next((answer.question for answer in reversed(answers) if answer.question), None),
        cue=answers[-1].cue,
    )


def _only(parts: Sequence[Part]) -> Reading:
    text = " ".join(part.text for part in parts)
    return Reading(text, tuple(replace(p, span=Span(0, len(text), p.text)) for p in parts))


def _subject(reading: Reading) -> str:
    """What "it" would mean in the next turn."""
    named = [
        telling.value.text
        for part in reading.parts
        for telling in part.tellings
        if telling.attribute in ("medicine", "event", "plan", "thing", "routine", "vehicle")
    ]
    named = named or [words for part in reading.parts for words in part.each("title")]
    return next((words for words in reversed(named) if content_words(words)), "")
