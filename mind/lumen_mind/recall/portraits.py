"""A few sentences on what matters most about the user, or about someone in their life."""

from collections.abc import Sequence

from lumen_memory.profile import ME, Being, People, state_of, topic_of
from lumen_memory.store import Store, facts_on, is_secret, pinned_facts
from lumen_mind.dialogue import Answer, Turn
from lumen_mind.learn import joined
from lumen_mind.recall.answers import unknown
from lumen_mind.recall.snippet_finder import SnippetFinder

_MOST = 7
# PINs and the like are left out: someone else may be listening.
_BY_WEIGHT = """name age home job employer school allergy health medicine diet status pet kin hobby
    birthday origin favourite like dislike trait routine plan vehicle thing""".split()


def portrait(
    beings: Sequence[Being], turn: Turn, store: Store, people: People, snippets: SnippetFinder
) -> Answer:
    subjects = [subject for being in beings for subject in being.subjects]
    topics = [topic_of(attribute) for attribute in _BY_WEIGHT]
    facts = [fact for fact in pinned_facts(store, newest=_MOST) if fact.subject in subjects]
    filed = facts_on(store, subjects, topics, newest=2)
    facts += [fact for fact in filed if state_of(fact) == "now"]
    if list(beings) == [ME]:
        named = (being.subject for being in people.all() if being.tie and being.name)
        facts[_MOST - 2 : _MOST - 2] = facts_on(store, list(named), ["name"], newest=50)[:2]
    facts = facts or facts_on(store, subjects, ["", "did", "event"], newest=3)
    shown = {fact.statement: fact for fact in facts if not is_secret(store, fact)}
    if not (chosen := list(shown.values())[:_MOST]):
        return (
            Answer("memory.unknown", turn.say("recall.nothing_yet"))
            if ME in beings
            else unknown(turn)
        )
    return Answer(
        "memory.answer",
        joined([fact.statement for fact in chosen]),
        [snippets.of_fact(fact, "part of the portrait") for fact in chosen],
        cue="memory",
    )
