"""Times of day and lengths of time as people say them. Dates are left to `find_periods`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from lumen_memory._when import find_periods
from lumen_mind._tools.numerals import ENGLISH, HAN_WHOLE, UNDER_100, plainly, value_of
from lumen_mind._tools.recurrence import find_rule, next_after, short_gap

GAP = "\x1f"  # stands where a time was cut out of a text
_LONGEST = timedelta(days=3660)

_HOUR = r"(?:\d\d?(?!\d)|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
_HALF_DAY = r"(?: ?(?P<half>[ap])\.?m\b\.?)"
_LEAD_IN = r"(?:\b(?P<lead>at|by|for|around|from|to|until|till) (?:about |around |like )?|@ ?)"
_HAN_NUMBER = rf"(?:\d{{1,4}}(?:\.\d+)?|{HAN_WHOLE})"
_CLOCKS = [
    re.compile(pattern, re.I | re.A)
    for pattern in (
        rf"{_LEAD_IN}?\b(?:a )?(?P<offset>half|quarter|(?:\d\d?|{UNDER_100})(?= past| min)|"
        r"(?<=at )(?:five|ten|twenty(?:.five)?|5|10|20|25))(?: minutes?)?[ -]"
        rf"(?P<way>past|after|to)[ -](?P<hour>{_HOUR}|noon|midnight){_HALF_DAY}?",
        rf"{_LEAD_IN}?\b(?P<offset>half) (?P<hour>{_HOUR}){_HALF_DAY}?",
        rf"{_LEAD_IN}?(?<![\d:.$£€])(?P<hour>\d\d?)(?::|(?:\.|h| ?)(?=\d\d ?[ap]\.?m\b)|"
        rf"(?(lead)[.h ]|(?!)))(?P<minute>\d\d)(?::\d\d)?(?!\d| ?min){_HALF_DAY}?",
        r"\b(?P<lead>at) (?P<hour>0\d|[12]\d|\d)(?P<minute>[0-5]\d)\b(?! [A-Z]\w+ (?:st|r|ave))",
        rf"{_LEAD_IN}?\b(?P<hour>{_HOUR})[ -](?:oh? (?=\w)|(?=t[ehw]|f[io]|eleven|\w+teen))"
        rf"(?P<minute>{UNDER_100})(?! min| sec){_HALF_DAY}?",
        rf"{_LEAD_IN}?(?<![\w.:])(?P<hour>{_HOUR})(?: ?o'? ?clock|(?= ?[ap]\.?m\b)|ish\b|"
        rf"(?= in the (?:morn|after|even)| at night| tonight)){_HALF_DAY}?",
        rf"{_LEAD_IN}?(?:\b12 )?\b(?P<hour>noon|midday|midnight)\b",
        rf"\b(?P<lead>at|around) (?:about |like )?(?P<hour>{_HOUR})"
        r"(?![%/-]|\.\d|st|nd|rd|th| (?:min|hour|sec|day|week|percent|degree|\w+ (?:street|road)))",
        rf"(?:\b(?:for|to|by|from|until|till|(?<=make )it|(?<=make )that) |^)(?P<hour>{_HOUR})"
        rf"(?=\s*(?:$|[,!?{GAP}]|\.(?!\d)|-\d)| (?:tomorrow|today|on|every|instead|please"
        r"|this|next|to"
        r"|until|till|and|\w+days?)\b)",
        rf"(?P<way>差)(?P<offset>一刻|{_HAN_NUMBER})分?(?P<hour>\d\d?|十[一二]?"
        r"|[一二两三四五六七八九])点",
        r"(?<![\d.])(?P<hour>\d\d?|二?十[一二三四]?|[零一二两三四五六七八九]) ?(?:点钟?|时(?=\d))"
        r"(?![儿点])(?:(?P<offset>半|[一三]刻)|(?P<way>差)?过?(?P<minute>\d\d?|"
        r"[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九]"
        r"|[一二三四五六七八九](?=分))分?|整)?(?:左右|的时候)?",
    )
]
# The hour that a part of the day stands for, when no other is given.
_PARTS = {
    "morning|first thing|早上|早晨|清晨|一早|[今明每]早": 8,
    "上午": 9,
    "凌晨|半夜": 1,
    "lunch ?time|中午": 12,
    "afternoon|下午": 15,
    "evening|dinner ?time|傍晚": 18,
    "night|晚上|夜里|[今明每]晚": 20,
    "bedtime": 22,
}
_PART = re.compile(rf"(\bin the |\bthis |\bat |\bto(?=night))?({'|'.join(_PARTS)})s?", re.I)
_SECONDS = {"s": 1, "秒": 1, "m": 60, "分": 60, "刻": 900, "h": 3600, "小": 3600, "钟": 3600}
_SECONDS |= {"d": 86400, "天": 86400, "w": 604800, "周": 604800, "星": 604800}
_VAGUE = {"a": 1, "an": 1, "the": 1, "half": 0.5, "半": 0.5, "couple": 2, "few": 3, "quarter": 0.25}
_AMOUNT = re.compile(
    rf"(?:\b(?:a (?=couple|few|quarter|half))?(?P<vague>half|couple|few|quarter|an?|the(?= day b))"
    rf"(?: of)?(?: an?)? |(?<![\d.:])(?P<count>\d{{1,9}}(?:\.\d+)?|{ENGLISH})(?P<more> and a half)?"
    r"(?: more)?[ -]?)(?P<unit>sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|(?<=\d)[hms])s?\b"
    r"(?P<extra> and a half)?"
    rf"|(?P<han>{_HAN_NUMBER}|半) ?个?(?P<han_more>半)?个?"
    r"(?P<han_unit>秒钟?|分钟|分(?=[\d一二三四五十半]|[之以]?后)|刻钟|小时|钟头|天|周"
    r"|星期)(?P<han_extra>半)?",
    re.I | re.A,
)


@dataclass(frozen=True)
class When:
    rest: str = ""  # the text, with a `GAP` for each part that was understood
    day: date | None = None
    clock: time | None = None
    exact: bool = False  # whether `clock` can't mean twelve hours later
    part: int | None = None
    delay: timedelta | None = None  # "in ten minutes"
    length: timedelta | None = None  # "for ten minutes"
    early: timedelta | None = None  # "ten minutes before"
    until: time | None = None
    rule: str = ""

    @property
    def timed(self) -> bool:
        return bool(self.clock or self.delay or self.part or short_gap(self.rule))

    def __bool__(self) -> bool:
        return bool(self.timed or self.day or self.rule)

    def over(self, earlier: "When") -> "When":
        """An answer's parts, with what the first request gave of the rest."""
        return replace(
            self if self.clock else replace(self, clock=earlier.clock, exact=earlier.exact),
            day=self.day or earlier.day,
            part=self.part or earlier.part,
            rule=self.rule or earlier.rule,
            length=self.length or earlier.length,
            early=self.early or earlier.early,
        )

    def moment(self, now: datetime, *, waking: bool = False, near: time | None = None) -> datetime:
        """The naive local time that is meant. It is past only if a past day or hour was named."""
        local = now.replace(tzinfo=None)
        if step := self.delay or (None if self.clock else short_gap(self.rule)):
            return (now + step).astimezone().replace(tzinfo=None)
        options = [datetime.combine(self.day or now.date(), t) for t in self._times(waking, near)]
        if self.rule:
            start = options[0] - (self.early or timedelta())
            return next_after(re.sub(r";INTERVAL=\d+", "", self.rule), start, local) or start
        if self.day and (self.part or 0) >= 20 and options[0].hour < 5:
            options = [options[0] + timedelta(days=1)]  # "tonight at one" is tomorrow's date
        elif not self.day:
            options.append(options[0] + timedelta(days=1))
        ahead = [option for option in options if option > local]
        chosen = (ahead[0] if self.day else min(ahead)) if ahead else options[0]
        return chosen - (self.early or timedelta())

    def _times(self, waking: bool, near: time | None) -> list[time]:
        """What the clock time may mean, the likeliest first."""
        if not self.clock:
            return [time(self.part) if self.part else near or time(9)]
        if self.exact:
            return [self.clock]
        hour = self.clock.hour % 12
        early, late = self.clock.replace(hour=hour), self.clock.replace(hour=hour + 12)
        if self.part == 12:
            return [early if hour >= 10 else late]
        if self.part:
            small_hours = self.part >= 20 and hour < 5
            return [early if self.part < 12 or small_hours else late]
        if near:
            return [min(early, late, key=lambda option: abs(option.hour - near.hour))]
        if waking and hour >= 4:
            return [early] if self.day is None and hour <= 9 else [early, late]
        return [late] if hour < 6 else [late, early] if hour == 6 else [early, late]


