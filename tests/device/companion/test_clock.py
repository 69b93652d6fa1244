import time
from datetime import UTC, datetime

import pytest

from lumen_common.clock import FILE_NAME, Clock
from lumen_memory.store import Store, all_turns, append
from lumen_mind.tools import doubt_clock, set_clock

NETWORK_TIME = "run/systemd/timesync/synchronized"


@pytest.fixture
def wall(machine, monkeypatch):
    """Stands in for setting the machine's clock, which starts on 16 June 2027 at 10:00."""

    def move_to(*moment):
        monkeypatch.setattr(time, "time", datetime(*moment, tzinfo=UTC).timestamp)

    move_to(2027, 6, 16, 10)
    return move_to


@pytest.fixture
def store(home, wall):
    with Store(home, Clock(home=home)) as opened:
        yield opened


@pytest.fixture
def pi(machine):
    machine("proc/device-tree/model", "Raspberry Pi 5 Model B\0")


def reading(home):
    """As another process would see it."""
    return Clock(home=home).now().isoformat(timespec="minutes")


@pytest.mark.parametrize(
    ("told", "now"),
    [
        ("2027-08-04 14:30", "2027-08-04T14:30+00:00"),
        ("2027-08-04T09:05", "2027-08-04T09:05+00:00"),
        ("23:15", "2027-06-16T23:15+00:00"),
        ("2:30 pm on 3 July", "2027-07-03T14:30+00:00"),
        ("quarter past four in the afternoon", "2027-06-16T16:15+00:00"),
        ("7 pm", "2027-06-16T19:00+00:00"),
        ("4 January", "2028-01-04T10:00+00:00"),
        ("7月3日下午两点", "2027-07-03T14:00+00:00"),
        ("晚上八点半。", "2027-06-16T20:30+00:00"),
        ("北京", "2027-06-16T18:00+08:00"),
        ("New York", "2027-06-16T06:00-04:00"),
        ("Europe/Berlin", "2027-06-16T12:00+02:00"),
        ("UTC+5:30", "2027-06-16T15:30+05:30"),
        ("utc-3", "2027-06-16T07:00-03:00"),
    ],
)
def test_it_can_be_told(store, home, told, now):
    assert now[11:16] in set_clock(store, told)
    assert reading(home) == now


@pytest.mark.parametrize("told", ["", "25:99", "1999-01-01", "../../x"])
def test_what_is_no_time_gets_an_example(store, home, told):
    assert "set your clock to" in set_clock(store, told)
    assert not (home / FILE_NAME).exists()


def test_the_zone_can_follow_the_time_and_both_can_be_undone(store, home):
    set_clock(store, "18:20")
    set_clock(store, "Tokyo")
    assert reading(home) == "2027-06-16T18:20+09:00"
    set_clock(store, "auto")
    assert store.clock.now() == datetime(2027, 6, 16, 10, tzinfo=UTC)
    assert store.clock.told_zone == ""


def test_a_network_clock_that_is_hours_out_is_in_the_wrong_zone(store, home, machine):
    machine(NETWORK_TIME)
    set_clock(store, "18:02")
    assert reading(home) == "2027-06-16T18:00+08:00"


def test_a_correction_outlasts_a_restart_but_not_the_networks_time(store, home, machine):
    set_clock(store, "2027-06-20 12:00")
    machine("proc/sys/kernel/random/boot_id", "second")
    assert reading(home) == "2027-06-20T12:00+00:00"
    machine(NETWORK_TIME)
    assert reading(home) == "2027-06-16T10:00+00:00"


def test_a_correction_ends_for_good_when_the_machines_clock_is_set(store, home, wall, machine):
    set_clock(store, "2027-06-20 12:00")
    wall(2027, 6, 20, 12, 1)
    assert reading(home) == "2027-06-20T12:01+00:00"
    machine("proc/sys/kernel/random/boot_id", "second")
    assert reading(home) == "2027-06-20T12:01+00:00"


@pytest.mark.parametrize(
    "content", ["", "[1]", '{"seconds": "x"}', '{"seconds": 1e99}', '{"a": 1}']
)
def test_a_damaged_correction_is_ignored(home, wall, content):
    (home / FILE_NAME).write_text(content)
    assert reading(home) == "2027-06-16T10:00+00:00"


def test_a_jump_back_is_noticed_and_memories_keep_their_order(store, wall):
    first = append(store, "talk", None, "user", "before")
    assert doubt_clock(store) is None
    wall(2026, 2, 1)
    assert "gone back" in doubt_clock(store)
    append(store, "talk", first.id, "user", "after")
    assert [turn.text for turn in all_turns(store)] == ["before", "after"]


def test_1970_is_noticed(store, wall):
    wall(1970, 1, 2)
    assert "gone back" in doubt_clock(store)
    set_clock(store, "2027-06-16 10:00")
    assert doubt_clock(store) is None


def test_a_pi_doubts_its_clock_then_its_zone_until_it_is_told(store, pi):
    assert "stood still" in doubt_clock(store)
    set_clock(store, "11:00")
    append(store, "talk", None, "user", "早上好")
    assert "时区好像没设置" in doubt_clock(store)
    set_clock(store, "上海")
    assert doubt_clock(store) is None


def test_a_pi_trusts_its_clock_battery(store, pi, machine):
    set_clock(store, "Lisbon")
    machine("sys/class/rtc/rtc0/since_epoch", "12")
    assert doubt_clock(store)
    machine("sys/class/rtc/rtc0/since_epoch", str(int(time.time())))
    assert doubt_clock(store) is None
