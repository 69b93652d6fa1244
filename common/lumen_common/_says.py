"""The catalogue of all that Echo's code says: `en/says/` and `zh/says/` hold the same keys."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]


@cache
def sayings(language: Language) -> dict[str, str]:
    """Each template by its key, which is its file's name, a dot, and its name in that file."""
    files = sorted((Path(__file__).parent / language / "says").glob("*.toml"))
    return {
        f"{file.stem}.{name}": template
        for file in files
        for name, template in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def say(language: Language, key: str, /, **values: object) -> str:
    """A saying, filled in. Where `count` is 1, a template named `<key>_one` comes first."""
    templates = sayings(language)
    singular = templates.get(f"{key}_one") if values.get("count") == 1 else None
    return (singular or templates[key]).format(**values)


def listed(language: Language, items: Sequence[str]) -> str:
    """The items as a sentence lists them: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    first = say(language, "words.comma").join(items[:-1])
    return say(language, "words.pair", first=first, last=items[-1])
