from datetime import date, datetime

import pytest

from lumen_memory.calendars import change_event, import_calendar, occurrences

SERIES = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:swim
DTSTART:20270601T100000
DURATION:PT1H
RRULE:FREQ=WEEKLY;BYDAY=TU;COUNT=4
EXDATE:20270615T100000
SUMMARY:Swim
DESCRIPTION:Bring a towel
BEGIN:VALARM
ACTION:DISPLAY
TRIGGER:-PT15M
END:VALARM
END:VEVENT
END:VCALENDAR
"""


@pytest.mark.parametrize(
    ("start", "end", "hour"),
    [
        (datetime(2027, 6, 9, 18), datetime(2027, 6, 9, 19), 18),
        (date(2027, 6, 9), date(2027, 6, 10), 0),
    ],
)
def test_a_series_moves_with_its_gaps_and_alarms_and_no_import_moves_it_back(
    store, start, end, hour
):
    def june():
        return occurrences(store, date(2027, 6, 1), date(2027, 6, 30))

    import_calendar(store, "pool.ics", SERIES, None)
    change_event(store, june()[1], "Dive; deep", "Lido", start, end)
    assert import_calendar(store, "pool.ics", SERIES, None) == (0, [])
    assert [(e.start.day, e.start.hour) for e in june()] == [(2, hour), (9, hour), (23, hour)]
    assert {(e.title, e.place, len(e.alarms)) for e in june()} == {("Dive; deep", "Lido", 1)}
    assert june()[0].record.data["details"] == "Bring a towel"
