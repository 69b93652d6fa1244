"""Chinese expressions of time, by the Gregorian calendar."""

import re
from dataclasses import replace
from datetime import date

from lumen_common.dates import reckoning as reckon
from lumen_common.dates.reckoning import Moment, Rules, Stretch, Tense, fixed

_DIGITS = {hanzi: n for n, hanzi in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_YEARS = _DAYS | {"去": -1}
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}
_SEASONS = "春夏秋冬"
_THIRDS = {"初": 0, "上旬": 0, "中旬": 1, "中": 1, "下旬": 2, "底": 2, "末": 2}

_NUMERAL = "0-9零〇一二两三四五六七八九十百"
_SMALL = r"(?:\d{1,2}|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_COUNT = rf"(?<![{_NUMERAL}])(?P<count>[{_NUMERAL}]{{1,5}}|半|好?几)"
_UNIT = r" ?个?(?P<unit>天|周|星期|礼拜|月|年)"
# A direction that ends a word ("以前", "然后", "早上") starts no expression.
_AHEAD_OR_BACK = (
    r"大前|大后|(?<![以之从目提面眼])前|(?<![以之然最此随])后|(?<![如至])今|(?<![说聪证])明"
)
_STEP = r"(?P<step>上上|下下|(?<![早晚马加身网路])上|(?<![一等剩楼])下|这一?|本)个?"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = r"(?P<weekday>[一二三四五六日]|天(?![气天])|[1-7](?!\d))(?![次遍]|个小时|直|起|共|般|定)"
_YEAR = (
    r"(?:(?<!\d)(?P<year>(?:19|20)\d\d|[一二][九零〇][零〇一二三四五六七八九]{2}) ?年"
    rf"|(?P<year_step>{_AHEAD_OR_BACK}|(?<![过失])去)年)"
)
_MONTH = rf"(?<![{_NUMERAL}])(?P<month>{_SMALL}) ?月"
_DAY = rf" ?(?P<day>{_SMALL}) ?[日号](?![线楼房门床车院])"
_PART = "(?P<part>[上中下]旬|初|底|末)"

RECURS_BEFORE = re.compile(
    rf"(?:每个?|每逢|每到|每[年月周]的?|每个月的?|农历|阴历)(?:{_WEEK}?[一二三四五六日天][、和到至]?)*$"
)
_HABIT = re.compile(f"一般|[通经常]常|总是|平时|{_WEEK}.[到至]{_WEEK}")
_FUTURE = re.compile("(?<![主重只需])要|将|打算|准备|计划|提醒|(?<![开约机社聚体学不])会(?!议)")
_PAST = re.compile("(?<![为除])了(?!解)|(?<![不难])过(?![来去年节生])|曾|已经|刚|当时|那天")

rules = Rules("{}")


def tense_of(before: str, after: str) -> Tense | None:
    if before.endswith(("到", "至", "成")) and not _PAST.search(before):
        after = after.replace("了", "")  # it is the moving that is done, not the day moved to
    clause = before + after
    return "future" if _FUTURE.search(clause) else "past" if _PAST.search(clause) else None


def format_day(day: date) -> str:
    return f"{day.year}年{day.month}月{day.day}日"


def word(stretch: Stretch) -> str:
    first = stretch.first
    if stretch.wording:
        return stretch.wording
    match stretch.unit:
        case "day":
            return format_day(first)
        case "week":
            return f"{format_day(first)}那一周"
        case "weekend":
            return f"{format_day(first)}那个周末"
        case "month":
            return f"{first.year}年{first.month}月"
        case "season":
            return f"{first.year}年{_SEASONS[first.month // 3 - 1]}天"
        case "year":
            return f"{first.year}年"
    return f"{format_day(first)}至{format_day(stretch.last)}"


def _number(text: str) -> int:
    total = digits = 0
    for character in text:
        if size := {"十": 10, "百": 100}.get(character):
            total, digits = total + (digits or 1) * size, 0
        else:
            digits = digits * 10 + (_DIGITS[character] if character in _DIGITS else int(character))
    return total + digits


