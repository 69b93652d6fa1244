"""The grammar of times, in English and Chinese. It reports each word that it could not read."""

from lumen_common.times._moments import Start, days_shifted, next_after, rule_parts, starts
from lumen_common.times._names import zone_of
from lumen_common.times._reading import read_time
from lumen_common.times._when import CODES, Clock, Range, When

__all__ = [
    "CODES", "Clock", "Range", "Start", "When", "days_shifted", "next_after", "read_time",
    "rule_parts", "starts", "zone_of",
]  # fmt: skip
