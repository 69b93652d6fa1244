"""The desk's clock starts on Wednesday 16 June 2027, at ten."""

import pytest

from lumen_memory.calendars import pending
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import Claim, add_fact, append, put_record
from lumen_mind.tools.schedule import ringing


@pytest.mark.parametrize(
    "line",
    [
        "<remind>nudge me {time|tomorrow at 4} to {title|feed the cat}",
        "<remind>nudge me tomorrow {time|at 4} to {title|feed the cat}",
        "<remind>nudge me {time|tomorrow at} 4 to {title|feed the cat}",
        "<remind>nudge me tomorrow at 4 to {title|feed the cat}",
        "<remind>nudge me to {title|feed the cat tomorrow at 4}",
        "<remind>nudge me to {title|feed the cat tomorrow} {time|at 4}",
        "<timer>nudge me {time|tomorrow at 4 pm} to {title|feed the cat}",
    ],
)
def test_a_time_is_found_however_it_was_marked(desk, line):
    assert desk.say(line) == "Set: feed the cat, tomorrow at 4:00 pm."
    desk.start()
    assert desk.due() == [("feed the cat", "06-17 16:00")]


@pytest.mark.parametrize("title", ["buy the Sunday paper", "book a table for Friday", "lunch"])
def test_a_titles_own_time_words_stay_in_it(desk, title):
    desk.say(f"<remind>remind me to {{title|{title}}} {{time|at 5}}")
    assert desk.due() == [(title, "06-16 17:00")]


def test_what_is_missing_or_unread_is_asked_for(desk):
    asked = desk.handle("<remind>remind me")
    assert (asked.did, asked.question.cue, asked.cue) == ("schedule.add", "when", "schedule")
    assert "“work”" in desk.say("<answer>{time|Friday after work}")
    assert desk.say("<answer>{time|half five}") == "What should I remind you of?"
    desk.say("<answer>{title|post it}")
    assert desk.due() == [("post it", "06-18 17:30")]
    assert desk.say("<remind>{time|twice a day} {title|drops}") == "At what times?"
    desk.say("<answer>{time|8am and 8pm}")
    assert [r.rule for r in pending(desk.store) if r.text == "drops"] == ["FREQ=DAILY"] * 2


def test_it_is_what_was_spoken_of(desk):
    desk.memory.subject = "the recital"
    desk.say("<event>put {title|it} in the diary {time|Friday 7 to 9 pm}")
    desk.say("<remind>tell me {time|an hour before} {anchor|the recital}")
    assert desk.due() == [("the recital", "06-18 18:00")]


def test_a_repeat_ends(desk):
    desk.say("<remind>{time|every day at 7pm until Friday} {title|tablets}")
    for day in (16, 17, 18):
        desk.start(f"2027-06-{day}T19:00:01")
        assert desk.announced() == ["Reminder: tablets."]
    assert desk.due() == []


def test_all_but_one_go_after_a_yes(desk):
    for hour, title in ((2, "call the bank"), (4, "water the beans"), (6, "take my pills")):
        desk.say(f"<remind>{{time|at {hour}}} {{title|{title}}}")
    assert "nothing" in desk.say("<schedule.cancel>drop {all|all} but {except|the vet}")
    asked = desk.say("<schedule.cancel>drop {all|all} {kind|reminders} but {except|the pills one}")
    assert "bank" in asked and "pills" not in asked and len(desk.due()) == 3
    desk.say("<yes>yes")
    assert desk.due() == [("take my pills", "06-16 18:00")]


def test_a_doubtful_or_ambiguous_cancelling_is_asked_about(desk):
    desk.say("<alarm>{time|at 6}<alarm>{time|at 7}")
    desk.start()
    assert desk.say("<schedule.cancel>cancel the {kind|alarm}").startswith("Which one?")
    desk.say("<answer>the {which|second} one")
    assert desk.handle("<schedule.cancel>no {kind|alarm}", confidence=0.7).question.cue == "confirm"
    assert desk.due() == [("", "06-17 06:00")]