def _step(match: re.Match[str]) -> int:
    return match["step"].count("下") - match["step"].count("上")


def _weekday(match: re.Match[str]) -> int:
    return 6 if match["weekday"] in "日天" else _number(match["weekday"]) - 1


def _year(match: re.Match[str], now: Moment) -> int | None:
    if match["year_step"]:
        return now.today.year + _YEARS[match["year_step"]]
    return _number(match["year"]) if match["year"] else None


def _dated(match: re.Match[str], stretch: Stretch) -> Stretch:
    return replace(stretch, relative=bool(match["year_step"]))


def _part(match: re.Match[str], whole: Stretch | None) -> Stretch | None:
    if not whole or not match["part"]:
        return whole
    part = reckon.part_of(whole, _THIRDS[match["part"]])
    return replace(part, wording=word(whole) + match["part"])


@rules.reads(
    rf"(?P<step>{_AHEAD_OR_BACK}|昨)(?:天|(?<![前后])(?:日|儿个?|(?P<time>[早晚夜])[上里]?))"
)
def _named_day(match: re.Match[str], now: Moment) -> Stretch | None:
    if match[0] == "后天" and re.match(
        "[性的]?(?:努力|形成|培养|习得)|性", match.string[match.end() :]
    ):
        return None  # "acquired", as against inborn
    stretch = reckon.day(now.today, _DAYS[match["step"]])
    if match["time"]:
        return replace(
            stretch, wording=word(stretch) + ("早上" if match["time"] == "早" else "晚上")
        )
    return stretch


@rules.reads(
    rf"{_COUNT}{_UNIT}[以之]?(?P<way>前|后)",
    rf"(?<![不超经去来住学做用])(?P<way>再?过){_COUNT}{_UNIT}",
    rf"(?<![以之])(?P<way>前)(?P<count>几|两|些){_UNIT}",
)
def _counted(match: re.Match[str], now: Moment) -> Stretch | None:
    unit, count, sign = _UNITS[match["unit"]], match["count"], -1 if match["way"] == "前" else 1
    if unit == "month" and "个" not in match[0] and count != "半":
        return None  # 三月前 is "before March"
    amount = match.string[match.start("count") : match.end("unit")].replace("些", "几")
    wording = f"{format_day(now.today)}的{amount}{'前' if sign < 0 else '后'}"
    if count[-1] in "几些" or match[0].startswith(("前两", "过两天")):
        near, far = (reckon.shifted(unit, now.today, sign * n) for n in (1, 5))
        return reckon.between(near, far, wording)
    if count == "半":
        halves = {
            "year": reckon.month(now.today, 6 * sign),
            "month": reckon.day(now.today, 15 * sign),
        }
        return halves.get(unit)
    if re.fullmatch("[一二两三四五六七八][二两三四五六七八九]", count):  # 两三天: two or three days
        near, far = (reckon.shifted(unit, now.today, sign * _number(n)) for n in count)
        return reckon.between(near, far, wording)
    number = sign * _number(count)
    if unit == "year" and abs(number) > 200:
        return None  # 2020年前 is "before 2020"
    return reckon.away(unit, now.today, number, wording)


@rules.reads(rf"(?P<way>最近|过去的?|未来|接下来的?|(?<![附将接])近|这(?=[几两])){_COUNT}{_UNIT}")
def _up_to_today(match: re.Match[str], now: Moment) -> Stretch:
    count = (
        4 if "几" in match["count"] else 0.5 if match["count"] == "半" else _number(match["count"])
    )
    days = {"day": 1, "week": 7, "month": 30, "year": 365}[_UNITS[match["unit"]]] * count
    sign = 1 if "来" in match["way"] else -1
    return reckon.between(reckon.day(now.today), reckon.day(now.today, sign * round(days)))


