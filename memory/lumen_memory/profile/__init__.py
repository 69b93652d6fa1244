"""Whom the facts are about, and which attribute each one gives."""

from lumen_memory.profile.attributes import (
    DEPENDENT,
    HAPPENINGS,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    State,
    attribute_of,
    key_of,
    kindred,
    relation_of,
    state_of,
    topic_of,
)
from lumen_memory.profile.doubts import confirm_fact, drop_fact, mark_unsure, unsure_facts
from lumen_memory.profile.people import ME, Being, People, bare, is_name_of, links, new_being

__all__ = [
    "DEPENDENT", "HAPPENINGS", "ME", "MOSTLY_ONE_VALUE", "ONE_VALUE", "ONE_VALUE_A_KEY", "Being",
    "People", "State", "attribute_of", "bare", "confirm_fact", "drop_fact", "is_name_of", "key_of",
    "kindred", "links", "mark_unsure", "new_being", "relation_of", "state_of", "topic_of",
    "unsure_facts",
]  # fmt: skip
