"""The settings that choose models, and the loading of those models."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lumen_common.errors import explained
from lumen_common.settings import ChatSettings, ServerSettings, Tuning
from lumen_memory.search import Embedder
from lumen_mind.understand import PairReader, Reader, load_readers
from lumen_models.catalogue import Listing, Tell, chat_models, defaults, locate, tell_stderr
from lumen_models.chat import ChatModel

if TYPE_CHECKING:
    from lumen_models.chat import Server, ServerChat

SERVER_KEY_FILE = "model-server-key"
SERVER_USES = {
    "replies": "What you say to Echo, even off the record, and all that it recalls for a reply",
    "consolidation": "What you have said to Echo on the record, and the facts taken from it,",
    "both": "What you say to Echo, even off the record, and all that it recalls or has learned",
}


def is_url(choice: str) -> bool:
    return "://" in choice


def locate_chat_model(
    home: Path, choice: str = "", tell: Tell = tell_stderr
) -> tuple[Path, Listing | None]:
    """For a server's URL, the local model that answers while the server is away."""
    Tuning.load(home)  # reported now, before a working model is closed
    choices = [choice, ChatSettings.load(home).model]
    local = next((name for name in choices if name and not is_url(name)), "")
    if server := _reply_server(home, choice):
        server_at(home, server)  # a bad address is reported before anything is fetched
        local = local or _any_fetched()
    return locate(local, "chat", tell)


def load_chat_model(home: Path, choice: str = "", tell: Tell = tell_stderr) -> ChatModel:
    from lumen_models.chat import LocalChat

    settings, path = ChatSettings.load(home), locate_chat_model(home, choice, tell)[0]
    tuning = Tuning.load(home)
    if tuning.model not in ("", path.stem):
        tuning = Tuning()
    if threads := settings.threads:
        tuning = replace(tuning, read_threads=threads, decode_threads=threads)
    local = LocalChat(path, settings.context, tuning)
    if not (address := _reply_server(home, choice)):
        return local
    from lumen_models.chat import FallbackChat

    return FallbackChat(_open_server(home, address, "replies", tell), local, tell)


def load_models(
    home: Path, choice: str, tell: Tell
) -> tuple[ChatModel, Embedder, tuple[Reader, PairReader]]:
    """All at once, since each takes a core for a while."""
    locate_chat_model(home, choice, tell)  # downloads go one at a time
    path = locate(ChatSettings.load(home).embedding, "embedding", tell)[0]
    with ThreadPoolExecutor(2) as pool:
        embedder, readers = pool.submit(_embedder_at, path), pool.submit(load_readers, tell)
        model = load_chat_model(home, choice, tell)
    if embedder.exception() or readers.exception():
        model.close()
    return model, embedder.result(), readers.result()


def load_consolidation_model(
    home: Path, tell: Tell = tell_stderr, choice: str = ""
) -> ChatModel | None:
    """None unless one is chosen or set up. No small model stands in for a server that is away."""
    if is_url(choice):
        return _open_server(home, choice, "consolidation", tell)
    if choice:
        return load_chat_model(home, choice, tell)
    settings = ServerSettings.load(home)
    if not settings.url or settings.use == "replies":
        return None
    return _open_server(home, settings.url, "consolidation", tell)


def what_is_sent(server: "Server", use: str) -> str:
    from lumen_models.chat import is_in_cloud

    onward = ", and from there to Ollama's cloud" * is_in_cloud(server.model)
    return (
        f"{SERVER_USES[use]} is sent to {server.url}{', unencrypted' * server.is_exposed}{onward}. "
        "The memory stays here; forgetting can't reach what that server keeps."
    )


def _reply_server(home: Path, choice: str) -> str:
    """The address of the server that writes the replies, if one does."""
    if choice:
        return choice if is_url(choice) else ""
    settings, model = ServerSettings.load(home), ChatSettings.load(home).model
    if settings.url and settings.use != "consolidation":
        return settings.url
    return model if is_url(model) else ""


def server_at(home: Path, address: str) -> "Server":
    """The stored key goes only to the server that it was given for."""
    from lumen_models.chat import Server

    server, known, path = Server.at(address), ServerSettings.load(home).url, home / SERVER_KEY_FILE
    key = os.environ.get("LUMEN_SERVER_KEY", "")
    if not key and server.is_at(known) and path.exists():
        with explained(path):
            key = path.read_text("utf-8", errors="replace")
    return replace(server, key=key.strip())


def _open_server(home: Path, address: str, use: str, tell: Tell) -> "ServerChat":
    from lumen_models.chat import ServerChat

    server = server_at(home, address)
    tell(what_is_sent(server, use))
    return ServerChat(
        server, ChatSettings.load(home).context, ServerSettings.load(home).timeout_seconds
    )


def _any_fetched() -> str:
    """A stand-in for a server is not worth a download, if there is a model here already."""
    candidates = [*defaults("chat"), *chat_models()]
    return next((item.name for item in candidates if item.path.exists()), "")


def speaks_chinese(model: ChatModel) -> bool:
    """A model from outside the catalogue gets the benefit of the doubt."""
    return all("zh" in item.languages for item in chat_models() if item.name == model.name)


def load_embedder(home: Path, tell: Tell = tell_stderr) -> Embedder:
    return _embedder_at(locate(ChatSettings.load(home).embedding, "embedding", tell)[0])


@cache
def _embedder_at(path: Path) -> Embedder:
    """One for the whole process: it is safe to share between threads."""
    from lumen_models.embedding import LlamaEmbedder

    return LlamaEmbedder(path)
