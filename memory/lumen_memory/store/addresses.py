"""Where things are in the memory, as paths that people can type."""

import re

_RANDOM_ID = re.compile(r"((?:doc|\w+:)?[0-9a-f]{10})[0-9a-f]{14}")
_FOLDERS = {
    "turn": "turns",
    "fact": "facts",
    "document": "documents",
    "record": "records",
    "conflict": "conflicts",
    "conversation": "conversations",
    "week": "weeks",
    "month": "months",
}


def address_of(kind: str, ref: str) -> str:
    """The address of a search hit, or of a conversation or a record."""
    if kind == "card":
        kind, _, ref = ref.partition(":")
    # A random id is known by its start. A date or a name is kept whole.
    match = _RANDOM_ID.match(ref)
    return f"{_FOLDERS[kind]}/{match[1] if match else ref}"