@dataclass(frozen=True)
class _Piece:
    kind: str
    start: int
    end: int
    fields: dict[str, Any]


def find_when(text: str, now: datetime, anchor: int = 0) -> When:
    """Where the text gives two days or two times, the one nearer to `anchor` is taken."""
    plain = plainly(text)
    pieces: list[_Piece] = []
    if found := find_rule(plain):
        pieces.append(_Piece("rule", *found[1], {"rule": found[0]}))
    dates = list(_dates(plain, now))
    # 周三三点 must lose its day before its hour can be read.
    undated = _blanked(plain, [*pieces, *(d for d in dates if not plain[d.end - 1].isascii())])
    clocks = list(_clocks(undated))
    lengths = list(_lengths(_blanked(plain, [*pieces, *clocks])))
    pieces += clocks + lengths
    pieces += [day for day in dates if not any(_overlap(day, piece) for piece in pieces)]

    def describes(piece: _Piece) -> bool:
        """As in "the 3 pm meeting" and "tickets for Friday"."""
        before = re.search(r"\b(?:the|my|about|for|of) $", plain[: piece.start], re.I)
        return bool(before or re.match("的|'s", plain[piece.end :]))

    def distance(piece: _Piece) -> int:
        between = plain[min(piece.end, anchor) : max(piece.start, anchor)]
        return len(between) + 40 * len(re.findall("[,.;，。]", between)) + 60 * describes(piece)

    chosen = {piece.kind: piece for piece in sorted(pieces, key=distance, reverse=True)}
    if "delay" in chosen and "clock" in chosen:
        del chosen[max(chosen["delay"], chosen["clock"], key=distance).kind]
    day, clock = chosen.get("day"), chosen.get("clock")
    if day and clock and anchor and describes(day) and day.start > max(anchor, clock.end) + 6:
        del chosen["day"]
    if "delay" in chosen:
        chosen.pop("day", None)
    fields = {key: value for piece in chosen.values() for key, value in piece.fields.items()}
    cuts = [piece for piece in chosen.values() if piece.kind != "length"]
    if clock:
        for later in clocks:
            joined = re.match(r" ?(?:[-–到至]|to |until |till )", plain[clock.end : later.end])
            if joined and 0 <= later.start - clock.end <= 3:
                fields["until"] = later.fields["clock"]
                start, end = clock.fields["clock"], later.fields["clock"]
                if later.fields["exact"] and not clock.fields["exact"]:  # "from 7 to 9 pm"
                    hours = (end.hour - start.hour) % 12
                    fields |= {"clock": start.replace(hour=(end.hour - hours) % 24), "exact": True}
                cuts.append(replace(later, start=clock.end))
    if "delay" not in chosen:
        cuts += _add_part(plain, fields, cuts, now.date())
    return When(re.sub(f"{GAP}+", GAP, _blanked(text, cuts)), **fields)


