"""Respells a time in one small vocabulary, so that one grammar serves both languages."""

import re
from collections.abc import Callable
from functools import cache

from lumen_common.numbers import ENGLISH, HAN_WHOLE, ORDINALS, in_figures, plainly
from lumen_common.times._names import NAMES, ZONE_ALIASES
from lumen_common.times._when import Range

WEEKDAYS = "mon tue wed thu fri sat sun".split()
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
WEEKDAY, MONTH = f"(?:{'|'.join(WEEKDAYS)})", f"(?:{'|'.join(MONTHS)})"
UNIT = "(?:sec|min|hour|day|week|month|year)"
_FULL_MONTHS = """jan(?:uary)? feb(?:r?uary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)?
    sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?""".split()
_HAN_WEEK, _HAN_DAY = "(?:周|星期|礼拜)", "[一二三四五六日天1-7]"
# With nothing between them, days run in the week's order: 周五一起 and 周三天气 name one day each.
_NEXT_HAN_DAY = "(?:[、和跟到至][一二三四五六日天]|[二三四五六]|日(?![程历常]))"
_STEPS = {"上上": "2 week back", "下下": "2 week on", "上": "last", "下": "next", "明": "next"}
_STEPS |= {"去": "last", "这": "this", "本": "this", "今": "this"}
Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]


class Spelling:
    """A respelled text that knows where each of its characters came from."""

    def __init__(self, original: str) -> None:
        self.text = plainly(original)
        self._origins = [(at, at + 1) for at in range(len(self.text))]
        self._apply(_names())
        if not self.text.isascii():
            self._apply(_CHINESE)
        self._apply(_ENGLISH)

    def origin(self, start: int, end: int) -> Range:
        return self._origins[start][0], self._origins[end - 1][1]

    def _apply(self, rewrites: list[Rewrite]) -> None:
        for pattern, replacement in rewrites:
            for match in reversed([*compiled(pattern).finditer(self.text)]):
                new = replacement(match) if callable(replacement) else match.expand(replacement)
                start, end = match.span()
                if new != match[0]:
                    self._origins[start:end] = [self.origin(start, end)] * len(new)
                    self.text = self.text[:start] + new + self.text[end:]


@cache  # `re`'s own cache is small, and shared
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


@cache
def _names() -> list[Rewrite]:
    """Holidays and zones go first, since their names hold numbers and weekdays."""
    holidays = list(NAMES["holidays"])
    pattern = "|".join(f"((?<![a-z])(?:{names})(?![a-z]))" for names in holidays)
    zones = "|".join(name for name in ZONE_ALIASES if not name.isascii())
    return [
        (pattern, lambda m: f" holiday_{(m.lastindex or 0) - 1} "),
        (f"({zones})(?:时间|那边|当地时间)?", lambda m: f" zone_{[*ZONE_ALIASES].index(m[1])} "),
    ]


def _han_weekdays(match: re.Match[str]) -> str:
    step = f" {_STEPS[match[1]]} week" if match[1] else ""
    names = dict(zip("一二三四五六日天1234567", [*WEEKDAYS, "sun", *WEEKDAYS], strict=True))
    words = (f"{names[h]}{step}" if h in names else "to" for h in match[2] if h not in "、和跟")
    return f" {' '.join(words)} "


def _han_month(match: re.Match[str]) -> str:
    number = {"正": 1, "冬": 11, "腊": 12}.get(match[1]) or int(match[1])
    lunar = " lunar" * (not match[1].isdigit())
    return f"{lunar} {MONTHS[number - 1]} " if 1 <= number <= 12 else match[0]


def _ordinal(match: re.Match[str]) -> str:
    tens = {"twenty": 20, "thirty": 30}.get(match[1], 0)
    return f"{tens + ORDINALS.index(match[2]) + 1}th"


