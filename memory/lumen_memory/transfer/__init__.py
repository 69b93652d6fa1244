"""Import and export. Importing again adds nothing, and nothing forgotten returns."""

from lumen_memory.transfer import batches
from lumen_memory.transfer.batches import past_imports, undo_import
from lumen_memory.transfer.exporter import FORMATS
from lumen_memory.transfer.importer import import_file
from lumen_memory.transfer.items import Report

__all__ = ["FORMATS", "Report", "batches", "import_file", "past_imports", "undo_import"]
