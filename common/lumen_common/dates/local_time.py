"""Dates and times in the machine's zone."""

from datetime import date, datetime, time

_STAND_IN_YEAR = 1972  # the first leap year that every system knows


def as_local(moment: date) -> datetime:
    """A date becomes its midnight, and a time without a zone is taken as local."""
    at = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    try:
        return at.astimezone()
    except OSError:  # Windows has no local time before 1970, or after 3000
        zone = at.replace(year=_STAND_IN_YEAR).astimezone().tzinfo
        return at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)
