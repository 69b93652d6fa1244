"""The few closed sets of values that a slot can hold, such as a kind of reminder, by their names.

The reader has already said what the words are for. `en/slots.toml` and `zh/slots.toml` only spell
each value, as `names.toml` does for holidays.
"""

import tomllib
from functools import cache
from pathlib import Path


def named(group: str, words: str, *, whole: bool = False) -> str:
    """The value that lower-case words name, or nothing. Unless `whole`, they may say more too."""
    words = " ".join(words.split())
    for name, value in _names(group):
        inside = f" {name} " in f" {words} " if name.isascii() else name in words
        if name == words or (inside and not whole):
            return value
    return ""


@cache
def _names(group: str) -> list[tuple[str, str]]:
    """The longest first."""
    found = []
    for path in sorted(Path(__file__).parent.glob("*/slots.toml")):
        for value, names in tomllib.loads(path.read_text("utf-8"))[group].items():
            found += [(name.strip(), value) for name in names.split(",")]
    return sorted(found, key=lambda pair: -len(pair[0]))