def without_lengths(text: str) -> str:
    return re.sub(f"{GAP}+", GAP, _blanked(text, list(_lengths(plainly(text)))))


def _add_part(text: str, fields: dict[str, Any], cuts: list[_Piece], today: date) -> list[_Piece]:
    for match in _PART.finditer(text):
        piece = _Piece("part", match.start(), match.end(), {})
        beside = any(c.start - 1 <= piece.end and piece.start <= c.end + 1 for c in cuts)
        if match[1] or beside or not (cuts or match[2].isascii()):
            fields["part"] = next(h for p, h in _PARTS.items() if re.match(p, match[2], re.I))
            if re.match("this|to|今", match[0], re.I):
                fields.setdefault("day", today)
            return [piece]
    return []


def _dates(text: str, now: datetime) -> Iterator[_Piece]:
    for period in find_periods(text, now, prefer="future"):
        start, end = period.span
        named = re.search(r"\d{4}", text[start:end]) and (period.last - period.first).days > 300
        if (not named and (period.last - period.first).days < 7) or period.relative:
            day = max(period.first, now.date()) if period.last >= now.date() else period.first
            lead = re.search(r"\b(?:on|by) $", text[:start], re.I)
            yield _Piece("day", lead.start() if lead else start, end, {"day": day})


def _clocks(text: str) -> Iterator[_Piece]:
    for pattern in _CLOCKS:
        for match in pattern.finditer(text):
            # 早一点 is "a little earlier".
            little = match[0] == "一点" and not re.search(
                f"[午晨夜天{GAP}]$|^$", text[: match.start()]
            )
            if not little and (fields := _clock(match.groupdict())):
                yield (piece := _Piece("clock", match.start(), match.end(), fields))
                text = _blanked(text, [piece])


