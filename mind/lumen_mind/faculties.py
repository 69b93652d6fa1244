"""The parts that a turn goes through, built and wired together."""

from collections.abc import Iterator
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from lumen_common import Cancelled, Language, never
from lumen_common.settings import ChatSettings
from lumen_common.text import language_of
from lumen_memory.search import Searcher
from lumen_memory.store import Store, has_entries
from lumen_mind.act import Actor, Inquiries, Instructions, Safety, Tasks
from lumen_mind.dialogue import Conversation, Event, Turn
from lumen_mind.idle import CatchingUp, Consolidator
from lumen_mind.learn import Learner
from lumen_mind.privacy import Addressee, Privacy
from lumen_mind.recall import Answers, EventFinder, Events, Lookup, RecentVectors, SnippetFinder
from lumen_mind.reply import Warmth, Window, Writer
from lumen_mind.session import Private, Session
from lumen_mind.startup import claim_home, load_consolidation_model, load_models
from lumen_mind.tools import Toolbox
from lumen_models.catalogue import Tell


class Faculties:
    def __init__(self, home: Path, model: str, tell: Tell) -> None:
        pause = timedelta(minutes=ChatSettings.load(home).pause_minutes)
        with ExitStack() as parts:
            parts.callback(claim_home(home).release)
            self.store = store = parts.enter_context(Store(home))
            self.model, embedder, (reader, pairs) = load_models(home, model, tell)
            parts.callback(lambda: self.model.close())
            if adviser := load_consolidation_model(home, tell):
                parts.callback(adviser.close)
            self.reader, self.embedder = reader, RecentVectors(embedder)
            searcher = Searcher(store, self.embedder)
            self.learner = learner = Learner(store, reader, pairs)
            self.consolidator = Consolidator(store, self.embedder, learner, searcher, adviser)
            parts.callback(self.consolidator.close)
            self.tools = Toolbox(store, self.embedder, lambda: self.model)
            parts.callback(self.tools.close)
            self.conversation = conversation = Conversation(store)
            tasks = Tasks(store, conversation)
            self.window = window = Window(store, conversation, self.model, tasks.lines)
            self.instructions = Instructions(store, reader, window.holds)
            snippets = SnippetFinder(store, searcher, self.embedder.vector, learner.is_own)
            lookup = Lookup(store, pairs, searcher, learner)
            answers = Answers(store, lookup, learner, snippets)
            finder = EventFinder(
                store, searcher, self.embedder.vector, pairs, lookup, learner.is_own
            )
            self.inquiries = Inquiries(
                store,
                conversation,
                window,
                learner.people,
                answers,
                Events(store, finder, reader, learner.people),
                snippets,
                self.consolidator.review,
            )
            self.privacy = Privacy(store, reader, learner, lookup, answers)
            self.addressee = Addressee(reader, pairs)
            self.warmth = Warmth(
                home,
                window,
                lambda draft: self.inquiries.snippets_for(self.read(draft), self.session),
                lambda draft: self.writer.lay_out(self.read(draft)),
            )
            safety = Safety(store, learner.people, snippets, reader)
            self.actor = Actor(reader, self.tools, self.inquiries, self.instructions, tasks, safety)
            self.writer = Writer(
                store, conversation, searcher, window, self.warmth, self.instructions.style
            )
            self.catching_up = CatchingUp(
                store, conversation, self.consolidator, pause,
                start_afresh=self.start_afresh, wipe_caches=self._wipe_caches,
            )  # fmt: skip
            self.session = self._new_session()
            self._parts = parts.pop_all()
        self.settled_at: tuple[int, int] | None = None  # the store's changes when all was done

    def close(self) -> None:
        self._parts.close()

    def read(self, text: str, aside: bool = False, cancelled: Cancelled = never) -> Turn:
        """Changes nothing, so it serves a draft too."""
        language = language_of(text)
        if not any(character.isalpha() for character in text[:200]):
            language = self.window.opening.language
        reading = self.reader.read(text, "" if aside else self.session.context(text))
        language = self.instructions.style().language or language
        now = self.store.clock.now()
        return Turn(reading, language, now, None, aside, self.session.speaker, cancelled)

    def greeting(self, language: Language) -> Iterator[Event]:
        if has_entries(self.store) and (greeting := self.tools.greeting(language)):
            yield greeting

    def take_in(self, private: Private) -> list[Event]:
        """Drops what a private turn has erased or ended, and opens its question."""
        events = self.catching_up.notice_forgetting()
        if private.afresh:
            self.start_afresh()
        self.session.hold(private.consent)
        self.session.last_reply, self.session.last_words = None, ""
        return events

    def start_afresh(self) -> None:
        """Drops all that is held of the conversation outside the log."""
        self.window.reload()
        self.tools.drop_jobs()
        self.warmth.drop_draft()
        self.session, self.settled_at = self._new_session(), None

    def _new_session(self) -> Session:
        """Whoever spoke last in this conversation is still speaking, also after a restart."""
        latest = self.conversation.latest_turns
        session = Session(next((e.speaker for e in latest("user", 1) if not e.batch), None))
        if not self.privacy.off_record:
            session.last_reply = next(iter(latest("assistant", 1)), None)
        return session

    def _wipe_caches(self) -> None:
        for cache in (self.warmth, self.reader, self.embedder, self.learner.people):
            cache.wipe()
