"""Loads the models that the settings choose, and keeps a second Echo out of the home."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.startup.loading import (
        SERVER_KEY_FILE,
        is_url,
        load_chat_model,
        load_consolidation_model,
        load_embedder,
        load_models,
        locate_chat_model,
        server_at,
        speaks_chinese,
        what_is_sent,
    )
    from lumen_mind.startup.lock import claim_home

__all__ = [
    "SERVER_KEY_FILE", "claim_home", "is_url", "load_chat_model", "load_consolidation_model",
    "load_embedder", "load_models", "locate_chat_model", "server_at", "speaks_chinese",
    "what_is_sent",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
