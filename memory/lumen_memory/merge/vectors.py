"""Carries embeddings, so that a Pi need not make those that a laptop has made."""

from lumen_memory.merge.journal import has_table, watch
from lumen_memory.merge.messages import Message, binary, field, to_text
from lumen_memory.search import ensure_tables, read_vectors, write_vectors
from lumen_memory.store import Store

VECTORS = "vectors"


def watch_vectors(store: Store) -> None:
    """A rebuild of the index drops the trigger, so every sync looks for it."""
    ensure_tables(store)
    if has_table(store, f"sync_{VECTORS}"):
        return
    with store.transaction():
        if has_table(store, f"sync_{VECTORS}"):
            return
        store.query(
            "insert or replace into sync_changes (kind, ref) "
            "select ?, kind || ':' || ref from passages where embedder > 0",
            [VECTORS],
        )
        ref = "(select kind || ':' || ref from passages where n = new.n)"
        watch(store, VECTORS, "insert on passage_vectors", f"'{VECTORS}'", ref)


def pack_vectors(store: Store, identity: str) -> Message | None:
    kind, _, ref = identity.partition(":")
    for embedder in store.local("index_embedders", []):
        if pairs := read_vectors(store, embedder, kind, ref):
            passages = [{"digest": digest, "vector": to_text(vector)} for digest, vector in pairs]
            return {"id": identity, "embedder": embedder, "passages": passages}
    return None


def adopt_vectors(store: Store, items: list[Message]) -> list[str]:
    """The ids of those that were of use. The vectors of a text that differs here are not."""
    offers: dict[str, dict[tuple[str, str], list[tuple[int, bytes]]]] = {}
    for item in items:
        kind, _, ref = field(item, "id", str).partition(":")
        passages = field(item, "passages", list)
        pairs = [(field(each, "digest", int), binary(each, "vector")) for each in passages]
        offers.setdefault(field(item, "embedder", str), {})[kind, ref] = pairs
    used = (key for name, offer in offers.items() for key in write_vectors(store, name, offer))
    return [":".join(key) for key in used]
