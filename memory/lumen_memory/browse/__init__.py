"""Everything in the memory by its address: as a line, an overview or the full text."""

from lumen_memory.browse import lookup
from lumen_memory.browse.conflicts import report
from lumen_memory.browse.lookup import address_of
from lumen_memory.browse.nodes import Node, speaker_of

__all__ = ["Node", "address_of", "lookup", "report", "speaker_of"]