_CHINESE: list[Rewrite] = [
    (r"[一每](天|日|周|星期|个?月|年)(?=[一两二三四1-4][次遍回])", r"每\1 "),
    (r"(?:最后一|末一)个?", " last "),
    (r"(?:第|头)(\d|[一二三四五])个?", lambda m: f" {in_figures(m[1])}th "),
    (
        r"每(?:隔一?个?|两个?)(?=周|星期|礼拜)|隔周(?![一二三四五六日天])|[隔双](?=周)",
        " every other ",
    ),
    (r"工作日|平[日时]|上[班学]的?日子?", " weekday "),
    (r"(上|下下|下|这|本|今)?个?(?:周末|双休日)", lambda m: f" {_STEPS.get(m[1], '')} weekend "),
    (
        rf"(?:(上上|下下|(?<![晚早])上|(?<!一)下|这|本|今)个?)?{_HAN_WEEK}"
        rf"({_HAN_DAY}(?:{_NEXT_HAN_DAY}(?![点十刻个时]))*)",
        _han_weekdays,
    ),
    (r"廿(?=[一二三四五六七八九])|廿", "二十"),
    (r"大年(?=初|三十)|(?<![大过])年(?=初[一二三四五六七八九十])", "正月"),
    (
        r"零([一二三四五六七八九])(?![零〇一二三四五六七八九十年])(?<=点..)",
        lambda m: f"0{in_figures(m[1])}",
    ),
    (r"一(?:下|会儿?)|同一|当地|重复|以来", " "),
    (r"俩", "两"),
    (r"呢个", "这个"),
    (r"(?<=[时头钟])零", " "),
    (r"每个?季度", " every quarter "),
    (HAN_WHOLE, lambda m: in_figures(m[0])),
    (r"(\d{4})年$", r" jan 1th, \1 "),
    (r"(\d{4})年", r" \1 "),
    (r"([今明去])年", lambda m: f" {_STEPS[m[1]]} year "),
    (r"(上|下下|下|这|本|今)个?(月)(?:月(?=[底末初]))?", lambda m: f" {_STEPS[m[1]]} month "),
    (rf"(上上|下下|上|下|这|本|今)个?{_HAN_WEEK}", lambda m: f" {_STEPS[m[1]]} week "),
    (r"[农阴旧]历", " lunar "),
    (r"(\d\d?|[正冬腊])月份?(?:月(?=[底末初]))?", _han_month),
    (r"初(\d\d?)[号日]?", r" \1th lunar "),
    (rf"(?<={MONTH} )(\d\d?)(?![\d点:时号日])", r" \1th "),
    (r"(\d\d?)[号日](?!后|内)", r" \1th, "),
    (r"每个?月(?=[底末初])", " every month 月"),
    (r"(?:月|(?<=month )|(?<=" + MONTH + r" ))[底末]| last 天", " last day "),
    (r"(?:月|(?<=month )|(?<=" + MONTH + r" ))初", " 1th "),
    (r"年底", " end of year "),
    (r"大后[天日]", " in 3 day "),
    (r"大前[天日]", " 3 day ago "),
    (r"后(?:[天日]|儿个?)", " in 2 day "),
    (r"前[天日]", " 2 day ago "),
    (r"[明听](?:[天日]|儿个?|(?=[早晚朝]))", " tomorrow "),
    (r"今(?:[天日]|儿个?|(?=[早晚朝夜]))", " today "),
    (r"[昨琴寻](?:[天日]|儿个?|(?=[早晚]))", " yesterday "),
    (r"差(\d\d?)分?钟?(\d\d?)点", r" \1 min to \2 oclock "),
    (r"差1刻(\d\d?)点|(\d\d?)点差1刻", r" 15 min to \1\2 oclock "),
    (r"(\d\d?)点差(\d\d?)分?钟?", r" \2 min to \1 oclock "),
    (r"(\d\d?)[点时]半钟?", r" \1:30 "),
    (r"(\d\d?)[点时]([13])刻", lambda m: f" {m[1]}:{15 * int(m[2])} "),
    (r"(\d\d?)点(\d\d?)个字", lambda m: f" {m[1]}:{5 * int(m[2]):02} "),
    (r"(\d\d?)[点时]过?(\d\d(?!\d)|\d(?=分))分?钟?", lambda m: f" {m[1]}:{int(m[2]):02} "),
    (r"(\d\d?)(?:点钟?|时(?!间))[整正]?", r" \1 oclock "),
    (r"(\d+)个?半个?(?=小时|钟|月)", r"\1.5"),
    (r"(\d+)(分钟?|小时|天|年)半钟?", r"\1.5\2"),
    (r"半个?(?:小时|钟头?)", "30分钟"),
    (r"半个?月", "15天"),
    (r"半年", "6个月"),
    (r"半分钟", "30秒"),
    (r"([13])刻钟?", lambda m: f"{15 * int(m[1])}分钟"),
    (r"天天|每日", "每天"),
    (r"隔天|每?隔1天", "每2天"),
    (r"每隔?逢?个?", " every "),
    *(
        (rf"(?:([\d.]+) ?|(?<=every )|(?<=every other ))(?:{han})", rf" \1 {unit} ")
        for han, unit in {
            "秒钟?": "sec",
            "分钟?": "min",
            "个?(?:小时|钟头?)": "hour",
            "天": "day",
            f"个?{_HAN_WEEK}": "week",
            "个?月": "month",
            "年": "year",
        }.items()
    ),
    (r"(\d+)[次遍回]", r" \1 times "),
    (r"早晚", " morning and evening "),
    (r"早中晚", " morning and noonish and evening "),
    (r"提前|提早|往前|早(?= +[\d.]+ (?:min|hour|day|week))", " earlier "),
    (r"推迟|延[后迟长]|[往推]后|顺延|[晚迟](?= +[\d.]+ (?:min|hour|day|week))", " later "),
    (r"凌晨|清晨|天亮", " dawn "),
    (r"1?大?早[上晨]?|上[午昼]|朝早?", " morning "),
    (r"[中正晌]午|午饭", " noonish "),
    (r"下[午昼]|午后|晏昼", " afternoon "),
    (r"傍晚|黄昏|晚饭", " evening "),
    (r"午夜|半夜|深夜|夜[里间晚]?|睡觉?前", " night "),
    (r"晚[上间]?", " evenight "),
    (r"([^,，]*?)(?:除外|就?不用了?|不算|跳过$|不要|就?不响|就?算了)", r" except \1 "),
    (r"除了|除去?|不包括|不含|跳过", " except "),
    (r"[以之]?外", " "),
    (r"[以之]?后|过(?= +\d)", " later "),
    (r"[以之]?前", " before "),
    (r"接下来|未来|今后", " next "),
    (r"1?直到|截[止至]到?|[到至]", " to "),
    (r"连续|连着|持续|坚持|[一1]?共", " for "),
    (r"和|跟|以?及|还有|、", " and "),
    (r"[全整]天", " "),
    (r"现在|马上|立刻", " now "),
]