def _clock(found: dict[str, str | None]) -> dict[str, Any] | None:
    word, half = (found["hour"] or "").lower(), (found.get("half") or "").lower()
    if word == "midnight" and not found.get("offset"):
        return {"clock": time(0), "exact": True, "part": 22}
    named = {"noon": 12, "midday": 12, "midnight": 0}
    hour = named[word] if word in named else int(value_of(word))
    amount = (found.get("offset") or found.get("minute") or "0").lower()
    shares = {"half": 30, "半": 30, "quarter": 15, "一刻": 15, "三刻": 45}
    minute = shares.get(amount) or int(value_of(amount))
    if hour > 24 or minute > 59:
        return None
    exact = bool(half) or word in named or not 0 < hour <= 12 or word.startswith("0")
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    minutes = hour * 60 + (-minute if found.get("way") in ("to", "差") else minute)
    return {"clock": time(*divmod(minutes % 1440, 60)), "exact": exact}


def _lengths(text: str) -> Iterator[_Piece]:
    runs: list[tuple[int, int, float]] = []
    for match in _AMOUNT.finditer(text):
        word = (match["vague"] or match["count"] or match["han"]).lower()
        count = float(_VAGUE.get(word) or value_of(word))
        count += 0.5 * any(match[name] for name in ("more", "extra", "han_more", "han_extra"))
        seconds = count * _SECONDS[(match["unit"] or match["han_unit"])[0].lower()]
        if runs and re.fullmatch(",? ?(?:and )?|零", text[runs[-1][1] : match.start()]):
            runs[-1] = (runs[-1][0], match.end(), runs[-1][2] + seconds)
        else:
            runs.append((match.start(), match.end(), seconds))
    for start, end, seconds in runs:
        if not 0 < seconds <= _LONGEST.total_seconds():
            continue
        before = re.search(
            r"(?:\b(?:in|after|for|by) (?:about |like )?|提前|再?过)?$", text[:start], re.I
        )
        after = re.match(
            r"(?: from now| later|'? time| before(?:hand)?| earl(?:y|ier)| ahead| in advance"
            r"|[之以]?后)?",
            text[end:],
            re.I,
        )
        assert before and after  # both patterns match the empty text
        marks = f"{before[0]}|{after[0]}".lower()
        kind = "delay" if re.search(r"^in |after|过|from now|later|后", marks) else "length"
        kind = "early" if re.search("提前|before|earl|ahead|advance", marks) else kind
        if (
            kind == "delay"
            and seconds % 86400 == 0
            and not re.search(r"hour|[\d ]h|小时", text[start:end])
        ):
            continue  # whole days are a date, and may come with a time of day
        yield _Piece(kind, before.start(), end + after.end(), {kind: timedelta(seconds=seconds)})


def _overlap(one: _Piece, other: _Piece) -> bool:
    return one.start < other.end and other.start < one.end


def _blanked(text: str, pieces: list[_Piece]) -> str:
    for piece in pieces:
        text = text[: piece.start] + GAP * (piece.end - piece.start) + text[piece.end :]
    return text
