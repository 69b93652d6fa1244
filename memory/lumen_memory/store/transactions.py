"""A transaction for hundreds of rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from lumen_memory.store.connection import Store

_CACHE_KB = 48_000


@contextmanager
def in_bulk(store: Store) -> Iterator[None]:
    """SQLite journals each statement that fires a trigger, and spills that to a file: 60 KB a row.

    The settings don't stay, since a vacuum would then hold the whole memory in RAM.
    """
    if store.connection.in_transaction:
        yield
        return
    wanted = {"temp_store": 2, "cache_size": -_CACHE_KB}
    usual = {name: store.value(f"pragma {name}") for name in wanted}
    try:
        _set(store, wanted)
        with store.transaction():
            yield
    finally:
        _set(store, usual)


def _set(store: Store, pragmas: dict[str, int]) -> None:
    for name, value in pragmas.items():
        store.query(f"pragma {name} = {value:d}")
