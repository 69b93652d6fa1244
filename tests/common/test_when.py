from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_common.dates import find_periods, format_date, made_absolute, with_dates

WEDNESDAY = datetime(2027, 6, 16, 10, 0, tzinfo=timezone(timedelta(hours=8)))


def table(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def found(text, at=WEDNESDAY, **options):
    """Such as "06-15" or "2026-01-01..2026-12-31": the year is left out where it is 2027."""
    periods = find_periods(text, at, **options)
    spans = (f"{p.first}" + f"..{p.last}" * (p.last != p.first) for p in periods)
    return " ".join(spans).replace("2027-", "")


ENGLISH = """
I swam yesterday | 06-15
the day before yesterday | 06-14
see you the day after tomorrow | 06-18
TOMORROW | 06-17
last night was loud | 06-15
the night before last | 06-14
this afternoon | 06-16
later today | 06-16
we spoke the other day | 06-09..06-15
last Tuesday | 06-15
last Wednesday | 06-09
last Thursday | 06-10
last Fri | 06-11
this past Monday | 06-14
next Friday | 06-18
next Wednesday | 06-23
next Monday | 06-21
this Wednesday | 06-16
this Saturday | 06-19
I ran this Monday | 06-14
Friday next week | 06-25
next week on Tuesday | 06-22
Tuesday of last week | 06-08
I saw her on Friday | 06-11
I'll see her on Friday | 06-18
my exam is on Monday | 06-21
the shop is closed on Monday | 06-21
I booked a table for Friday | 06-18
it has hurt since Sunday | 06-13
I painted on Monday but I'll rest on Tuesday | 06-14 06-22
last week | 06-07..06-13
this week | 06-14..06-20
next week | 06-21..06-27
the week before last | 05-31..06-06
the week after next | 06-28..07-04
last weekend | 06-12..06-13
this weekend | 06-19..06-20
this coming weekend | 06-19..06-20
we hiked this weekend | 06-12..06-13
we camped over the weekend | 06-12..06-13
last month | 05-01..05-31
next month | 07-01..07-31
last year | 2026-01-01..2026-12-31
the year before last | 2025-01-01..2025-12-31
three days ago | 06-13
twenty-one days ago | 05-26
10 days back | 06-06
a week ago | 06-06..06-12
a fortnight ago | 05-30..06-05
in precisely three weeks | 07-07
a week ago today | 06-09
two years ago yesterday | 2025-06-15
two months ago | 04-01..04-30
five years ago | 2022-01-01..2022-12-31
a decade ago | 2017-01-01..2017-12-31
a few days ago | 06-11..06-14
a couple of years ago | 2024-01-01..2025-12-31
two weekends ago | 06-05..06-06
in two weeks | 06-30
in 3 days' time | 06-19
a week from today | 06-23
a week from Friday | 06-25
in seven months | 2028-01-01..2028-01-31
in the past week | 06-09..06-16
over the last three days | 06-13..06-16
the next two weeks | 06-16..06-30
9 March 2026 | 2026-03-09
March 9th, 2026 | 2026-03-09
on 7 July, 2023 | 2023-07-07
Sept. 3 2025 | 2025-09-03
Monday, 9 March 2026 | 2026-03-09
2026-03-09 | 2026-03-09
25/12/2026 | 2026-12-25
12/25/2026 | 2026-12-25
the twenty-first of June | 06-21
4 May last year | 2026-05-04
on may 4 | 05-04
we met on 20 August | 2026-08-20
we will meet on 20 March | 2028-03-20
we met on 29 February | 2024-02-29
it's due on the 3rd | 07-03
I paid on the 20th. | 05-20
the recital is the 21st | 06-21
he lands the 14th instead | 07-14
the 5th of next month | 07-05
we moved in September | 2026-09-01..2026-09-30
we'll move in March | 2028-03-01..2028-03-31
in May | 05-01..05-31
May 2023 | 2023-05-01..2023-05-31
last June | 2026-06-01..2026-06-30
next June | 2028-06-01..2028-06-30
in early July | 07-01..07-10
the end of March 2026 | 2026-03-21..2026-03-31
the end of the month | 06-21..06-30
the first week of May 2026 | 2026-05-01..2026-05-07
the last weekend of May | 05-29..05-30
the Sunday before 25 May 2023 | 2023-05-21
the week before June 9, 2023 | 2023-05-29..2023-06-04
last summer | 2026-06-01..2026-08-31
this summer | 06-01..08-31
last winter | 2026-12-01..02-28
next spring | 2028-03-01..2028-05-31
the fall of 2020 | 2020-09-01..2020-11-30
born in 1984 | 1984-01-01..1984-12-31
"""

CHINESE = """
我昨天游泳了 | 06-15
前天 | 06-14
大前天 | 06-13
后天去体检 | 06-18
大后天 | 06-19
昨晚没睡好 | 06-15
明早出发 | 06-17
上周三 | 06-09
上星期天 | 06-13
上上周一 | 05-31
这周一 | 06-14
下个礼拜五 | 06-25
下周五三点 | 06-25
下周一起吃饭 | 06-21..06-27
下周天气怎么样 | 06-21..06-27
周五要开会 | 06-18
周五我去了医院 | 06-11
聚餐挪到周五了 | 06-18
我已经等到周五了 | 06-11
上周 | 06-07..06-13
上周末 | 06-12..06-13
这个周末 | 06-19..06-20
周末我去爬山了 | 06-12..06-13
上个月 | 05-01..05-31
下个月五号 | 07-05
上个月底 | 05-21..05-31
月底交房租 | 06-21..06-30
去年 | 2026-01-01..2026-12-31
前年 | 2025-01-01..2025-12-31
明年三月 | 2028-03-01..2028-03-31
去年冬天 | 2026-12-01..02-28
三天前 | 06-13
十五天以后 | 07-01
两个星期后 | 06-30
三个月前 | 03-01..03-31
半年前 | 2026-12-01..2026-12-31
两三天前 | 06-13..06-14
前几天 | 06-11..06-15
再过三天 | 06-19
最近三天 | 06-13..06-16
5月4号 | 05-04
五月四日 | 05-04
十二月二十五号 | 2026-12-25
我十二月二十五号要回家 | 12-25
8月20日我去了海边 | 2026-08-20
2026年3月12日 | 2026-03-12
二〇二四年十月一日 | 2024-10-01
去年5月4号 | 2026-05-04
2019年 | 2019-01-01..2019-12-31
七月中旬 | 07-11..07-20
我20号要出差 | 06-20
"""

NO_PERIODS = """
I swim every Monday
every other Friday
every Tuesday and Thursday
I bake on Saturdays
Sunday mornings are slow
I usually shop on Friday
I work Monday to Friday
every year on 3 March
the 5th of every month
I may go
this may help
those 2 may be broken
May I ask you something?
a letter from April
they march 20 miles
for two weeks
three days a week
I read it in two days
the last week of term
my last year at school
I sat in the sun
I love summer
a room for 2000 people
3/4/2026
30 February 2026
I live on the 3rd floor
my floor is the 4th
he scored in the 27th
the 21st century
I read it in USA Today
每周一开会
每个星期三和星期五
我每年五月四号都去
我周一到周五上班
我一般周六去跑步
我周末喜欢爬山
一周三次
我学了三年
住了三个月
以后天天跑步
以前天气很好
这是后天努力的结果
坐2号线
农历八月十五
2月30日
我爱听《明天会更好》
"""

REWORDED = """
I swam yesterday. | I swam on 15 June 2027.
Yesterday I swam. | On 15 June 2027 I swam.
I saw her on Friday | I saw her on 11 June 2027
It has hurt since last Sunday | It has hurt since 13 June 2027
Tomorrow is the exam | 17 June 2027 is the exam
yesterday's lesson | 15 June 2027's lesson
I moved last week | I moved the week before 16 June 2027
I moved last year | I moved in 2026
We leave next month | We leave in July 2027
I slept badly last night | I slept badly on the night of 15 June 2027
I fly tomorrow morning | I fly on the morning of 17 June 2027
We met two weeks ago | We met two weeks before 16 June 2027
We met a few years ago | We met a few years before 16 June 2027
We camped over the weekend | We camped the weekend before 16 June 2027
I was born on 5 May | I was born on 5 May
My birthday is in March | My birthday is in March
我后天去体检 | 我2027年6月18日去体检
我去年搬家了 | 我2026年搬家了
昨晚没睡好 | 2027年6月15日晚上没睡好
上周去了海边 | 2027年6月7日那一周去了海边
我的生日是5月4号 | 我的生日是5月4号
我 tomorrow 要去体检 | 我 2027年6月17日 要去体检
"""


@pytest.mark.parametrize(("text", "days"), table(ENGLISH) + table(CHINESE))
def test_resolves(text, days):
    assert found(text) == days


@pytest.mark.parametrize("text", NO_PERIODS.strip().splitlines())
def test_habits_durations_and_lookalikes_are_no_periods(text):
    assert found(text) == ""


@pytest.mark.parametrize(("text", "dated"), table(REWORDED))
def test_made_absolute_reads_true_on_a_later_day(text, dated):
    assert made_absolute(text, WEDNESDAY) == dated
    assert made_absolute(dated, WEDNESDAY + timedelta(days=400)) == dated


@pytest.mark.parametrize(
    ("words", "language", "shown"),
    [
        ("I fly tomorrow", "en", '"I fly tomorrow" (tomorrow: on 17 June 2027)'),
        ("I was born on 5 May", "en", '"I was born on 5 May"'),
        ("我后天去体检", "zh", "“我后天去体检”（后天：2027年6月18日）"),
    ],
)
def test_a_quote_is_exact_and_has_its_dates_beside_it(words, language, shown):
    assert with_dates(words, WEDNESDAY, language) == shown


def test_prefer_overrides_the_tense_but_not_the_words():
    assert found("on Friday", prefer="past") == "06-11"
    assert found("I was told to come on Friday", prefer="future") == "06-18"
    assert found("next Friday", prefer="past") == "06-18"
    assert found("in two weeks", prefer="past") == "06-30"


def test_the_day_is_the_speakers_own_and_crosses_years():
    just_after_midnight = datetime(2028, 1, 1, 0, 5, tzinfo=timezone(timedelta(hours=13)))
    assert found("yesterday", just_after_midnight) == "12-31"
    assert found("上个月", just_after_midnight) == "12-01..12-31"


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.booleans())
def test_a_formatted_date_is_read_back(day, chinese):
    (period,) = find_periods(format_date(day, chinese), WEDNESDAY)
    assert (period.first, period.last, period.relative) == (day, day, False)


PIECES = """last next this the of in on ago 0 31 999 2026 May Friday week weekend month year end
    first before twenty a few summer
    上 下 个 周 月 年 号 天 前 后 十 百 半 几 两 底 ٣ ſ İ""".split()


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6), min_size=20, max_size=20),
    st.sampled_from(["", " "]),
    st.datetimes(),
)
def test_any_words_on_any_day_give_ordered_periods(phrases, gap, at):
    text = ". ".join(gap.join(phrase) for phrase in phrases)
    reached = 0
    for period in find_periods(text, at):
        assert reached <= period.span[0] < period.span[1] <= len(text)
        assert period.first <= period.last
        assert period.wording
        reached = period.span[1]
