import pytest

from lumen_memory.store import append, current_facts
from lumen_mind.learn import Learner


class Pairs:
    """Gives every later remark the same chance of ending a fact."""

    chance = 0.0

    def __init__(self, real):
        self.answers = real.answers

    def ends(self, value, told_in, later):
        return self.chance


@pytest.fixture
def learner(store, readers):
    return Learner(store, readers[0], Pairs(readers[1]))


@pytest.fixture
def learn(store, learner, labelled):
    """Logs the lines as one conversation, learns from them, and returns the current facts."""
    leaf = None

    def learn_from(*lines, role="user"):
        nonlocal leaf
        for line in lines:
            leaf = append(store, "talk", leaf, role, labelled(line)).id
        while learner.learn_next():
            pass
        return [(fact.subject, fact.relation, fact.value) for fact in current_facts(store)]

    return learn_from
