"""One turn: log, recall, understand, decide, update."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from lumen_memory import StoreError
from lumen_memory._errors import reworded
from lumen_memory._log import Entry, storable
from lumen_memory._search import Searcher
from lumen_memory._store import Store
from lumen_memory._words import is_chinese
from lumen_memory.forget.tombstones import drop_unspoken
from lumen_mind._catching_up import CatchingUp
from lumen_mind._consolidation import Consolidator
from lumen_mind._conversation import Conversation
from lumen_mind._deciding.cues import read_cues, tells_something
from lumen_mind._deciding.decider import Decider
from lumen_mind._deciding.directives import Directives
from lumen_mind._deciding.forgetting import Forgetter
from lumen_mind._deciding.forms import without_form
from lumen_mind._deciding.inquiries import Inquiries
from lumen_mind._deciding.references import References
from lumen_mind._deciding.remembering import Remembering
from lumen_mind._deciding.styles import standing_style
from lumen_mind._deciding.tasks import Tasks
from lumen_mind._deciding.turn import Answer, Turn
from lumen_mind._events import Announcement, Event, Remembered, Reply, Token
from lumen_mind._language.beings import chain
from lumen_mind._learning.learner import Learner
from lumen_mind._loading import (
    chat_settings,
    load_chat_model,
    load_consolidation_model,
    load_models,
    locate_chat_model,
    speaks_chinese,
)
from lumen_mind._lock import claim_home
from lumen_mind._presence import Presence
from lumen_mind._reader import Reader
from lumen_mind._recall.lookup import Lookup
from lumen_mind._slash import is_command, run_command
from lumen_mind._tools.toolbox import Toolbox
from lumen_mind._why import Trace
from lumen_mind.recall.note_finder import NoteFinder
from lumen_mind.recall.notes import BY_CODE, Note
from lumen_mind.reply.prompt import Exchange
from lumen_mind.reply.speaker import Brief, Speaker, styled
from lumen_mind.reply.warmth import Warmth
from lumen_mind.reply.window import Window
from lumen_models import ModelError
from lumen_models._chat import Cancelled, never
from lumen_models._fetch import Tell, tell_stderr

FIRST_WORDS = "Hello. I am Echo. I have just been born. My memory begins now."
_LEARNED_AT_ONCE = 2000  # characters; facts from a longer paste wait until Echo is idle


class Mind:
    """Not thread-safe: one thread uses it, as `Runner` does."""

    def __init__(self, home: Path, model: str = "", tell: Tell = tell_stderr) -> None:
        self._home, self._tell = home, tell
        pause = timedelta(minutes=chat_settings(home).pause_minutes)
        with ExitStack() as parts:
            parts.callback(claim_home(home).release)
            self.store = store = parts.enter_context(Store(home))
            self._model_choice = model
            self._model, self.embedder = load_models(home, model, tell)
            parts.callback(lambda: self._model.close())
            self._reader = reader = Reader(self.embedder)
            self.searcher = searcher = Searcher(store, self.embedder)
            self.learner = learner = Learner(store, reader)
            if adviser := load_consolidation_model(home, tell):
                parts.callback(adviser.close)
            self._consolidator = Consolidator(store, self.embedder, learner, adviser)
            parts.callback(self._consolidator.close)
            self.conversation = conversation = Conversation(store)
            self.directives = Directives(store, reader, lambda rules: self.window.holds(rules))
            self.presence = Presence(store, reader, self.directives)
            self._toolbox = Toolbox(store, self.embedder, searcher)
            parts.callback(self._toolbox.close)
            self._tasks = Tasks(store, conversation)
            self.window = Window(store, conversation, self._model, self._tasks.lines)
            self._warmth = Warmth(home, self.window, self._recall_for, self._lay_out)
            lookup = Lookup(store, reader, searcher, learner)
            notes = NoteFinder(store, searcher, reader.vector, partial(tells_something, learner))
            self._forgetter = Forgetter(store, reader, lookup, learner)
            self._speaker = Speaker(store, self.window)
            remembering = Remembering(store, lookup, notes, conversation)
            directives, tasks, window = self.directives, self._tasks, self.window
            references = References(store, tasks, directives, remembering, window)
            self._inquiries = Inquiries(store, reader, notes, remembering, directives, window)
            self._decider = Decider(
                store, reader, learner, directives, tasks, references, self._inquiries,
                self._toolbox, window,
            )  # fmt: skip
            self._catching_up = CatchingUp(
                store, conversation, self._consolidator, pause,
                start_afresh=self.start_afresh, wipe_caches=self._wipe_caches,
            )  # fmt: skip
            self._parts = parts.pop_all()
        self.trace: Trace | None = None
        self._settled_at: tuple[int, int] | None = None
        self._last_reply: Entry | None = None  # None if the last reply was not logged
        self._being_spoken: Entry | None = None
        if not self.presence.off_record:
            self._last_reply = next(iter(conversation.latest_turns("assistant", 1)), None)
        self.presence.recall_speaker(conversation)

    def close(self) -> None:
        self._parts.close()

    def wake(self) -> list[Event]:
        """Resumes the conversation and warms the model. Returns what Echo says first."""
        said = self._catching_up.at_waking()
        self.window.reload()
        said += self._catching_up.despite_the_disk(self._first_words)
        if self.presence.off_record:
            said.append(Announcement("notice", "We are still off the record."))
        self._warmth.restore()
        self._warmth.warm()
        return said

    def respond(
        self, text: str, aside: bool = False, cancelled: Cancelled = never
    ) -> Iterator[Event]:
        try:
            yield from self._respond(storable(text), aside, cancelled)
        finally:
            self._warmth.drop_draft()

    def read_ahead(self, draft: str, cancelled: Cancelled, outdated: Cancelled = never) -> None:
        """Feeds the model what it would be shown if the draft were sent as it stands."""
        draft = draft[:_LEARNED_AT_ONCE].replace("\0", "").encode(errors="replace").decode()
        if draft.strip() and not draft.startswith("/"):
            if not self._warmth.drafting:
                self._catching_up.before_a_draft()
            self._warmth.read_draft(draft, cancelled, outdated)
        else:
            self._warmth.drop_draft()

    def cut_short(self, spoken: str) -> None:
        """Keeps only the start of the last reply, which is all that was heard."""
        reply, self._being_spoken = self._being_spoken, None
        if not (reply and reply.text.startswith(spoken) and reply.text[len(spoken) :].strip()):
            return
        drop_unspoken(self.store, reply, len(spoken))
        self.window.amend_reply(reply.id, spoken)

    def due(self) -> list[Event]:
        """What Echo has to say unprompted."""
        said = self._catching_up.take_in_changes()
        for announcement in self._toolbox.due():
            if announcement.kind == "result" and not self.presence.off_record:
                self.conversation.log("assistant", announcement.text, data={BY_CODE: True})
            said.append(announcement)
            self._forgetter.withdraw_offer()
        return said

    def idle(self, cancelled: Cancelled) -> bool:
        """One small step of pending work. False once there is none."""
        if self._warmth.drafting:
            self._warmth.use_a_pause(cancelled)
            return False
        if self._toolbox.idle(self._model, cancelled):
            return True
        if self._settled_at == self.store.changes():
            return self._consolidator.step_at_rest(cancelled)
        if self.window.is_full():
            self.window.compact()
        self.window.prepare(self.window.opening.language)
        if self._warmth.warm(cancelled) and not self._consolidator.step():
            self._settled_at = self.store.changes()
        return True

    def start_afresh(self) -> None:
        """Drops all that is held of the conversation outside the log."""
        self.window.reload()
        self._toolbox.reset()
        self._forgetter.withdraw_offer()
        self.presence.recall_speaker(self.conversation)
        self._inquiries.last_notes = []
        self._warmth.drop_draft()
        self.trace = self._settled_at = None

    def change_model(self, choice: str) -> None:
        """Two models may not fit in RAM, so the old one goes first, and returns on a failure."""
        locate_chat_model(self._home, choice, self._tell)  # fetched while the old one works
        self._model.close()
        try:
            self._model = load_chat_model(self._home, choice, self._tell)
            self._model_choice = choice
        except ModelError:
            self._model = load_chat_model(self._home, self._model_choice, self._tell)
            raise
        finally:
            self.window.model = self._model
            self._warmth.restore()
            self._settled_at = None

    def _respond(self, text: str, aside: bool, cancelled: Cancelled) -> Iterator[Event]:
        last_reply, self._last_reply = self._last_reply, None
        self._being_spoken = None
        if not text.strip():
            raise StoreError("The message is empty.")
        yield from self._catching_up.before_a_turn()
        if is_command(text):
            self._forgetter.withdraw_offer()
            self._last_reply = last_reply
            yield from _unlogged(run_command(self, text))
            return
        turn = self._turn(text, aside, cancelled)
        if self.presence.is_confided(text):
            yield from _unlogged(
                turn.pick("That stays between us: I haven't kept it.", "放心，这句话我没有记。")
            )
        elif switched := self.presence.switch(turn):
            self.start_afresh()
            yield from _unlogged(switched)
        elif not aside and (verdict := self._forgetter.handle(turn, last_reply)):
            yield from self._catching_up.notice_forgetting(certainly=verdict.erased)
            yield from _unlogged(verdict.reply)
        else:
            yield from self._converse(turn)

    def _recall_for(self, draft: str) -> list[Note]:
        return self._inquiries.recall(self._turn(draft, False, never))

    def _lay_out(self, draft: str) -> Exchange:
        brief = self._brief(self._turn(draft, False, never), Answer("model", ask=draft))
        self.window.prepare(brief.cues.language)
        return self._speaker.exchange(brief)

    def _brief(self, turn: Turn, answer: Answer) -> Brief:
        cues = read_cues(answer.ask, turn.chinese)
        said = without_form(answer.ask) if cues.form.terse and not turn.chinese else answer.ask
        return Brief(
            said, cues, standing_style(self.store), answer.notes, answer.keywords,
            turn.aside, turn.entry is not None, turn.cancelled,
        )  # fmt: skip

    def _turn(self, text: str, aside: bool, cancelled: Cancelled) -> Turn:
        wanted = standing_style(self.store).language
        has_words = any(character.isalpha() for character in text[:200])
        chinese = is_chinese(text) if has_words else self.window.opening.language == "zh"
        return Turn(
            text,
            chinese if wanted is None else wanted == "zh",
            None,
            aside,
            self.presence.speaker,
            cancelled,
        )

    def _converse(self, turn: Turn) -> Iterator[Event]:
        self._settled_at = None
        directives = self.directives.read(turn.text)
        learned: tuple[str, ...] = ()
        if not turn.aside:
            self.presence.notice_speaker(turn.text)
            turn = replace(turn, speaker=self.presence.speaker)
        if not (turn.aside or self.presence.off_record):
            if self.store.value("select 1 from entries limit 1") and (
                greeting := self._toolbox.greeting(turn.chinese)
            ):
                yield greeting
            data = {"directive": True} if directives else None
            with reworded("{} I haven't kept what you just said."):
                self.conversation.repair()
                entry = self.conversation.log("user", turn.text, speaker=turn.speaker, data=data)
            turn = replace(turn, entry=entry)
            if len(turn.text) <= _LEARNED_AT_ONCE:
                learned = tuple(fact.statement for fact in self.learner.learn(entry))
            if learned:
                yield Remembered(learned)
        answer, task = self._decider.decide(turn, directives)
        if answer.route == "model" and not turn.aside:
            answer.notes = self._warmth.settle(answer.notes)
        if turn.chinese and not answer.say and not speaks_chinese(self._model):
            yield from self._catching_up.once(
                f"{self._model.name} has no Chinese. 这个模型不会中文，请用 /model 换一个。"
            )
        reply = yield from self._reply(turn, answer, learned)
        if task and turn.entry and not reply.interrupted:
            keywords = answer.keywords if answer.say else []
            if turn.entry and not keywords:
                keywords = [fact.value for fact in self.learner.facts_of(turn.entry)]
            self._tasks.finish(task, reply.text, keywords, turn.entry.id)
        yield reply

    def _reply(
        self, turn: Turn, answer: Answer, learned: tuple[str, ...]
    ) -> Generator[Token, None, Reply]:
        window, brief = self.window, self._brief(turn, answer)
        window.prepare(brief.cues.language)
        for call in answer.calls if turn.entry else []:
            text = f"{call.tool}({call.arguments}) → {call.result}"[:2000]
            self.conversation.log("assistant", text, kind="tool", data={"failed": call.failed})
        speech = None if answer.say else self._speaker.speak(brief)
        messages = speech.messages if speech else []
        pieces = speech.pieces if speech else iter([answer.say])
        read_before, text = self._model.tokens_read, ""
        for piece in styled(pieces, brief.style, brief.cues.language, turn.cancelled):
            text += piece
            yield Token(piece)
        notes = list(speech.exchange.notes) if speech else answer.notes
        turns: tuple[str, ...] = ()
        if turn.entry:
            data = {
                "recalled": [note.turn for note in notes if note.turn],
                "facts": [note.ref for note in notes if note.kind == "fact" and answer.say],
                "interrupted": turn.cancelled(),
                BY_CODE: not (speech and speech.exchange.reply),
            }
            data = {key: value for key, value in data.items() if value}
            with reworded("{} Your words are kept, but not this reply."):
                logged = self.conversation.log("assistant", text, data=data)
            self._last_reply = self._being_spoken = logged
            turns = (turn.entry.id, logged.id)
            self.searcher.mark_used([ref for note in notes for ref in (note.ref, note.turn) if ref])
        if speech and not turn.aside:
            window.add(replace(speech.exchange, turns=turns))
        self._inquiries.last_notes = notes
        prompt, size = (
            (self._model.render(messages), self._model.measure(messages)) if messages else ("", 0)
        )
        self.trace = Trace(
            replace(answer, notes=notes),
            learned,
            prompt,
            size,
            self._model.tokens_read - read_before,
        )
        recalled = dict.fromkeys(note.source for note in notes if note.turn)
        return Reply(text, tuple(recalled), turn.cancelled())

    def _first_words(self) -> list[Event]:
        if self.store.local("born"):
            greeting = self._toolbox.greeting(self.window.opening.language == "zh")
            return [greeting] if greeting else []
        self.store.set_local("born", True)
        is_newborn = not self.store.value("select 1 from entries limit 1")
        return [Announcement("birth", FIRST_WORDS)] if is_newborn else []

    def _wipe_caches(self) -> None:
        self._warmth.wipe()
        chain.cache_clear()
        self._reader.wipe()


def _unlogged(text: str) -> Iterator[Event]:
    yield Token(text)
    yield Reply(text)