def test_one_date_of_a_series_changes_alone(desk):
    desk.say("<alarm>{time|on weekdays at 6:30}")
    assert "other dates stay" in desk.say("<schedule.cancel>no {kind|alarm} {time|tomorrow only}")
    desk.say("<schedule.move>make {time|Monday's} {kind|alarm} {to|8}")
    assert desk.due() == [("", "06-18 06:30"), ("", "06-21 08:00")]
    desk.start("2027-06-18T06:30:05")
    desk.announced()
    assert desk.due() == [("", "06-21 08:00"), ("", "06-22 06:30")]
    desk.say("<schedule.move>move the {time|weekday} {kind|alarm} {to|15 minutes earlier}")
    assert desk.due()[1] == ("", "06-22 06:15")
    assert desk.handle("<schedule.cancel>drop the {time|weekday} {kind|alarm}").question


def test_events_are_added_read_moved_and_cancelled(desk):
    desk.say("<event>{title|the Porto trip} {time|from 20 July to 24 July}")
    assert "Porto" in desk.say("<schedule.read>am I free {time|on 22 July}")
    assert "nothing" in desk.say("<schedule.read>and {time|25 July}")
    desk.say("<event>{title|choir} {time|every Tuesday from 7 to 9 pm except 29 June}")
    assert "nothing" in desk.say("<schedule.read>{time|29 June}")
    desk.say("<schedule.move>move {title|choir} {time|next Tuesday} to {to|Thursday 24 June}")
    week = desk.say("<schedule.read>how is {time|next week}")
    assert week == "You have: choir, on Thursday 24 June at 7:00 pm until 9:00 pm."
    assert "choir" in desk.say("<schedule.read>{time|6 July}")
    desk.say("<schedule.cancel>cancel the {title|Porto} {kind|reminder}")
    assert "nothing" in desk.say("<schedule.read>{time|on 22 July}")
    assert desk.handle("<schedule.read>when is {title|the regatta}") is None


def test_the_agenda_has_plans_that_were_only_mentioned(desk):
    for words, data in (("My viva is on Friday.", {}), ("I resign on Friday.", {"secret": True})):
        entry = append(desk.store, "talk", None, "user", words, data=data)
        claim = Claim("user", "has", words, words, "event", "2027-06-18")
        add_fact(desk.store, claim, entry, (0, len(words)))
    week = desk.say("<schedule.read>{time|this week}")
    assert "viva" in week and "resign" not in week


def test_a_plan_with_an_hour_brings_one_offer(desk):
    told = "<tell>I have the {event|dentist} {date|on Friday at 3}"
    assert desk.say(told) == "Shall I remind you on Friday 18 June at 3:00 pm?"
    desk.say("<yes>yes")
    assert desk.due() == [("dentist", "06-18 15:00")]
    assert desk.say(told) is None


def test_timers_pause_resume_grow_and_shrink(desk):
    assert desk.say("<timer>a {time|20 minute} timer") == "Set: timer for 20 minutes."
    desk.say("<timer.less>计时器减少{time|五分钟}")
    desk.say("<timer.more>another {time|two}")
    assert "paused with 1" in desk.say("<timer.pause>hold it")
    desk.start("2027-06-16T12:00")
    assert desk.announced() == []
    desk.say("<timer.resume>carry on")
    assert desk.due()[0][1] in ("06-16 12:16", "06-16 12:17")
    assert "isn't that much" in desk.say("<timer.less>take off {time|an hour}")


def test_more_minutes_go_to_the_timer_if_nothing_has_rung(desk):
    assert "nothing to snooze" in desk.say("<snooze>{time|two more minutes}")
    desk.say("<timer>a {time|ten minute} timer")
    desk.say("<snooze>{time|two more minutes}")
    assert desk.due() == [("", "06-16 10:12")]


def test_what_has_just_rung_is_snoozed_or_silenced(desk):
    desk.say("<alarm>{time|every day at 7}")
    desk.start("2027-06-17T07:00:01")
    assert desk.announced() == ["This is your alarm."]
    assert desk.say("<schedule.cancel>turn off the {kind|alarm}") == "Okay."
    desk.start("2027-06-18T07:00:01")
    desk.announced()
    desk.say("<snooze>{time|five} more")
    assert desk.due() == [("", "06-18 07:05"), ("", "06-19 07:00")]


