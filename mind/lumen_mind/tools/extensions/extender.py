"""Finds the skill or MCP tool that a request is for, if there is one."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from lumen_common.errors import EchoError
from lumen_memory.search import Embedder
from lumen_memory.store import Store
from lumen_mind.dialogue import Answer, Turn
from lumen_mind.tools.extensions.loop import Tool, run_loop
from lumen_mind.tools.extensions.relevance import Relevance
from lumen_mind.tools.extensions.request import Request
from lumen_mind.tools.extensions.skills import Skills
from lumen_models.chat import ChatModel

if TYPE_CHECKING:
    from lumen_mind.tools.extensions.servers import Servers

_LONGEST_REQUEST = 1200  # anything longer is a paste, and a paste is data
_SERVERS_START_S = 8
_TOOL_FITS, _TOOL_IS_CLEAR, _TOOLS_SHOWN = 0.5, 0.7, 3


class Extender:
    def __init__(self, store: Store, embedder: Embedder, model: Callable[[], ChatModel]) -> None:
        self._embedder, self._model = embedder, model
        self._relevance = Relevance(embedder)
        self._skills = Skills(store, embedder, self._relevance)
        self._started = time.monotonic()
        self.servers = self._start_servers(store)

    def use(self, turn: Turn) -> Answer | None:
        own = [part for part in turn.reading.parts if part.act != "quote"]
        text = " ".join(part.text.strip() for part in own)
        if not text or len(text) > _LONGEST_REQUEST:
            return None
        # The owner's scripts and servers can do anything, such as send mail.
        kept = turn.entry is not None and not turn.by_link
        vector = self._embedder.embed([text])[0]
        request = Request(
            text, turn.language, vector, self._model, kept, len(own) > 1, turn.cancelled
        )
        return self._skills.use(request) or self._use_servers(request)

    def take_problems(self) -> list[str]:
        """What is wrong with a skill or a server, each only once."""
        taken = []
        for problems in (self._skills.problems, self.servers.problems if self.servers else []):
            while problems:
                taken.append(problems.pop(0))
        return taken

    def close(self) -> None:
        if self.servers:
            self.servers.close()
            self.servers = None

    def _start_servers(self, store: Store) -> "Servers | None":
        if not (store.home / "mcp.json").exists():
            return None
        from lumen_mind.tools.extensions.servers import Servers, read_servers

        try:
            configs = read_servers(store.home)
        except EchoError as error:
            self._skills.problems.append(str(error))
            return None
        return Servers(configs, lambda tool: self._relevance.learn(_described(tool)))

    def _use_servers(self, request: Request) -> Answer | None:
        if not (servers := self.servers) or not request.kept:
            return None
        listed = servers.tools(self._started + _SERVERS_START_S - time.monotonic())
        tools = {f"{tool.server}/{tool.name}": tool for tool in listed}
        descriptions = {name: _described(tool) for name, tool in tools.items()}
        ranked = self._relevance.ranked(request, descriptions)[:_TOOLS_SHOWN]
        if not ranked or ranked[0][0] < _TOOL_FITS:
            return None
        best, second = ranked[0][0], ranked[1][0] if ranked[1:] else 0
        return run_loop(
            request,
            [tools[name] for score, name in ranked if score >= _TOOL_FITS - 0.2],
            lambda tool, arguments, asking: servers.call(tool, arguments, asking.cancelled),
            sure=best >= _TOOL_IS_CLEAR and best - second >= 0.08,
        )


def _described(tool: Tool) -> str:
    return f"{tool.name.replace('_', ' ').replace('-', ' ')}: {tool.description}"
