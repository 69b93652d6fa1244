"""Whom the facts are about, which attribute each gives, and the user's corrections to them."""

from lumen_memory.profile.attributes import (
    DEPENDENT,
    HAPPENINGS,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    State,
    attribute_named,
    attribute_of,
    key_of,
    key_words,
    kindred,
    relation_of,
    state_of,
    topic_of,
)
from lumen_memory.profile.doubts import confirm_fact, drop_fact, mark_unsure, unsure_facts
from lumen_memory.profile.editing import end_fact, facts_of, merge_people, write_fact
from lumen_memory.profile.people import ALIAS, ME, Being, People, bare, is_name_of, links, new_being

__all__ = [
    "ALIAS", "DEPENDENT", "HAPPENINGS", "ME", "MOSTLY_ONE_VALUE", "ONE_VALUE", "ONE_VALUE_A_KEY",
    "Being", "People", "State", "attribute_named", "attribute_of", "bare", "confirm_fact",
    "drop_fact", "end_fact", "facts_of", "is_name_of", "key_of", "key_words", "kindred", "links",
    "mark_unsure", "merge_people", "new_being", "relation_of", "state_of", "topic_of",
    "unsure_facts", "write_fact",
]  # fmt: skip
