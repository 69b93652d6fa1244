"""What the mind needs of a chat model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from lumen_common import Cancelled, never


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Draw:
    """Asks for a sampled reply, in place of the likeliest one. The same seed gives the same."""

    seed: int
    avoid: Sequence[str] = ()  # words that it should not start with; a server can't be told


class ChatModel(Protocol):
    """Messages are one system message, then the user's and Echo's in turn."""

    context: int  # the most tokens that a prompt and its reply can take together

    @property
    def name(self) -> str: ...

    @property
    def tokens_read(self) -> int:
        """Prompt tokens read so far on this machine, without those found in the cache."""

    def count(self, text: str) -> int:
        """The tokens in a text."""

    def measure(self, messages: Sequence[Message]) -> int:
        """The tokens in a prompt, with the template's own."""

    def render(self, messages: Sequence[Message]) -> str:
        """The prompt as the model sees it."""

    def read(self, messages: Sequence[Message], cancelled: Cancelled = never) -> bool:
        """Reads ahead; the last message may yet grow. False if it was cancelled."""

    def reply(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int,
        opening: str = "",
        grammar: str = "",
        draw: Draw | None = None,
        cancelled: Cancelled = never,
    ) -> Generator[str, None, None]:
        """Streams what follows `opening` in the reply, held to a GBNF `grammar` if given."""

    def save(self, path: Path, messages: Sequence[Message]) -> None:
        """Writes what has been read of these messages, and nothing that was read after them.

        A file that holds this already is left alone, and so is a disk that can't be written.
        """

    def restore(self, path: Path) -> bool:
        """False, with an empty cache, if the file is missing, damaged or another model's."""

    def wipe(self) -> None:
        """Overwrites all that the model has cached."""

    def close(self) -> None: ...
