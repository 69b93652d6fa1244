"""What is known of each attribute, and how a fact's relation records its key and its state."""

from typing import Literal

from lumen_common.text import content_words
from lumen_memory.store import Claim

State = Literal["now", "past", "end", "not", "soon", "wrong", "fix"]

# A new value always replaces the old. Those with a key have one value for each key.
ONE_VALUE = ("name", "age", "birthday", "employer")
ONE_VALUE_A_KEY = ("favourite", "dose", "contact", "code", "place", "date", "amount", "detail")
# A new value most often does, but a street does not replace a town, nor a side job a trade.
MOSTLY_ONE_VALUE = ("home", "origin", "job", "school", "status", "vehicle")
# They say more of the value beside them.
DEPENDENT = ("date", "amount", "dose")
HAPPENINGS = ("did", "event", "plan")
# The reader may take one for another of its group, and a question about one may mean any.
_KINDRED = (
    ("job", "employer"), ("like", "favourite", "hobby", "dislike"),
    ("event", "plan", "date", "did"),
    ("health", "medicine", "allergy", "dose"), ("code", "contact", "detail", "amount", "place"),
    ("thing", "vehicle"), ("routine", "diet", "date", "trait"), ("home", "contact"),
    ("name", "pet", "kin"), ("allergy", "diet"),
)  # fmt: skip
# As facts have been stored since format 1.
_TOPICS = {"medicine": "medication", "like": "likes", "dislike": "dislikes"}
_ATTRIBUTES = {topic: attribute for attribute, topic in _TOPICS.items()}
_STATES: dict[State, str] = {
    "end": "no longer ", "not": "not ", "wrong": "not ", "past": "former ", "soon": "upcoming ",
}  # fmt: skip
_NAMED_BY_KEY = ("contact", "code", "detail")


def topic_of(attribute: str) -> str:
    return _TOPICS.get(attribute, attribute)


def attribute_of(fact: Claim) -> str:
    return _ATTRIBUTES.get(fact.topic, fact.topic)


def kindred(attribute: str) -> list[str]:
    """The attribute itself first."""
    groups = (group for group in _KINDRED if attribute in group)
    return list(dict.fromkeys([attribute, *(each for group in groups for each in group)]))


def relation_of(attribute: str, key: str, state: State) -> str:
    """It reads true by itself: "no longer hobby", "gate code", "favourite soup"."""
    words = [attribute, key] if attribute == "favourite" else [key, attribute]
    words = [key] if key and attribute in _NAMED_BY_KEY else words
    return _STATES.get(state, "") + " ".join(filter(None, words)).lower()


def state_of(fact: Claim) -> State:
    states = (state for state, lead in _STATES.items() if fact.relation.startswith(lead))
    return next(states, "now")


def key_of(fact: Claim) -> frozenset[str]:
    """The words that say what the value belongs to. A fact written by hand has them too."""
    attribute, words = (
        attribute_of(fact),
        fact.relation.removeprefix(_STATES.get(state_of(fact), "")),
    )
    if attribute in (*ONE_VALUE, *MOSTLY_ONE_VALUE):
        return frozenset()
    if attribute not in _NAMED_BY_KEY or words == attribute:
        words = " ".join(w for w in words.split() if w not in (attribute, *DEPENDENT))
    return frozenset(content_words(words))
