"""What is known of each attribute, and how a fact's relation records its key and its state."""

from itertools import chain
from typing import Literal

from lumen_common.text import content_words, folded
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
# The relations that earlier releases filed and showed some attributes under.
_OLD_RELATIONS = {
    "名字": "name", "年龄": "age", "生日": "birthday", "lives in": "home", "住在": "home",
    "works for": "employer", "就职于": "employer", "works as": "job", "职业": "job",
    "studies at": "school", "就读于": "school",
}  # fmt: skip
_ALL = frozenset(chain(ONE_VALUE, MOSTLY_ONE_VALUE, *_KINDRED))


def attribute_named(relation: str) -> str:
    """The attribute of a relation that was written by hand, or nothing: `code` for "gate code"."""
    words = folded(relation).split()
    whole = " ".join(words)
    if (known := (_OLD_RELATIONS | _ATTRIBUTES).get(whole, whole)) in _ALL:
        return known
    if words[:1] == ["favourite"]:
        return "favourite"
    return words[-1] if words and words[-1] in ONE_VALUE_A_KEY else ""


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
    return frozenset(content_words(key_words(fact)))


def key_words(fact: Claim) -> str:
    attribute = attribute_of(fact)
    words = fact.relation.removeprefix(_STATES.get(state_of(fact), ""))
    if attribute in (*ONE_VALUE, *MOSTLY_ONE_VALUE):
        return ""
    if attribute not in _NAMED_BY_KEY or words == attribute:
        return " ".join(w for w in words.split() if w not in (attribute, *DEPENDENT))
    return words