_ENGLISH: list[Rewrite] = [
    (r"(?<=[a-z])'s\b", " 's"),
    (r"\b(?:tomm?orr?ow|tmrw?|tmw|2moro|2morrow|tomoz|tomo)s?\b", "tomorrow"),
    (r"\b(?:2day|todays)\b", "today"),
    (r"\byesterdays\b", "yesterday"),
    (r"\b(?:tonight|tonite|2nite)s?\b", "today evenight"),
    (r"\blast night\b", "yesterday evenight"),
    (r"\bnxt\b", "next"),
    (r"\bwke?nd\b", "weekend"),
    (r"\beve\b", "evening"),
    (r"\balternate\b", "every other"),
    (r"\bfirst thing(?: in the morning)?\b", "breakfast time"),
    (r"\b(?:all|that|same) day\b", "all"),
    (r"(holiday_\d+) +weekend", r"\1 holidays"),
    (r"\ban hour and a quarter\b", "75 min"),
    (r"\bnightly\b", "every night"),
    (r"\barvo\b", "afternoon"),
    (r"\bb4\b", "before"),
    (r"\b(?:each|evry)\b", "every"),
    (r"\beveryday\b", "every day"),
    (r"\b(?:mid[ -]?day|(?:12 |twelve |high )noon)\b", "noon"),
    (r"\b(?:(?:12 |twelve )midnight|mid[ -]night)\b", "midnight"),
    (r"\b(?:until|till?|thru|through|up to|ending)\b|'til\b", "until"),
    (r"@", " at "),
    (r"(?<=\d)t(?=\d\d:)", " "),
    (r"(?<=[a-z\d])-?ish\b(?<!noonish)(?<!finish)", ""),
    (r"\bo'? ?clock\b|(?<=\d)o'?clock\b", " oclock"),
    (r"(?<=\d)(?:st|nd|rd)\b", "th"),
    (r"(?<=\d)(?=[a-z]{3})|(?<=[a-z]{3})(?=\d)(?<!_)(\d)|(?<=\d)([a-z]{3})", r" \1\2"),
    (r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|ur)?days\b", r"\1 weekly"),
    (r"\b(mon|tue|wed|thu|fri|sat|sun)(?:(?:s|nes|rs|ur)?day|s|rs?)?\b\.?", r"\1"),
    (rf"\b(?:{'|'.join(_FULL_MONTHS)})\b\.?", lambda m: m[0][:3]),
    (
        r"\b(?:week ?|work(?:ing)? ?|business |school )day(s?)\b",
        lambda m: "weekday" + " weekly" * len(m[1]),
    ),
    (r"\bweekends\b", "weekend weekly"),
    (r"\b(morning|afternoon|evening|night)s\b", r"\1 daily"),
    (r"\b(?:secs|seconds)\b|(?<=\d)s\b", " sec"),
    (
        rf"(?<!the )(?<!{MONTH} )\b(an?|\d+|one|ten|fifteen|[a-z]+ty|five)[ -]second\b(?! of)",
        r"\1 sec",
    ),
    (rf"\b(?:(twenty|thirty)[ -])?({'|'.join(ORDINALS)})\b", _ordinal),
    (r"\bthirtieth\b", "30th"),
    (r"\b(?:oh|zero) (\w+) hundred\b", lambda m: f"0{in_figures(m[1])}:00"),
    (ENGLISH, lambda m: in_figures(m[0])),
    (r"(?<=\d)[ -](?:oh?|0)[ -](\d)\b", r":0\1"),
    (r"(?<![a-z'])([ap])(?:\.? ?m\b\.?|(?<=\d[ap])\b\.?)", r" \1m "),
    (r"\b(?:minutes?|mins)\b|(?<=\d)(?:m\b|'(?!\w))", " min"),
    (r'(?<=\d)"', " sec"),
    (r"\b(?:hours|hrs?)\b|(?<=\d)hr\b", " hour"),
    (r"\b(day|week|month|year)s\b'?", r"\1"),
    (r"\bwks?\b", "week"),
    (r"\s\s+|[^\S ]", " "),
    (rf"(?<=\d)-(?={UNIT}\b)| (?:more|extra|full|whole) (?={UNIT}\b)", " "),
    (r"\b(?:an? )?(?:couple|pair)(?: of)?\b", "2"),
    (r"\b(?:a )?few\b", "3"),
    (
        r"\b(?:(a|\d) )?fortnights?\b",
        lambda m: f"{2 * int(m[1]) if (m[1] or 'a') != 'a' else 2} week",
    ),
    (r"\b(?:3[ -]quarters?|3/4) ?(?:of )?(?:an )?h(?:our)?\b", "45 min"),
    (r"\b(?:(?:a |1 )?quarter|1/4) ?(?:of )?(?:an )?h(?:our)?\b", "15 min"),
    (r"\b(\d+) and (?:an? |1 )?half\b", r"\1.5"),
    (r"\b(?:a )?(?:half|1/2)[ -]?(?:of )?(?:an? )?h(?:our)?\b", "30 min"),
    (r"\bhalf a min\b", "30 sec"),
    (r"\b(once|twice|\d times) (?:an?|per) (?=hour|day|week|month|year)", r"\1 every "),
    (rf"\b(?:an?|another) (?={UNIT}\b)", "1 "),
    (rf"\b(\d+) ({UNIT}) and an? half\b", r"\1.5 \2"),
    (r"\b(in|for|every) ([\d.]+) ?h(?![a-z])", r"\1 \2 hour "),
    (
        rf"(?:\bin )?\b((?:[\d.]+ {UNIT},? (?:and )?){{1,3}})(?:from (?:right )?now|hence)\b",
        r"in \1",
    ),
    (rf"(\dth (?:of )?{MONTH}) '?(1[3-9]|[2-9]\d)$", r"\1 20\2"),
    (r"\b(?:the )?day after tomorrow\b", "in 2 day"),
    (r"\b(?:the )?day before yesterday\b", "2 day ago"),
    (r"\bthe (?=(?:hour|day|week|month) (?:before|after)\b(?! next))", "1 "),
    (r"\b(?:the )?(morning|evening|night) (before|after)\b", r"\1 1 day \2"),
    (r"\b(?:the )?week after next\b", "2 week on week"),
    (r"\b(?:this coming|coming|upcoming|current)\b", "this"),
    (r"\b(?:my|our) (?=(?:week|weekend|month)\b)", "this "),
    (r"\bfollowing\b", "next"),
    (r"\beom\b", "end of month"),
    (r"\beoy\b", "end of year"),
    (r"\b(?:eod|end of (?:the )?day|close of business)\b", "5 pm"),
    (r"\s\s+", " "),
]
