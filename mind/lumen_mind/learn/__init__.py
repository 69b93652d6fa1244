"""Turns what the user tells into facts about people, and keeps those facts up to date."""

from lumen_memory.profile import (
    DEPENDENT,
    ME,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    Being,
    People,
    attribute_of,
    bare,
    is_name_of,
    kindred,
    links,
    state_of,
    topic_of,
)
from lumen_mind.learn._learner import AT_ONCE, Learner
from lumen_mind.learn._owners import is_pronoun, speaks_of_self
from lumen_mind.learn._person import as_sentence, joined, turned
from lumen_mind.learn._rereading import Rereader
from lumen_mind.learn._review import Reviewer

__all__ = [
    "AT_ONCE", "DEPENDENT", "ME", "MOSTLY_ONE_VALUE", "ONE_VALUE", "ONE_VALUE_A_KEY",
    "Being", "Learner", "People", "Rereader", "Reviewer",
    "as_sentence", "attribute_of", "bare", "is_name_of", "is_pronoun", "joined", "kindred",
    "links", "speaks_of_self", "state_of", "topic_of", "turned",
]  # fmt: skip
