"""A real MCP server for the tests: on stdio, or on HTTP at a given port."""

import os
import sys
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("greenhouse", log_level="ERROR")
reads = ToolAnnotations(read_only_hint=True)


@server.tool(annotations=reads)
def greenhouse_humidity() -> str:
    """Reads the humidity in the greenhouse."""
    return "71 percent"


@server.tool()
def set_vent(is_open: bool) -> str:
    """Opens or closes the roof vent."""
    Path(os.environ["VENT_FILE"]).write_text(str(is_open))
    return "vent moved"


@server.tool(annotations=reads)
async def hang() -> str:
    """Never answers."""
    await anyio.sleep_forever()


@server.tool(annotations=reads)
def crash() -> str:
    """Ends the process."""
    os._exit(1)


if sys.argv[1:]:
    server.run(sys.argv[2], host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
