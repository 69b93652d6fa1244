"""The grammar of times, in English and Chinese. It reports each word that it could not read."""

from lumen_common.times._moments import Start, days_shifted, next_after, rule_parts, starts
from lumen_common.times._names import zone_of
from lumen_common.times._reading import read_time
from lumen_common.times._when import Clock, When
from lumen_common.times._wording import (
    day_name,
    days_name,
    full_date,
    length_name,
    moment_name,
    rule_name,
    time_name,
)

__all__ = [
    "Clock", "Start", "When", "day_name", "days_name", "days_shifted", "full_date", "length_name",
    "moment_name", "next_after", "read_time", "rule_name", "rule_parts", "starts", "time_name",
    "zone_of",
]  # fmt: skip
