"""Turns what the user tells into facts about people, and keeps those facts up to date."""

from lumen_mind.learn._learner import AT_ONCE, Learner
from lumen_mind.learn._owners import speaks_of_self
from lumen_mind.learn._person import as_sentence, joined, turned
from lumen_mind.learn._rereading import Rereader
from lumen_mind.learn._review import ENDING_WEIGHTS, Reviewer

__all__ = [
    "AT_ONCE", "ENDING_WEIGHTS", "Learner", "Rereader", "Reviewer", "as_sentence", "joined",
    "speaks_of_self", "turned",
]  # fmt: skip