@rules.reads(rf"{_STEP}{_WEEK}(?:(?P<end>的?周末|末)|(?:的?{_WEEK})?{_WEEKDAY})?(?![围边年岁])")
def _stepped_week(match: re.Match[str], now: Moment) -> Stretch:
    if match["end"]:
        return reckon.weekend(now.today, _step(match))
    whole = reckon.week(now.today, _step(match))
    return reckon.day(whole.first, _weekday(match)) if match["weekday"] else whole


@rules.reads(rf"(?<![{_NUMERAL}个每]){_WEEK}{_WEEKDAY}")
def _bare_weekday(match: re.Match[str], now: Moment) -> Stretch | None:
    nearby = match.string[max(0, match.start() - 6) : match.end() + 6]
    if now.tense is None and _HABIT.search(nearby):
        return None
    return reckon.weekday(now.today, _weekday(match), now.tense)


@rules.reads("(?<![个每])周末")
def _the_weekend(match: re.Match[str], now: Moment) -> Stretch | None:
    if now.tense is None or re.search("[常总都般]|喜欢", match.string[match.end() :][:6]):
        return None  # a habit
    return reckon.weekend(now.today, -(now.tense == "past" and now.today.weekday() < 5))


@rules.reads(rf"{_STEP}月(?![亮饼球])(?:的?{_DAY}|{_PART})?")
def _stepped_month(match: re.Match[str], now: Moment) -> Stretch | None:
    whole = reckon.month(now.today, _step(match))
    if match["day"]:
        return reckon.day(whole.first.replace(day=_number(match["day"])))
    return _part(match, whole)


@rules.reads(rf"(?<![{_NUMERAL}个每正腊岁])(?P<unit>[月年])(?P<part>初(?![{_NUMERAL}中])|底|末)")
def _part_of_this(match: re.Match[str], now: Moment) -> Stretch | None:
    return _part(match, reckon.shifted(_UNITS[match["unit"]], now.today, 0))


@rules.reads(rf"(?:{_YEAR}的? ?)?{_MONTH}(?:{_DAY}|(?P<bare>{_SMALL})(?![{_NUMERAL}\w]))")
def _date(match: re.Match[str], now: Moment) -> Stretch | None:
    month, day = _number(match["month"]), _number(match["day"] or match["bare"])
    if number := _year(match, now):
        return _dated(match, reckon.day(date(number, month, day)))
    return fixed(reckon.day_of_year(now, month, day))


@rules.reads(rf"(?:{_YEAR}的? ?)?{_MONTH}(?! ?{_SMALL} ?[日号]|初[{_NUMERAL}])份?{_PART}?")
def _named_month(match: re.Match[str], now: Moment) -> Stretch | None:
    month = _number(match["month"])
    if number := _year(match, now):
        return _part(match, _dated(match, reckon.month(date(number, month, 1))))
    return _part(match, fixed(reckon.month_of_year(now, month)))


@rules.reads(rf"{_YEAR}(?![轻纪龄级])(?:的?(?P<season>[{_SEASONS}])[天季]|年?(?P<part>初|底|末))?")
def _named_year(match: re.Match[str], now: Moment) -> Stretch | None:
    number = _year(match, now) or now.today.year
    if match["season"]:
        return _dated(match, reckon.season(number, _SEASONS.index(match["season"])))
    return _part(match, _dated(match, reckon.year(date(number, 1, 1))))


@rules.reads(rf"(?P<step>[上下这])个(?P<season>[{_SEASONS}])[天季]")
def _stepped_season(match: re.Match[str], now: Moment) -> Stretch | None:
    step = _step(match)
    facing = Moment(now.today, "past" if step < 0 else "future" if step else now.tense)
    return reckon.season_of_year(facing, _SEASONS.index(match["season"]), current=not step)


@rules.reads(
    rf"(?:^|(?<=[我在，。]))(?P<day>{_SMALL})号(?=那天|当天|[上下中]午|[早晚]上|[要去有我的])"
)
def _day_of_month(match: re.Match[str], now: Moment) -> Stretch | None:
    return reckon.day_of_month(Moment(now.today, now.tense or "future"), _number(match["day"]))
