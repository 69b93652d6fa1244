"""The MCP servers in `mcp.json`. The SDK is asynchronous, so it gets a thread of its own."""

import asyncio
import json
import logging
import os
import threading
import time
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from lumen_common import Cancelled, never
from lumen_common.errors import SettingsError, explained
from lumen_common.text import printable
from lumen_mind.tools.extensions.loop import Tool
from lumen_mind.tools.extensions.scripts import ToolError

FILE_NAME = "mcp.json"
PATIENCE_S = 20.0
_RETRY_S = 300.0
_MOST_PAGES = 20

Config = Mapping[str, Any]


def read_servers(home: Path) -> dict[str, Config]:
    """The `mcpServers` layout that other assistants use, so an entry can be pasted in."""
    path = home / FILE_NAME
    if not path.exists():
        return {}
    try:
        with explained(path):
            servers = dict(json.loads(path.read_bytes())["mcpServers"])
    except (ValueError, KeyError, TypeError):
        raise SettingsError(f'{path} must be JSON with an "mcpServers" object. Mend it.') from None
    for name, config in servers.items():
        if not isinstance(config, dict) or not (config.get("command") or config.get("url")):
            raise SettingsError(f'The server {name} in {path} needs a "command" or a "url".')
    return servers


class Servers:
    def __init__(
        self, configs: Mapping[str, Config], on_tool: Callable[[Tool], object] = lambda tool: None
    ) -> None:
        self.problems: list[str] = []
        self._configs, self._on_tool = configs, on_tool
        self._tools: dict[str, list[Tool]] = {}
        self._links: dict[str, tuple[Future[Any], Future[None]]] = {}
        self._tried = time.monotonic()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="mcp", daemon=True)
        self._thread.start()
        logging.getLogger("mcp").addHandler(logging.NullHandler())  # failures are reported below
        for name in configs:
            self._connect(name)

    def tools(self, patience: float = 0) -> list[Tool]:
        """Those listed so far. A server that has never answered is tried again now and then."""
        if time.monotonic() - self._tried > _RETRY_S:
            self._tried = time.monotonic()
            for name in self._configs.keys() - self._tools.keys():
                self._connect(name, quietly=True)
        wait([ready for ready, _ in self._links.values()], max(patience, 0))
        return [tool for name in self._configs for tool in self._tools.get(name, [])]

    def call(self, tool: Tool, arguments: dict[str, Any], cancelled: Cancelled = never) -> str:
        """A server that hangs or dies is dropped, and started again for the next call."""
        if tool.server not in self._links or self._links[tool.server][1].done():
            self._connect(tool.server, quietly=True)
        ready, holder = self._links[tool.server]
        try:
            client = _await(ready, cancelled)
            called = client.call_tool(tool.name, arguments)
            result = _await(asyncio.run_coroutine_threadsafe(called, self._loop), cancelled)
        except Exception as error:  # whatever a server does, Echo goes on
            holder.cancel()
            raise ToolError(_cause(error)) from None
        text = " ".join(part.text for part in result.content if part.type == "text")
        text = printable((text or json.dumps(result.structured_content or ""))[:10_000])
        if result.is_error:
            raise ToolError(text)
        return text

    def close(self) -> None:
        async def finish() -> None:
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                if task.get_name() == "holder" and not task.cancelling():
                    task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        wait([asyncio.run_coroutine_threadsafe(finish(), self._loop)], 8)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(2)
        if not self._thread.is_alive():
            self._loop.close()

    def _connect(self, name: str, quietly: bool = False) -> None:
        ready: Future[Any] = Future()
        holding = self._hold(name, ready, quietly)
        self._links[name] = ready, asyncio.run_coroutine_threadsafe(holding, self._loop)

    async def _hold(self, name: str, ready: Future[Any], quietly: bool) -> None:
        """Keeps one connection open until it is cancelled."""
        if task := asyncio.current_task():
            task.set_name("holder")
        try:
            async with asyncio.timeout(PATIENCE_S) as limit, _client(self._configs[name]) as client:
                tools = [tool async for tool in _listed(name, client)]
                limit.reschedule(None)
                for tool in tools:
                    self._on_tool(tool)
                self._tools[name] = tools
                ready.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:  # whatever a server does, Echo goes on
            if not ready.done():
                if not quietly:
                    self.problems.append(f"The MCP server {name} can't be used: {_cause(error)}.")
                ready.set_exception(error)


@asynccontextmanager
async def _client(config: Config) -> AsyncIterator[Any]:
    import httpx2
    from mcp import Client, StdioServerParameters, stdio_client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    if "url" in config and "sse" in (config.get("type"), config.get("transport")):
        async with Client(sse_client(config["url"], config.get("headers"), PATIENCE_S)) as client:
            yield client
        return
    if "url" in config:
        async with (
            httpx2.AsyncClient(headers=config.get("headers"), timeout=PATIENCE_S) as http,
            Client(streamable_http_client(config["url"], http_client=http)) as client,
        ):
            yield client
        return
    given = {key: config[key] for key in ("command", "args", "env", "cwd") if key in config}
    with open(os.devnull, "w") as silence:
        async with Client(stdio_client(StdioServerParameters(**given), silence)) as client:
            yield client


async def _listed(server: str, client: Any) -> AsyncIterator[Tool]:
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            read_only = bool(tool.annotations and tool.annotations.read_only_hint)
            description = " ".join((tool.description or "").split())[:1000]
            yield Tool(printable(tool.name), description, tool.input_schema, read_only, server)
        if not (cursor := page.next_cursor):
            return


def _await(future: Future[Any], cancelled: Cancelled) -> Any:
    deadline = time.monotonic() + PATIENCE_S
    while not wait([future], 0.05).done:
        if cancelled() or time.monotonic() > deadline:
            future.cancel()
            raise TimeoutError
    return future.result()


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    # An HTTP or settings error can quote the address or a token, and this goes in the log.
    if type(error).__module__.startswith(("httpx", "pydantic")):
        return type(error).__name__
    return printable(str(error))[:200].rstrip(".") or type(error).__name__
