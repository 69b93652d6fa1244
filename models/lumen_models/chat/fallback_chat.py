"""A server's model, with the local one to answer while the server is away."""

from collections.abc import Generator, Sequence
from contextlib import closing

from lumen_common import Cancelled, never
from lumen_models._errors import ModelError
from lumen_models.catalogue import Tell
from lumen_models.chat.interface import ChatModel, Draw, Message
from lumen_models.chat.server_chat import ServerChat


class FallbackChat:
    """Prompts are sized by the local model, so that it can take any of them over."""

    def __init__(self, server: ServerChat, local: ChatModel, tell: Tell) -> None:
        self._server, self._local, self._tell = server, local, tell
        self._said_away = False
        self.context = local.context
        self.count, self.measure, self.render = local.count, local.measure, local.render
        self.save, self.restore, self.wipe = local.save, local.restore, local.wipe
        server.look_up()
        self._mention_trouble()

    @property
    def name(self) -> str:
        return self._local.name if self._server.trouble else self._server.name

    @property
    def tokens_read(self) -> int:
        return self._local.tokens_read

    def close(self) -> None:
        self._server.close()
        self._local.close()

    def read(self, messages: Sequence[Message], cancelled: Cancelled = never) -> bool:
        return self._local.read(messages, cancelled) if self._server.trouble else True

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
        said = ""
        pieces = self._server.reply(
            messages,
            max_tokens=max_tokens,
            opening=opening,
            grammar=grammar,
            draw=draw,
            cancelled=cancelled,
        )
        try:
            with closing(pieces):
                # A grammar can't be taken up half-way, so nothing is shown until it is whole.
                for piece in list(pieces) if grammar else pieces:
                    self._mention_return()
                    said += piece
                    yield piece
            return
        except ModelError:
            self._mention_trouble()
        room = min(max_tokens, self.context - self.measure(messages) - self.count(opening))
        left = room - self.count(said) if said else max_tokens
        if left > 0:
            yield from self._local.reply(
                messages,
                max_tokens=left,
                opening=opening + said,
                grammar=grammar,
                draw=draw,
                cancelled=cancelled,
            )

    def _mention_trouble(self) -> None:
        if (trouble := self._server.trouble) and not self._said_away:
            self._said_away = True
            self._tell(f"{trouble} {self._local.name} answers until it is back.")

    def _mention_return(self) -> None:
        if self._said_away:
            self._said_away = False
            self._tell("The server is back.")
