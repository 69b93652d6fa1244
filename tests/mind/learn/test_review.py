import pytest

from lumen_memory.profile import drop_fact, unsure_facts
from lumen_memory.store import current_facts
from lumen_mind.idle import consolidate
from lumen_mind.learn._adviser import _EXAM
from lumen_mind.understand import PairReader

ENDED = "They've shown me the door."
WORK = "<tell>I work at {employer|Velmont}."


@pytest.fixture(autouse=True)
def endings(monkeypatch, labelled):
    """The pair reader's chance that a remark ends the fact, by its value. Else it sees none."""
    chances = {}
    monkeypatch.setattr(PairReader, "ends", lambda _, value, *__: chances.get(value, 0.0))
    return chances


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


@pytest.mark.parametrize(
    ("act", "chance", "ended"), [("chat", 0.99, True), ("chat", 0.6, False), ("quote", 0.99, False)]
)
def test_the_pair_reader_retires_a_fact_only_when_sure(talk, endings, act, chance, ended):
    endings["Velmont"] = chance
    talk.tell(WORK, f"<{act}>{ENDED}")
    sleep(talk, None)
    assert talk.values() == [ENDED if ended else "Velmont"]


def test_an_inferred_ending_is_listed_for_review_and_can_be_dropped(talk, endings):
    endings["Velmont"] = 0.99
    talk.tell("<tell>I've worked at {employer|Velmont} since {date|2019}.", f"<chat>{ENDED}")
    sleep(talk, None)
    (ending,) = unsure_facts(talk.mind.store)
    assert talk.values() == [ending.value] == [ENDED]
    drop_fact(talk.mind.store, ending)
    sleep(talk, None)
    assert sorted(talk.values()) == ["2019", "Velmont"]


def test_an_answer_waits_for_the_review_of_the_last_turns(talk, endings):
    endings["Velmont"] = 0.99
    talk.tell(WORK, f"<chat>{ENDED}")
    assert "You work at" not in talk.say("<ask employer>Where do I work?")


def test_a_larger_model_retires_a_fact_that_an_idiom_ended(talk):
    talk.tell("<tell>I play the {hobby|oboe}.", WORK, f"<chat>{ENDED}")
    assert ("user", "employer", "Velmont") in talk.facts()
    adviser = Adviser()
    assert sleep(talk, adviser) == []
    quotes = [fact.quote for fact in current_facts(talk.mind.store)]
    assert "I play the oboe." in quotes
    assert "I work at Velmont." not in quotes
    talk.later(1)
    assert "the door" in talk.say("<ask employer>Where do I work?")
    adviser.asked.clear()
    sleep(talk, adviser)
    assert len(adviser.asked) == len(_EXAM)  # no turn is looked at twice


def test_a_model_that_fails_the_exam_changes_nothing(talk):
    talk.tell(WORK, "<chat>The canteen is dreadful.")
    before = talk.facts()
    (problem,) = sleep(talk, talk.mind.window.model)
    assert "not used for consolidation" in problem
    assert talk.facts() == before


def test_a_new_pet_ends_no_other_whatever_the_pair_reader_says(talk, endings):
    endings.update({"ferret": 0.9999, "Ziggy": 0.9999})
    talk.tell("<tell>I have a {pet1|ferret} called {name1|Ziggy}.")
    talk.later(9)
    talk.tell("<tell>I {did|brought home a ferret} called {name|Moss}.")
    sleep(talk, None)
    assert {"ferret", "Ziggy", "Moss"} <= {*talk.values()}
