"""Identity, instructions, profile and cards as Markdown files that people can edit."""

from lumen_memory._mirror.folder import refresh_mirror, rewrite_mirror, take_in_edits

__all__ = ["refresh_mirror", "rewrite_mirror", "take_in_edits"]
