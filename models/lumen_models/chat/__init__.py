"""Chat models: in this process through llama.cpp, or on a server."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_models.chat.benchmark import Speed, quickest, tune
    from lumen_models.chat.fallback_chat import FallbackChat
    from lumen_models.chat.interface import ChatModel, Draw, Message
    from lumen_models.chat.local_chat import LocalChat
    from lumen_models.chat.server import Server, ServerError
    from lumen_models.chat.server_chat import ServerChat
    from lumen_models.chat.server_models import is_in_cloud

__all__ = [
    "ChatModel", "Draw", "FallbackChat", "LocalChat", "Message", "Server", "ServerChat",
    "ServerError", "Speed", "is_in_cloud", "quickest", "tune",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
