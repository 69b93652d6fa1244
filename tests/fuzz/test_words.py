"""Sentences with words swapped, dropped or made absurd never make a reader of words fail."""

import re
from datetime import datetime
from fractions import Fraction

from hypothesis import strategies as st

from lumen_common.dates import find_periods, made_absolute
from lumen_common.sums import calculate
from lumen_common.text import is_chinese
from lumen_common.times import read_time, rule_name, starts
from lumen_device.voice.clauses import LONGEST, Clauses
from lumen_device.voice.speakable import speakable
from lumen_memory.store import append
from lumen_mind.dialogue import Turn
from lumen_mind.tools import Toolbox, ToolMemory
from lumen_mind.understand import Part, Reading, Span

TIMES = [
    "Remind me in 3 hours and twenty minutes to stir the jam",
    "Remind me every other Tuesday and Friday at half past 7 pm to practise",
    "Remind me on the 31st of every month at 9:05 to pay",
    "Set an alarm every 2 weeks from 29 February 2028 at quarter to six",
    "Set a timer for one and a half minutes",
    "Put rowing in my calendar next Monday from 7 to 9 pm for 2 hours",
    "How many days until 3/14/2029?",
    "I sailed 5 years ago, in the first week of last March, between 2019 and 2021",
    "下个月三十一号下午两点半提醒我交费",
    "每隔3天晚上十点一刻提醒我浇花",
    "每周一到周五差十分八点叫我",
    "两个半小时后提醒我，2030年2月28日，十二天前，去年第一季度",
]
SUMS = [
    "What is 15% of (2.5 + 7) * 3 ^ 2 / 4 mod 5!",
    "the square root of one hundred and forty four minus half of that",
    "Add up 1,200, three quarters and 2 million, then the average of 3, 4 and 5",
    "三千零五点二乘以百分之二十再除以负三分之一的平方是多少",
]
TOLD = [
    "My aunt's dog is called Biscuit, no wait, Bramble, and she doesn't live in Hull any more.",
    'Sorry, I meant 41; he said "I am 30" but we work at the mill since May.',
    "我姐姐的猫叫团子，不对，叫汤圆，她以前住在宁波，现在不喝茶了。",
]
# Among them, letters that match others in any case, and digits of other scripts.
ODD = [*"İıſK٣²½０零〇两半万亿点.:/-%(!\n\ufffc🙂", "", "0", "00", "13", "24", "60", "0001", "9999"]
ODD += ["9" * 12, "9" * 400, "0.0", "zero", "billion", "a", "half", "mın", "frıday", "ſix", "fİve"]
NOW = st.sampled_from(
    [
        datetime(*day).astimezone()
        for day in [(2028, 2, 29, 23, 59), (2027, 12, 31), (2027, 1, 31, 12)]
    ]
)


def variations(sentences):
    split = [re.findall(r"\d+|[A-Za-z]+|.", sentence) for sentence in sentences]
    words = st.sampled_from(ODD) | st.sampled_from(sorted({word for s in split for word in s}))

    def varied(tokens, edits):
        tokens = list(tokens)
        places = [n for n, token in enumerate(tokens) if token != " "]
        for place, word in edits:
            tokens[places[place % len(places)]] = word
        return "".join(tokens)

    edits = st.lists(st.tuples(st.integers(0, 99), words), min_size=1, max_size=4)
    return st.builds(varied, st.sampled_from(split), edits)


def test_dates(fuzz):
    @fuzz(100, variations(TIMES), NOW)
    def check(text, now):
        for period in find_periods(text, now):
            assert period.first <= period.last and text[slice(*period.span)]
        assert made_absolute(text, now)


def test_times_and_repeats(fuzz):
    @fuzz(100, variations(TIMES), NOW)
    def check(text, now):
        when = read_time(text, now)
        for start in starts(when, now) if when and not when.unread else ():
            assert not start.rule or (rule_name(start.rule, "en") and rule_name(start.rule, "zh"))


def test_sums(fuzz):
    @fuzz(100, variations(SUMS))
    def check(text):
        if found := calculate(text, Fraction(-1, 3)):
            assert found.sentence("en") and found.sentence("zh")


def test_clauses_spoken(fuzz):
    @fuzz(60, variations(TOLD + SUMS + TIMES))
    def check(text):
        spans = list(iter(Clauses(text, complete=True).take, None))
        assert "".join(text[start:end] for start, end in spans) == text
        for start, end in spans:
            assert end - start <= LONGEST
            assert all(words for _, words in speakable(text[start:end], "en"))
            assert all(words for _, words in speakable(text[start:end], "zh"))


def test_any_act_with_any_slots(fuzz, store, embedder):
    """The reader may give any act, and mark any words."""
    toolbox, memory = Toolbox(store, embedder, None), ToolMemory()
    store.query("pragma synchronous = off")
    acts = st.sampled_from(
        sorted(Toolbox.ACTS.keys() - {"clock.set"}) + ["remind", "event", "alarm"] * 5
    )
    names = st.sampled_from("time time to title item which except anchor place sum what".split())
    marks = st.lists(st.tuples(names, st.integers(0, 30), st.integers(1, 60)), max_size=3)

    @fuzz(60, acts, variations(TIMES), marks)
    def check(act, text, marked):
        cuts = ((name, start, text[start : start + length]) for name, start, length in marked)
        slots = {name: (Span(at, at + len(cut), cut),) for name, at, cut in cuts if cut}
        part = Part(act, Span(0, len(text), text), slots)
        entry = append(store, "talk", None, "user", text)
        turn = Turn(Reading(text, (part,)), "zh" if is_chinese(text) else "en", entry.at, entry)
        if (answer := toolbox.handle(part, turn, memory)) and answer.question:
            answer.question.on_answer(part, turn)
        toolbox.due(memory)

    toolbox.close()
