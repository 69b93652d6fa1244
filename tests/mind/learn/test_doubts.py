from dataclasses import replace

import pytest

from lumen_memory.profile import drop_fact, unsure_facts
from lumen_memory.store import current_facts


@pytest.fixture
def faintly(reading_of):
    def read(line, confidence=0.6):
        reading = reading_of(line)
        (part,) = reading.parts
        tellings = tuple(replace(telling, confidence=confidence) for telling in part.tellings)
        return replace(reading, parts=(replace(part, tellings=tellings),))

    return read


@pytest.mark.parametrize(("confidence", "listed"), [(0.69, ["oboe"]), (0.7, [])])
def test_a_faint_reading_is_listed_for_review(learn, faintly, store, confidence, listed):
    learn(faintly("<tell>I play the {hobby|oboe}.", confidence))
    assert [fact.value for fact in unsure_facts(store)] == listed


def test_dropping_a_misread_value_brings_the_old_one_back(learn, faintly, store, learner):
    learn("<tell>My {who1|son} is called {name1|Ivo}.", "<tell>I work at {employer|Velmont}.")
    learn(
        faintly("<tell>I'm at {employer|Lidl} now."),
        faintly("<tell>My {who1|niece} is {name1|Poorly}."),
    )
    for fact in unsure_facts(store):
        drop_fact(store, fact)
    assert [fact.value for fact in current_facts(store)] == ["Ivo", "Velmont"]
    assert [being.name for being in learner.people.all()] == ["Ivo", ""]
    assert unsure_facts(store) == []


def test_a_very_faint_reading_is_kept_only_where_it_replaces_nothing(learn, faintly, store):
    learn("<tell>I work at {employer|Velmont}.")
    learn(faintly("<tell>Off to {employer|Lidl}.", 0.35), faintly("<tell>My {hobby|oboe}!", 0.35))
    assert [fact.value for fact in current_facts(store)] == ["Velmont", "oboe"]
