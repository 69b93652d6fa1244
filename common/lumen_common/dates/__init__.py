"""Finds the days and periods that a text mentions, in English and Chinese."""

from lumen_common.dates import chinese, english
from lumen_common.dates.finding import (
    Period,
    find_periods,
    format_date,
    made_absolute,
    with_dates,
    without_periods,
)
from lumen_common.dates.local_time import as_local
from lumen_common.dates.reckoning import Tense

__all__ = [
    "Period", "Tense", "as_local", "chinese", "english", "find_periods", "format_date",
    "made_absolute", "with_dates", "without_periods",
]  # fmt: skip
