"""Identity, instructions, profile and cards as Markdown files that people can edit."""

from lumen_memory.mirror.folder import refresh_mirror, rewrite_mirror, take_in_edits
from lumen_memory.mirror.markup import escaped, one_line
from lumen_memory.mirror.pages import IdentityPage, InstructionsPage, ProfilePage

__all__ = [
    "IdentityPage", "InstructionsPage", "ProfilePage", "escaped", "one_line", "refresh_mirror",
    "rewrite_mirror", "take_in_edits",
]  # fmt: skip
