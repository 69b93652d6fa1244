import json
import time

import pytest

from lumen_memory.forget import erase, plan_for_text
from lumen_mind._tools import schedule


def pending(desk):
    return [(r.text, f"{r.due:%m-%d %H:%M}") for r in schedule.pending(desk.store)]


def pass_time(desk, seconds):
    """Unlike a jump of the clock, this moves the steady clock too."""
    ringer = desk.toolbox._ringer
    earlier = ringer._steady
    ringer._steady = lambda: earlier() + seconds
    desk.jump(seconds=seconds)


def test_a_reminder_is_on_disk_when_confirmed_and_rings_once(desk, run):
    assert "2:30 pm" in desk.say("remind me at half past two to post the form")
    (shown,) = json.loads(run("lumen", "reminders", "--json").stdout)
    assert (shown["text"], shown["due"]) == ("post the form", "2027-06-16T14:30:00+01:00")
    desk.start("2027-06-16T14:29")
    assert desk.announced() == []
    pass_time(desk, 61)
    assert desk.announced() == ["Reminder: post the form."]
    assert desk.announced() == pending(desk) == []


def test_a_missed_one_is_announced_at_the_next_start(desk):
    desk.say("明天早上八点提醒我带伞")
    desk.start("2027-06-18T09:00")
    assert desk.announced() == ["错过的提醒（昨天早上8:00）：带伞。"]


def test_what_is_missing_is_asked_for(desk):
    assert "When" in desk.say("set a reminder")
    assert desk.toolbox.awaiting
    assert "What" in desk.say("Sunday at 11")
    desk.say("bleed the radiators")
    assert pending(desk) == [("bleed the radiators", "06-20 11:00")]
    assert not desk.toolbox.awaiting


def test_a_question_can_be_refused_or_ignored(desk):
    desk.say("remind me to sand the door")
    assert desk.say("oh never mind") == "Okay, I won't."
    desk.say("remind me to sand the door")
    assert desk.say("my cousin lands in Porto on Friday at six") is None
    assert pending(desk) == []


def test_a_past_or_impossible_time_is_not_stored(desk):
    assert "When" in desk.say("remind me on 30 February at 9 to stretch")
    assert "passed" in desk.say("remind me today at 8 am to stretch")
    assert pending(desk) == []


def test_moving_and_cancelling_pick_the_right_one(desk):
    desk.say("remind me on Friday at 6 pm to book the ferry")
    desk.say("make it seven")
    desk.say("remind me tomorrow at 9 to book the hall")
    assert "ferry" in desk.say("what reminders have I got?")
    desk.say("push the hall reminder back two hours")
    assert pending(desk) == [("book the hall", "06-17 11:00"), ("book the ferry", "06-18 19:00")]
    desk.toolbox.reset()
    assert "nothing like that" in desk.say("cancel the reminder about the goat")
    assert "Which" in desk.say("cancel my reminder")
    desk.say("the ferry one")
    assert pending(desk) == [("book the hall", "06-17 11:00")]


def test_a_second_request_or_a_verb_in_the_subject_changes_nothing_else(desk):
    desk.say("set an alarm for 7")
    desk.say("计时十分钟")
    desk.say("could ya remind me in forty minutes to move the alarm clock")
    assert pending(desk) == [
        ("", "06-16 10:10"),
        ("move the alarm clock", "06-16 10:40"),
        ("", "06-17 07:00"),
    ]


def test_a_repeating_alarm_keeps_its_hour_when_the_clocks_change(desk):
    desk.start("2027-10-29T05:00")
    desk.say("wake me every weekday at 6:30")
    pass_time(desk, 5401)
    assert desk.announced() == ["This is your alarm."]
    desk.say("stop the alarm")
    (alarm,) = schedule.pending(desk.store)
    assert alarm.due.isoformat() == "2027-11-01T06:30:00+00:00"


def test_the_end_of_the_month_is_kept_through_a_short_one(desk):
    desk.say("remind me on the 31st of every month at 9 am to back up")
    assert pending(desk) == [("back up", "06-30 09:00")]
    desk.start("2027-06-30T09:00:01")
    desk.announced()
    assert pending(desk) == [("back up", "07-31 09:00")]


def test_a_timer_keeps_its_length_through_clock_jumps(desk):
    desk.say("set a timer for ten minutes")
    for hours in (5, -30):
        desk.jump(hours=hours)
        assert desk.announced() == []
    pass_time(desk, 601)
    assert desk.announced() == ["Time is up: your timer for 10 minutes."]


def test_a_repeating_one_recovers_from_a_clock_that_was_years_ahead(desk):
    desk.say("remind me every day at 8 pm to lock up")
    desk.jump(days=900)
    assert len(desk.announced()) == 1
    desk.jump(days=-900)
    assert desk.announced() == []
    assert pending(desk) == [("lock up", "06-16 20:00")]


def test_snoozing(desk):
    assert "nothing to snooze" in desk.say("snooze")
    desk.say("remind me in 5 minutes to stir the jam")
    pass_time(desk, 301)
    desk.announced()
    desk.say("snooze for 20 minutes")
    assert pending(desk) == [("stir the jam", "06-16 10:25")]


def test_waiting_writes_nothing(desk):
    desk.say("remind me every day at 8 pm to lock up")
    before = desk.store.connection.total_changes
    for _ in range(3):
        time.sleep(0.01)
        desk.announced()
    assert desk.store.connection.total_changes == before


def test_nothing_is_stored_off_the_record(desk):
    assert "off the record" in desk.say("remind me at noon to hide the gift", aside=True)
    assert pending(desk) == []


def test_forgetting_reaches_reminders_lists_events_and_saved_skills(desk, files_holding):
    desk.say("remind me at noon to phone Quillfeather")
    desk.say("add Quillfeather to my guest list")
    desk.say("add lunch with Quillfeather to my calendar on Friday at 1")
    desk.say("save that as a skill called lunch")
    assert desk.store.value("select count(*) from records where data like '%Quillf%'") == 4
    erase(desk.store, plan_for_text(desk.store, "Quillfeather"))
    assert files_holding("Quillfeather") == []


@pytest.mark.parametrize(
    "text",
    [
        "Reword this for my landlord: put the boiler check in the calendar for Friday at 3.",
        "翻译成英文：明天下午三点提醒我交房租",
    ],
)
def test_text_handed_over_to_be_reworded_runs_no_tool(desk, text):
    assert desk.handle(text) is None
