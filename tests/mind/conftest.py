from datetime import datetime, timedelta

import pytest

from lumen_common import never
from lumen_common.clock import Clock
from lumen_memory.store import all_turns, current_facts
from lumen_mind.dialogue import Reply
from lumen_mind.idle import consolidate
from lumen_mind.run import Mind


class Talk:
    """A mind on the smallest real model, born on Wednesday 16 June 2027.

    What is said to it in the training markup is read as marked, and the rest by the real reader.
    """

    def __init__(self, home, monkeypatch, labelled):
        self.home, self.monkeypatch, self.labelled = home, monkeypatch, labelled
        self.start(datetime(2027, 6, 16, 10).astimezone())

    def start(self, now):
        self.monkeypatch.setenv("LUMEN_NOW", now.isoformat())
        self.mind = Mind(self.home, "smollm2-135m")

    def say(self, text, confidence=1.0, **options):
        self.events = list(self.mind.respond(self.labelled(text, confidence), **options))
        (reply,) = (event for event in self.events if isinstance(event, Reply))
        self.did = reply.did
        return reply.text

    def agree(self):
        return self.say("<yes>yes")

    def refuse(self):
        return self.say("<no>no")

    @property
    def trace(self):
        return self.mind.session.trace

    def tell(self, *texts):
        """Logs and learns, without the wait for a reply."""
        for text in texts:
            self.mind.learner.learn(self.mind.conversation.log("user", self.labelled(text)))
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

    def values(self):
        return [fact.value for fact in current_facts(self.mind.store)]

    def turns(self):
        return [turn.shown for turn in all_turns(self.mind.store)]


@pytest.fixture
def talk(home, monkeypatch, labelled):
    talk = Talk(home, monkeypatch, labelled)
    yield talk
    talk.mind.close()
