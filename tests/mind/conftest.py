from datetime import datetime, timedelta

import pytest
from lumen_mind._reader import Reader

from lumen_memory._clock import Clock
from lumen_memory._facts import current_facts
from lumen_memory._log import all_turns
from lumen_mind._consolidation import consolidate
from lumen_mind._events import Reply
from lumen_mind._mind import Mind
from lumen_models._chat import never


class Talk:
    """A mind on the smallest real model, born on Wednesday 16 June 2027."""

    def __init__(self, home, monkeypatch):
        self.home, self.monkeypatch = home, monkeypatch
        self.start(datetime(2027, 6, 16, 10).astimezone())

    def start(self, now):
        self.monkeypatch.setenv("LUMEN_NOW", now.isoformat())
        self.mind = Mind(self.home, "smollm2-135m")

    def say(self, text, **options):
        events = self.mind.respond(text, **options)
        return next(event.text for event in events if isinstance(event, Reply))

    def tell(self, *texts):
        """Logs and learns, without the wait for a reply."""
        for text in texts:
            self.mind.learner.learn(self.mind.conversation.log("user", text))
            self.mind.conversation.log("assistant", "Mm.")

    def later(self, days):
        mind = self.mind
        mind.conversation.end()
        consolidate(mind.store, mind.embedder, mind.learner)
        mind.store.clock = Clock(mind.store.clock.now() + timedelta(days=days))
        mind.start_afresh()

    def restart(self, **pause):
        now = self.mind.store.clock.now()
        self.mind.close()
        self.start(now + timedelta(**pause))
        return self.mind.wake()

    def rest(self):
        while self.mind.idle(never):
            pass

    def facts(self):
        return [(f.subject, f.relation, f.value) for f in current_facts(self.mind.store)]

    def turns(self):
        return [turn.shown for turn in all_turns(self.mind.store)]


@pytest.fixture
def talk(home, monkeypatch):
    talk = Talk(home, monkeypatch)
    yield talk
    talk.mind.close()


@pytest.fixture(scope="session")
def reader(embedder):
    return Reader(embedder)
