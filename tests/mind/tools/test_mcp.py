import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from lumen_memory.store import append, current_facts
from lumen_mind.tools.extensions import Servers
from lumen_mind.tools.extensions import servers as module
from lumen_mind.tools.extensions.loop import MAX_STEPS, Tool, run_loop
from lumen_mind.tools.extensions.request import Request
from lumen_mind.tools.extensions.scripts import ToolError

SERVER = str(Path(__file__).with_name("greenhouse_server.py"))
STDIO = {"command": sys.executable, "args": [SERVER]}


def test_echo_reads_at_once_and_asks_before_a_change(desk, chat_model, tmp_path):
    vent = tmp_path / "vent"
    config = {"glass": STDIO | {"env": {"VENT_FILE": str(vent)}}, "gone": {"command": str(vent)}}
    (desk.home / "mcp.json").write_text(json.dumps({"mcpServers": config}))
    desk.start()
    desk.model = chat_model
    desk.toolbox._extender.servers.tools(60)
    assert ["gone" in notice for notice in desk.announced()] == [True]
    before = chat_model.tokens_read
    assert desk.say("Who composed the Four Seasons?") is None
    assert "71 percent" in desk.say("What's the humidity in the greenhouse?")
    assert chat_model.tokens_read == before
    assert "Shall I run set_vent" in desk.say("Open the roof vent.")
    desk.say("<no>no")
    assert not vent.exists()
    asked = desk.say("Open the roof vent.")
    assert "vent moved" in desk.say("<yes>yes")
    assert vent.read_text().lower() in asked


def test_a_server_that_hangs_or_dies_is_outlived(monkeypatch):
    with closing(Servers({"glass": STDIO})) as servers:
        tools = {tool.name: tool for tool in servers.tools(60)}
        with monkeypatch.context() as patch, pytest.raises(ToolError, match="in time"):
            patch.setattr(module, "PATIENCE_S", 0.3)
            servers.call(tools["hang"], {})
        with pytest.raises(ToolError):
            servers.call(tools["crash"], {})
        assert servers.call(tools["greenhouse_humidity"], {}) == "71 percent"


@pytest.mark.parametrize(("kind", "path"), [("streamable-http", "mcp"), ("sse", "sse")])
def test_a_server_over_http(kind, path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, SERVER, str(port), kind]) as process:
        try:
            while True:
                with socket.socket() as client:
                    if not client.connect_ex(("127.0.0.1", port)):
                        break
                assert process.poll() is None
                time.sleep(0.1)
            with closing(
                Servers({"glass": {"type": kind, "url": f"http://127.0.0.1:{port}/{path}"}})
            ) as servers:
                assert servers.call(servers.tools(60)[0], {}) == "71 percent"
        finally:
            process.kill()


def test_a_bad_list_of_servers_is_named(desk):
    (desk.home / "mcp.json").write_text("{")
    desk.start()
    assert "mcp.json must be JSON" in desk.announced()[0]


def test_the_loop_is_bounded_and_repeats_no_failed_call(chat_model):
    tools = [Tool(f"probe_{n}", "Reads a probe.", {}, read_only=True) for n in range(5)]
    called = []

    def invoke(tool, arguments, request):
        called.append(tool.name)
        raise ToolError("it is unplugged")

    request = Request("read a probe", "en", None, lambda: chat_model)
    outcome = run_loop(request, tools, invoke, sure=True)
    assert outcome.say == "I couldn't use probe_0: it is unplugged."
    assert len(called) == len(set(called)) == len(outcome.calls) <= MAX_STEPS


@pytest.mark.parametrize("flags", [[], ["--allow-write"]])
def test_the_laptop_serves_the_memory(store, home, flags):
    append(store, "talk", None, "user", "The loft ladder is behind the wardrobe.")
    program = str(Path(sys.executable).with_name("lumen-host"))
    host = StdioServerParameters(
        command=program, args=["mcp", *flags], env={"LUMEN_HOME": str(home)}
    )

    async def use():
        async with Client(host) as client:
            found = await client.call_tool("search_memory", {"query": "ladder"})
            kept = await client.call_tool("remember", {"text": "Prefers aisle seats."})
            return found.content[0].text, not kept.is_error

    found, kept = asyncio.run(use())
    assert "behind the wardrobe" in found
    assert kept == bool(flags)
    assert [fact.value for fact in current_facts(store)] == ["Prefers aisle seats."] * kept
