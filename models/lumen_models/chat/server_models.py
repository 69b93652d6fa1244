"""Chooses among the models that a server lists."""

from typing import Any

from lumen_models.chat.server import ServerError


def is_in_cloud(model: str) -> bool:
    """Ollama lists such a model among its own, and passes each request on to ollama.com."""
    _, colon, tag = model.lower().rpartition(":")
    return bool(colon) and (tag == "cloud" or tag.endswith("-cloud"))


def listed_models(answer: Any) -> list[str]:
    """Oldest first. Ollama puts the newest first, which changes with each model that it pulls."""
    entries = answer.get("data") if isinstance(answer, dict) else None
    dated: list[tuple[float, str]] = []
    for entry in entries if isinstance(entries, list) else []:
        match entry:
            case {"id": str(name)} if name and name.isprintable():
                created = entry.get("created")
                dated.append((created if isinstance(created, int | float) else 0, name[:300]))
    return [name for _, name in sorted(dated, key=lambda pair: pair[0])]


def default_model(names: list[str]) -> str:
    """Never one in a cloud: the user has agreed only to this server."""
    if not names:
        return "default"
    own = [name for name in names if not is_in_cloud(name)]
    if not own:
        raise ServerError("has only cloud models. To use one, end the address with # and its name")
    return min(own, key=lambda name: "embed" in name.lower())
