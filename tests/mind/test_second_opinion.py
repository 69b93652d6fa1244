from lumen_mind._learning.second_opinion import _EXAM

from lumen_memory._facts import current_facts
from lumen_mind._consolidation import consolidate

ENDED = "They've shown me the door."


class Adviser:
    """Stands in for a large model: it passes the exam, and knows one idiom."""

    name = "large"

    def __init__(self):
        self.asked = []

    def reply(self, messages, **_):
        question = messages[-1].text
        self.asked.append(question)
        outdated = any(later in question for _, later, ended in _EXAM if ended)
        yield "no" if outdated or ("Velmont" in question and ENDED in question) else "yes"


def sleep(talk, adviser):
    return consolidate(talk.mind.store, talk.mind.embedder, talk.mind.learner, adviser)


def test_a_larger_model_retires_a_fact_that_an_idiom_ended(talk):
    talk.tell("I play the oboe.", "I work at Velmont.", ENDED)
    assert ("user", "works for", "Velmont") in talk.facts()
    adviser = Adviser()
    assert sleep(talk, adviser) == []
    quotes = [fact.quote for fact in current_facts(talk.mind.store)]
    assert "I play the oboe." in quotes
    assert "I work at Velmont." not in quotes
    talk.later(1)
    assert "the door" in talk.say("Do I work at Velmont?")
    adviser.asked.clear()
    sleep(talk, adviser)
    assert len(adviser.asked) == len(_EXAM)  # no turn is looked at twice


def test_a_model_that_fails_the_exam_changes_nothing(talk):
    talk.tell("I work at Velmont.", "The canteen is dreadful.")
    before = talk.facts()
    (problem,) = sleep(talk, talk.mind.window.model)
    assert "not used for consolidation" in problem
    assert talk.facts() == before
