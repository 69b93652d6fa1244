"""Echo's mind. Only the names in `__all__` are public; docs/programming.md describes them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lumen_mind._api import Echo, Fact, Hit

__all__ = ["Echo", "Fact", "Hit"]


def __getattr__(name: str) -> object:
    # Commands that need one small module should not wait for the whole mind to load.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lumen_mind import _api

    return getattr(_api, name)