def test_a_clock_that_is_briefly_wrong_deletes_nothing(desk):
    desk.say("<remind>{time|on 20 June at 9} {title|passport}")
    desk.say("<remind>{time|every 3 days at 8 pm} {title|fern}")
    before = desk.due()
    desk.say("<timer>{time|an hour}")
    desk.jump(days=700)
    assert len(desk.announced()) == 2
    desk.jump(days=-700)
    assert desk.announced() == []
    assert desk.due()[1:] == before


def test_it_rings_once_on_a_full_disk(desk, monkeypatch):
    desk.say("<timer>{time|a minute}<alarm>{time|every day at 10:01 am}")
    desk.start("2027-06-16T10:01:30")
    desk.store.query("pragma query_only = on")
    assert len(desk.announced()) == 2
    assert desk.announced() == []
    monkeypatch.setattr(ringing, "_JUMP_S", 1e9)
    desk.jump(days=1)
    assert desk.announced() == ["This is your alarm."]
    desk.store.query("pragma query_only = off")
    assert desk.announced() == []
    assert desk.due() == [("", "06-18 10:01")]


def test_a_reminder_of_the_first_release_still_rings(desk):
    data = {"text": "bins", "when": "2027-06-16T09:59:30", "kind": "reminder", "chinese": False}
    put_record(desk.store, "reminder", data | {"rule": "FREQ=WEEKLY", "seconds": 0, "advanced": ""})
    assert desk.announced() == ["Reminder: bins."]
    assert desk.due() == [("bins", "06-23 09:59")]


def test_off_the_record_it_only_reads(desk):
    refused = desk.handle("<remind>{time|at 4} {title|rest}", aside=True)
    assert (refused.did, refused.say) == ("schedule.add", "I can't do that off the record.")
    assert "no reminders" in desk.say("<schedule.read>{kind|reminders}", aside=True)


def test_a_repeating_alarm_keeps_its_hour_when_the_clocks_change(desk):
    desk.start("2027-10-29T05:00")
    desk.say("<alarm>{time|every weekday at 6:30}")
    desk.start("2027-10-29T06:30:01")
    desk.announced()
    assert pending(desk.store)[0].due.isoformat() == "2027-11-01T06:30:00+00:00"


def test_the_end_of_the_month_is_kept_through_a_short_one(desk):
    desk.say("<remind>{time|on the 31st of every month at 9 am} {title|back up}")
    assert desk.due() == [("back up", "06-30 09:00")]
    desk.start("2027-06-30T09:00:01")
    desk.announced()
    assert desk.due() == [("back up", "07-31 09:00")]


def test_a_timer_keeps_its_length_through_clock_jumps(desk):
    desk.say("<timer>{time|ten minutes}")
    for hours in (5, -30):
        desk.jump(hours=hours)
        assert desk.announced() == []
    assert "9 minutes" in desk.say("<schedule.read>{kind|timers}")


def test_a_clock_that_falls_far_back_rings_nothing_twice(desk):
    desk.say("<remind>{time|at 11} {title|bins}")
    desk.start("2027-06-16T11:00:01")
    assert desk.announced() == ["Reminder: bins."]
    for days in (-300, 300):
        desk.jump(days=days)
        assert desk.announced() == []


def test_waiting_writes_nothing(desk):
    desk.say("<remind>{time|every day at 8 pm} {title|lock up}")
    before = desk.store.connection.total_changes
    desk.announced()
    assert desk.store.connection.total_changes == before


def test_forgetting_reaches_reminders_lists_events_and_saved_skills(desk, files_holding):
    desk.say("<remind>{time|at noon} {title|phone Quillfeather}")
    desk.say("<list.add>{item|Quillfeather} on the {list|guest} list")
    desk.say("<event>{title|lunch with Quillfeather} {time|on Friday at 1}")
    desk.say("<skill.save>save that as {text|lunch}")
    erase(desk.store, plan_for_text(desk.store, "Quillfeather"))
    assert files_holding("Quillfeather") == []
