"""How long work learns that it should give way."""

from collections.abc import Callable

Cancelled = Callable[[], bool]


def never() -> bool:
    return False
