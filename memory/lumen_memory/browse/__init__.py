"""Everything in the memory by its address: as a line, an overview or the full text."""

from lumen_memory.browse import lookup
from lumen_memory.browse.conflicts import account_of, report
from lumen_memory.browse.lookup import address_of
from lumen_memory.browse.nodes import Node, speaker_of
from lumen_memory.browse.timeline import conversations_by_month, conversations_until

__all__ = [
    "Node", "account_of", "address_of", "conversations_by_month", "conversations_until", "lookup",
    "report", "speaker_of",
]  # fmt: skip
