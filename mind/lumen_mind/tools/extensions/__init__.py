"""What the user adds to Echo: saved routines, skills and MCP servers."""
