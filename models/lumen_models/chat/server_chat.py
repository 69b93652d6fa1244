"""A chat model on an OpenAI-compatible server. Only `reply` sends it anything of the user's."""

import json
import re
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from lumen_common import Cancelled, never
from lumen_models._errors import ModelError
from lumen_models.catalogue import Sampling
from lumen_models.chat.interface import Draw, Message
from lumen_models.chat.server import CONNECT_S, Server, ServerError
from lumen_models.chat.server_models import default_model, listed_models

FIRST_RETRY_S, _LAST_RETRY_S = 5.0, 120.0
# Ways to switch thinking off. A server that rejects one gets the next.
_NO_THINKING: tuple[dict[str, Any], ...] = (
    {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"},
    {"chat_template_kwargs": {"enable_thinking": False}},
    {},
)
_REJECTED = (400, 422)
_ONLY_THINKS = "has a model that only thinks. Choose one whose thinking can be switched off"
_GREETING = [Message("user", "Hello.")]
_TRIAL, _TRIAL_TOKENS = [Message("user", "Say OK.")], 512  # room for a thought to end in
_UNLIKELY = "7q"
_LITERAL = r'"(?:[^"\\]|\\.)*"'
_CHOICE = re.compile(rf"\s*root\s*::=\s*{_LITERAL}(\s*\|\s*{_LITERAL})*\s*")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_CHARACTERS_A_TOKEN = 32


class ServerChat:
    """`reply` raises `ModelError` when the server fails, and then at once until it is back."""

    def __init__(self, server: Server, context: int = 2048, patience_s: float = 20) -> None:
        self.context, self.tokens_read = context, 0
        self.trouble = ""  # why the server is away
        self._server, self._patience_s = server, patience_s
        self.model = server.model
        self.on_offer: list[str] = []
        self._tried = False
        self._dialect = 0
        self._holds_grammar: dict[bool, bool] = {}  # by whether there is an opening
        self._retry_s = FIRST_RETRY_S
        self._closed = threading.Event()

    @property
    def name(self) -> str:
        return f"{self.model or 'the model'} at {self._server.url}"

    def close(self) -> None:
        self._closed.set()

    def count(self, text: str) -> int:
        """An estimate, on the high side for English."""
        return (len(text.encode(errors="replace")) + 2) // 3

    def measure(self, messages: Sequence[Message]) -> int:
        return sum(self.count(message.text) + 5 for message in messages)

    def render(self, messages: Sequence[Message]) -> str:
        return "\n".join(f"{message.role}: {message.text}" for message in messages)

    def read(self, messages: Sequence[Message], cancelled: Cancelled = never) -> bool:
        return True

    def save(self, path: Path, messages: Sequence[Message]) -> None:
        """The cache is the server's own."""

    def restore(self, path: Path) -> bool:
        return False

    def wipe(self) -> None:
        """The server's cache is out of reach."""

    def look_up(self) -> None:
        """A quick look at whether the server is there."""
        try:
            self._find_model(never)
        except ServerError as error:
            self._give_up(error)

    def try_out(self) -> None:
        """Has the server write a short reply. Raises `ServerError` if it can't."""
        self._find_model(self._closed.is_set)
        self._try_model(self._closed.is_set)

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
        if self.trouble:
            raise ModelError(self.trouble)
        try:
            if not self.model:
                self._find_model(cancelled)
            if not self._tried:
                self._try_model(cancelled)
            if cancelled():
                return
            if not grammar or self._can_hold_grammar(bool(opening), cancelled):
                pieces = self._complete(messages, max_tokens, opening, grammar, cancelled, draw)
            else:
                pieces = self._choose(messages, opening, grammar, cancelled)
            yield from pieces
            self._retry_s = FIRST_RETRY_S
        except ServerError as error:
            self._give_up(error)
            raise ModelError(self.trouble) from None

    def _give_up(self, error: ServerError) -> None:
        self.trouble = f"The server at {self._server.url} {error}."
        threading.Thread(target=self._await_return, name="model server watch", daemon=True).start()

    def _await_return(self) -> None:
        while not self._closed.wait(self._retry_s):
            self._retry_s = min(2 * self._retry_s, _LAST_RETRY_S)
            with suppress(ServerError):
                self._dialect, self._holds_grammar = 0, {}  # it may be another program by now
                self.try_out()
                self.trouble = ""
                return

    def _find_model(self, cancelled: Cancelled) -> None:
        try:
            listed = list(self._server.request("/models", None, CONNECT_S, cancelled))
        except ServerError as error:
            if error.status not in (404, 405, 501):  # not every server lists its models
                raise
            listed = []
        if not cancelled():
            self.on_offer = listed_models(listed[0] if listed else None)
            self.model = self._server.model or default_model(self.on_offer)

    def _try_model(self, cancelled: Cancelled) -> None:
        """Where a template opens the thought, only its end tells it from a reply: too late."""
        said = "".join(self._complete(_TRIAL, _TRIAL_TOKENS, "", "", cancelled))
        thought, end, _ = said.partition("</think>")
        if end and thought.strip():
            raise ServerError(_ONLY_THINKS)
        self._tried = not cancelled()

    def _can_hold_grammar(self, with_opening: bool, cancelled: Cancelled) -> bool:
        """Servers that take no grammar ignore it without a word, so it has to be tried."""
        if with_opening not in self._holds_grammar:
            opening, grammar, text = "Well, " * with_opening, f'root ::= "{_UNLIKELY}"', ""
            try:
                text = "".join(self._complete(_GREETING, 6, opening, grammar, cancelled))
            except ServerError as error:
                if error.status not in (*_REJECTED, 500):
                    raise
            if cancelled():
                return True
            self._holds_grammar[with_opening] = text == _UNLIKELY
        return self._holds_grammar[with_opening]

    def _choose(
        self, messages: Sequence[Message], opening: str, grammar: str, cancelled: Cancelled
    ) -> Iterator[str]:
        """A grammar that only lists answers can be put in words."""
        choices: list[str] = []
        if _CHOICE.fullmatch(grammar):
            with suppress(ValueError):
                choices = [json.loads(literal) for literal in re.findall(_LITERAL, grammar)]
        if not choices:
            raise ModelError(f"The server at {self._server.url} takes no grammar.")
        *earlier, last = messages
        order = f"Answer with exactly one of: {' | '.join(choices)}"
        asking = [*earlier, Message(last.role, f"{last.text}\n{order}")]
        room = 8 + max(map(self.count, choices))
        said = "".join(self._complete(asking, room, opening, "", cancelled))
        for choice in sorted(choices, key=len, reverse=True):
            if re.match(rf"(?i)\W*{re.escape(choice.strip())}(?![a-z0-9])", said):
                yield choice
                return
        if not cancelled():
            raise ModelError(f"The server at {self._server.url} gave none of the answers on offer.")

    def _complete(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        opening: str,
        grammar: str,
        cancelled: Cancelled,
        draw: Draw | None = None,
    ) -> Iterator[str]:
        turns = [{"role": message.role, "content": message.text} for message in messages]
        body: dict[str, Any] = {"model": self.model, "messages": turns, "stream": True}
        body |= {"max_tokens": max_tokens, "temperature": 0}
        if draw:
            usual = Sampling()
            body |= {"temperature": usual.temperature, "top_p": usual.top_p, "seed": draw.seed}
        if opening:
            turns.append({"role": "assistant", "content": opening})
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        if grammar:  # llama-server's name for it, and vLLM's
            body |= {"grammar": grammar, "structured_outputs": {"grammar": grammar}}
        for dialect in range(self._dialect, len(_NO_THINKING)):
            try:
                with closing(self._stream(body | _NO_THINKING[dialect], cancelled)) as pieces:
                    exact = grammar and not opening
                    for piece in pieces if exact else _without_preamble(pieces, opening, cancelled):
                        self._dialect = dialect
                        yield piece
                return
            except ServerError as error:
                if error.status not in _REJECTED or dialect == len(_NO_THINKING) - 1:
                    raise

    def _stream(self, body: dict[str, Any], cancelled: Cancelled) -> Generator[str, None, None]:
        room = limit = body["max_tokens"] * _MOST_CHARACTERS_A_TOKEN
        answered = whole = thought = False
        request = self._server.request("/chat/completions", body, self._patience_s, cancelled)
        heard_at = time.monotonic()
        with closing(request) as values:
            for value in values:
                if time.monotonic() - heard_at > self._patience_s:
                    raise ServerError(f"said nothing for {self._patience_s:g} s")
                match value:
                    case None:
                        whole = True
                    case {"error": _}:
                        raise ServerError(f"failed ({self._server.complaint(value)})")
                    case {"choices": [dict(choice), *_]}:
                        answered, whole = True, bool(choice.get("finish_reason"))
                        part = choice.get("delta") or choice.get("message") or {}
                        if not (
                            isinstance(part, dict) and isinstance(part.get("content") or "", str)
                        ):
                            raise ServerError("sent something that is no text")
                        thought |= bool(part.get("reasoning") or part.get("reasoning_content"))
                        if text := _NOT_TEXT.sub("", part.get("content") or "")[:room]:
                            yield text
                            heard_at = time.monotonic()
                        if (room := room - len(text)) <= 0:
                            return
        if cancelled():
            return
        if not (answered and whole):
            raise ServerError("broke off" if answered else "sent no reply")
        if thought and room == limit:
            raise ServerError(_ONLY_THINKS)


def _without_preamble(pieces: Iterable[str], opening: str, cancelled: Cancelled) -> Iterator[str]:
    """Drops the thoughts, and the opening, that some servers put before the new text."""
    pieces, held = iter(pieces), ""
    echo = opening.lstrip()
    for piece in pieces:
        held += piece
        if "<think>".startswith(held.lstrip()[:7]):
            if "</think>" not in held:
                continue
            held = held.partition("</think>")[2]
        start = held.lstrip()
        if start and not (echo.startswith(start) and len(start) < len(echo)):
            break
    else:
        if cancelled():
            return
        if held.lstrip().startswith("<think>"):
            raise ServerError(_ONLY_THINKS)
    words = echo.rstrip()  # a template may have trimmed the rest
    if held.lstrip().startswith(words):
        held = held.lstrip().removeprefix(words).removeprefix(echo[len(words) :])
    if held:
        yield held
    yield from pieces
