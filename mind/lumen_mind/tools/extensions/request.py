"""A turn as skills and MCP tools see it."""

from collections.abc import Callable
from dataclasses import dataclass

from lumen_common import Cancelled, Language, never, say
from lumen_memory.search import Vectors
from lumen_mind.dialogue import Answer, Call, Snippet
from lumen_models.chat import ChatModel


@dataclass(frozen=True)
class Request:
    text: str
    language: Language
    vector: Vectors  # the text's embedding
    model: Callable[[], ChatModel]
    kept: bool = True  # on the record, and not by the link
    compound: bool = False  # it asks for several things
    cancelled: Cancelled = never

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, f"skills.{key}", **values)


def said(call: Call) -> Answer:
    """The call's result is the whole reply."""
    return Answer("skill", call.result, calls=[call])


def noted(texts: list[str], calls: list[Call]) -> Answer:
    """The chat model replies from these texts."""
    return Answer("skill", snippets=[Snippet(text, kind="tool") for text in texts], calls=calls)
