"""What the user adds to Echo: saved routines, skills and MCP servers."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.tools.extensions.routines import SKILL, as_skill_file
    from lumen_mind.tools.extensions.servers import FILE_NAME, PATIENCE_S, Servers, read_servers
    from lumen_mind.tools.extensions.skill_files import find_skills, is_trusted, set_trust

__all__ = [
    "FILE_NAME", "PATIENCE_S", "SKILL", "Servers", "as_skill_file", "find_skills", "is_trusted",
    "read_servers", "set_trust",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
