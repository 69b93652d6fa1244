import time
from datetime import datetime

import pytest

from lumen_common.times import read_time, starts


@pytest.fixture(autouse=True)
def now():
    """Tuesday 10 March 2026 at half past six in the morning, in Shanghai."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Asia/Shanghai")
        time.tzset()
        yield datetime(2026, 3, 10, 6, 30).astimezone()
    time.tzset()


def table(text):
    rows = (line.split(" = ") for line in text.strip().splitlines())
    return [(phrase, wanted) for phrases, wanted in rows for phrase in phrases.split(" | ")]


MOMENTS = """
at 4p | at 4p. | 4 p m | 4PM | @ 4pm | about 4pm | 16h | 4 in the afternoon | 下午四点 = 03-10 16:00
4:20p | at four twenty | this afternoon at 4:20 | twenty past four | 16h20 | 16:20:24 = 03-10 16:20
quarter past 4 | at 4 15 | at 4 15 pm | 15 past 4pm | 下午四点一刻 | 下晝四點3個字 = 03-10 16:15
half past four pm | 430 p m | half four | four-thirty | 4.30pm | 下午四点半 = 03-10 16:30
nine forty two a m | 9:42a | 上午9点42分 | at 942 | nine forty-two = 03-10 09:42
ten oh five | 10h05 | 5 after 10 | 十点零五 | 十点过五分 = 03-10 10:05
15 minutes to noon | a quarter till noon | 15 to noon | eleven forty five = 03-10 11:45
差一刻十二点 = 03-10 11:45
noon | at noon | 12 noon | the midday | 中午十二点 | at lunchtime = 03-10 12:00
midnight | at midnight | tonight at 12 | 今晚十二点 | mid-night = 03-11 00:00
at 2 in the early morning | 2 in the AM | tonight at 2 | 凌晨两点 | 2:00a = 03-11 02:00
nine tonight | 9 this evening | at nine in the evening | 今晚九点 | 晚上9点 = 03-10 21:00
tomorrow at 140ish | 1:40pm tmrw | 明天下午一点四十 = 03-11 13:40
in 2 more minutes | in a couple of minutes | 2 minutes from now | in 2' | 两分钟之后 = 03-10 06:32
in about half an hour | in 1/2 h | in 30 mins | 半小时后 | 过三十分钟 = 03-10 07:00
in 2.5 hours | in two and a half hours | in 2 hours and 30 minutes | 两个半小时后 = 03-10 09:00
in three-quarters of an hour | in 3/4 h | 三刻钟后 = 03-10 07:15
in 24 hours | 24 hours from now = 03-11 06:30
thursday | thu. | this thursday | coming thursday | 後日 | 星期四 | 今個禮拜四 = 03-12 09:00
tuesday | next tuesday | in 1 week | 7 days hence | a week today | 下星期二 = 03-17 09:00
friday after next | a week on friday | friday next week | two fridays from now = 03-20 09:00
下周五 = 03-20 09:00
in 7 days at 5pm | 5pm a week from today | 七天后下午五点 = 03-17 17:00
a fortnight hence | in two weeks | two weeks from now | 下下周二 = 03-24 09:00
4/16 | on 16/4 | 4 / 16 | apr16 | 16 of april | april the 16th | 16th april | 16April = 04-16 09:00
2026-4-16 | 4/16/26 | Thu, Apr 16 | Thursday the 16th of April | 16.4.26 | 四月十六 = 04-16 09:00
16 of next month | 16th day of next month | the sixteenth of the next month | 下月16号 = 04-16 09:00
third thursday of april | third thursday in april 2026 | 四月第三个周四 | 4月16日周四 = 04-16 09:00
the 20th | on the twentieth | 20th of the current month | Friday 20th | 二十号 = 03-20 09:00
end of the month | EOM | by the end of month | last day of march | 这个月月底 | 三月底 = 03-31 09:00
last monday of march | last monday of this month | 三月最后一个星期一 = 03-30 09:00
at 7:30 PM on Fri, Sep 18 | Fri, Sep 18, 2026 07:30 PM | 9/18 at 7:30pm = 09-18 19:30
二零二六年九月十八号晚上七点半 | 2026年9月18日19:30 = 09-18 19:30
tomorrow 10 am London time | 10am GMT tomorrow | 伦敦时间明天上午十点 = 03-11 18:00
tomorrow 9am in New York | tomorrow at 9 am New York time = 03-11 21:00
农历五月十二 | 阴历5月12号 = 06-26 09:00
中秋节 | mid-autumn festival | 农历八月十五 = 09-25 09:00
easter | 清明节 | two days after good friday = 04-05 09:00
thanksgiving | 感恩节 | 26th November 26 = 11-26 09:00
three days before christmas | 圣诞节前三天 | 冬至那天 = 12-22 09:00
the third tuesday after christmas = 01-12 09:00
"""
REPEATS = """
every day at 7pm until Friday | 每天晚上七点到周五为止 = 03-10 19:00 DAILY;UNTIL=20260313T235959
weekdays at 8 | mon-fri 8am | 工作日早上八点 = 03-10 08:00 WEEKLY;BYDAY=MO,TU,WE,TH,FR
every day at 8 except tue and sun | 每天八点，周二周日除外 = 03-11 08:00 WEEKLY;BYDAY=MO,WE,TH,FR,SA
every other thursday | 每两周的周四 = 03-12 09:00 WEEKLY;INTERVAL=2;BYDAY=TH
the last friday of every month | 每月最后一个周五 = 03-27 09:00 MONTHLY;BYDAY=-1FR
the 31st of every month | 每月31号 = 03-31 09:00 MONTHLY;BYMONTHDAY=28,29,30,31;BYSETPOS=-1
nightly at 10.30 for five days | 连续五天晚上十点半 = 03-10 22:30 DAILY;UNTIL=20260314T235959
every first and third tuesday at 6 am = 03-17 06:00 MONTHLY;BYDAY=1TU,3TU
every half hour | 每隔半小时 = 03-10 07:00 MINUTELY;INTERVAL=30
hourly from 9 to 11 = 03-10 09:00 HOURLY;BYHOUR=9,10,11
mondays at 8pm New York time = 03-10 08:00 WEEKLY;BYDAY=TU
"""


@pytest.mark.parametrize(("phrase", "wanted"), table(MOMENTS) + table(REPEATS))
def test_a_time_is_read_whole(now, phrase, wanted):
    when = read_time(phrase, now)
    assert not when.unread
    (start,) = starts(when, now)
    at = now + when.length if when.length else start.at
    assert f"{at:%m-%d %H:%M} {start.rule.removeprefix('FREQ=')}".strip() == wanted


@pytest.mark.parametrize(
    "phrase",
    [
        "at 9 on 31 April",
        "tomorrow after work",
        "weekdays but not bank holidays",
        "Monday the 11th",
        "twice a week",
        "每年农历六月十八",
        "25:30",
        "the Friday after the 12th",
        "every morning until then",
    ],
)
def test_what_is_not_understood_is_reported(now, phrase):
    assert read_time(phrase, now).unread


def test_several_times_are_several_starts(now):
    for phrase in ("every day at 8am and 8pm", "每天早上八点和晚上八点"):
        assert [start.at.hour for start in starts(read_time(phrase, now), now)] == [8, 20]
    found = starts(read_time("Wednesday at 7 am and Friday at 6 pm", now), now)
    assert [(start.at.day, start.at.hour) for start in found] == [(11, 7), (13, 18)]


@pytest.mark.parametrize(
    ("phrase", "days"),
    [
        ("周四一早", [12]),
        ("周五一起", [13]),
        ("周三天黑前", [11]),
        ("周五日程", [13]),
        ("周三五", [11, 13]),
        ("周六日", [14, 15]),
        ("周四日", [12, 15]),
        ("周三、日", [11, 15]),
    ],
)
def test_the_word_after_a_chinese_weekday_is_no_second_day(now, phrase, days):
    assert [day.day for day in read_time(phrase, now).days] == days
