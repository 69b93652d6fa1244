import threading
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from lumen_memory.calendars import event_listing, export_calendar, import_calendar, occurrences
from lumen_memory.store import Store

STANDUP = """BEGIN:VEVENT
UID:standup
DTSTART;TZID=America/New_York:20200106T090000
DTEND;TZID=America/New_York:20200106T091500
RRULE:FREQ=WEEKLY;BYDAY=MO,TH
EXDATE;TZID=America/New_York:20270621T090000
EXDATE;TZID=America/New_York:20270628T090000
SUMMARY:Stand
 -up
LOCATION:Pier 4\\nBoston
X-VENDOR-PLACE;X-NAME="Kaj 4\\nMalmö":geo:1,2
END:VEVENT
BEGIN:VEVENT
UID:standup
RECURRENCE-ID;TZID=America/New_York:20270624T090000
DTSTART;TZID=America/New_York:20270624T110000
DTEND;TZID=America/New_York:20270624T111500
SUMMARY:Late stand-up
END:VEVENT
"""
FAIR = """BEGIN:VTIMEZONE
TZID:Island Time
BEGIN:STANDARD
DTSTART:19700101T000000
TZOFFSETFROM:+0300
TZOFFSETTO:+0300
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:fair
DTSTART;TZID=Island Time:20270619T120000
DTEND;TZID=Island Time:20270620T180000
SUMMARY:Seed fair
BEGIN:VALARM
ACTION:DISPLAY
TRIGGER:-PT15M
END:VALARM
END:VEVENT
"""
BROKEN = "BEGIN:VEVENT\nUID:bad\nDTSTART:soon\nSUMMARY:Muddle\nEND:VEVENT\n"


def calendar(*parts):
    return f"\ufeffBEGIN:VCALENDAR\n{''.join(parts)}END:VCALENDAR\n".replace("\n", "\r\n")


def events(store, first, last):
    found = occurrences(store, date.fromisoformat(first), date.fromisoformat(last))
    return [f"{event.title} {event.start:%d %H:%M}" for event in found]


def test_recurrence_exceptions_and_zones(store):
    added, problems = import_calendar(store, "work.ics", calendar(STANDUP, BROKEN, FAIR), None)
    assert added == 2
    assert len(problems) == 1 and "Muddle" in problems[0]
    assert events(store, "2027-06-17", "2027-06-28") == [
        "Stand-up 17 14:00",
        "Seed fair 19 10:00",
        "Late stand-up 24 16:00",
    ]
    assert events(store, "2027-06-20", "2027-06-20") == ["Seed fair 19 10:00"]
    # New York has changed its clocks by then, and London has not.
    assert events(store, "2027-03-18", "2027-03-18") == ["Stand-up 18 13:00"]
    assert import_calendar(store, "copy.ics", calendar(STANDUP, FAIR), None) == (0, [])


def test_an_empty_calendar_a_bare_event_and_a_dry_run(store):
    assert import_calendar(store, "empty.ics", calendar(), None) == (0, [])
    assert import_calendar(store, "bare.ics", STANDUP, None, dry_run=True) == (1, [])
    assert events(store, "2027-06-17", "2027-06-17") == []


def test_trailing_spaces_and_the_listing_for_search(store):
    text = calendar(STANDUP).replace("\r\n", " \r\n").replace("Stand \r", "Stand\r")
    assert import_calendar(store, "spaced.ics", text, None) == (1, [])
    assert event_listing(text).splitlines()[0] == "Stand-up; repeats from 2020-01-06; Pier 4 Boston"


def test_asking_and_following_up(desk):
    import_calendar(desk.store, "work.ics", calendar(STANDUP), None)
    assert desk.say("<schedule.read>anything in my {kind|diary} {time|tomorrow}?") == (
        "You have: Stand-up (Pier 4 Boston), tomorrow at 2:00 pm until 2:15 pm."
    )
    assert "nothing" in desk.say("<schedule.read>what about {time|Sunday}")
    assert "明天下午2:00" in desk.say("<schedule.read>{time|明天}有什么{kind|安排}")


def test_changes_by_voice_survive_an_export(desk, tmp_path):
    import_calendar(desk.store, "work.ics", calendar(STANDUP), None)
    desk.say("<event>{title|choir} {time|every Tuesday from 7 to 9 pm}")
    desk.say("<event>{title|tea with Noor} {time|on Friday at 4}")
    desk.say("<schedule.move>move {title|tea with Noor} to {to|Saturday}")
    desk.say("<schedule.cancel>cancel {title|the stand-up} {time|tomorrow}")
    expected = ["tea with Noor 19 16:00", "choir 22 19:00", "Late stand-up 24 16:00"]
    assert events(desk.store, "2027-06-17", "2027-06-24") == expected
    with Store(tmp_path) as other:
        assert import_calendar(other, "out.ics", export_calendar(desk.store), None) == (3, [])
        assert events(other, "2027-06-17", "2027-06-24") == expected


def test_an_events_own_alarm_rings(desk):
    import_calendar(desk.store, "fair.ics", calendar(FAIR), None)
    desk.start("2027-06-19T09:44")
    assert desk.announced() == []
    desk.jump(minutes=2)
    assert desk.announced() == ["Seed fair, today at 10:00 am until tomorrow at 4:00 pm"]
    assert desk.announced() == []


@pytest.fixture
def feed(tmp_path):
    class BrowsersOnly(SimpleHTTPRequestHandler):
        """As Outlook's feeds are."""

        def do_GET(self):
            if not self.headers["User-Agent"].startswith("Mozilla/"):
                return self.send_error(500)
            return super().do_GET()

    handler = partial(BrowsersOnly, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield tmp_path / "s3cret.ics", f"http://127.0.0.1:{server.server_port}/s3cret.ics"
        server.shutdown()


def test_a_subscription_follows_its_feed(store, feed, run, files_holding):
    path, url = feed
    subscribe = partial(run, "lumen", "tools", "calendar", "subscribe", url)
    path.write_bytes(calendar(STANDUP, FAIR).encode())
    assert subscribe().returncode == 0
    path.write_text("<html>Sign in</html>")
    assert "iCalendar" in subscribe().stderr
    assert len(events(store, "2027-06-17", "2027-06-19")) == 2
    path.write_bytes(calendar(FAIR).encode())
    subscribe()
    assert events(store, "2027-06-17", "2027-06-19") == ["Seed fair 19 10:00"]
    assert files_holding("s3cret") == ["settings.toml"]
    run("lumen", "tools", "calendar", "unsubscribe", url)
    assert events(store, "2027-06-17", "2027-06-19") == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("BYDAY=MO,TH", "INTERVAL=0", "INTERVAL"),
        ("WEEKLY", "SECONDLY", "every hour"),
        ("WEEKLY;BYDAY=MO,TH", "HOURLY;BYMONTH=2;BYMONTHDAY=30", "no date fits"),
        ("WEEKLY", "DAILY;BYHOUR=1,2,3;BYMINUTE=1,2,3;BYSECOND=1,2,3", "every hour"),
    ],
)
def test_an_endless_rule_is_refused(store, old, new, cause):
    added, problems = import_calendar(store, "a.ics", calendar(STANDUP.replace(old, new)), None)
    assert added == 0 and cause in problems[0]
