"""Sentences with words swapped, dropped or made absurd never make a reader of words fail."""

import re
from datetime import datetime
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from lumen_device._voice.clauses import LONGEST, Clauses
from lumen_device._voice.speakable import speakable
from lumen_memory._log import append
from lumen_memory._when import find_periods, made_absolute
from lumen_memory._words import is_chinese
from lumen_mind._language.clauses import clauses
from lumen_mind._learning.learner import Learner
from lumen_mind._reader import Reader
from lumen_mind._request import Request
from lumen_mind._tools.calculator import calculate
from lumen_mind._tools.recurrence import find_rule, next_after, rule_name
from lumen_mind._tools.times import find_when
from lumen_mind._tools.toolbox import Toolbox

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
        find_when(text, now)
        if found := find_rule(text):
            start = now.replace(tzinfo=None)
            assert rule_name(found[0], False) and rule_name(found[0], True)
            assert next_after(found[0], start, start) > start


def test_sums(fuzz):
    @fuzz(100, variations(SUMS))
    def check(text):
        if found := calculate(text, Fraction(-1, 3)):
            assert found.sentence(False) and found.sentence(True)


def test_clauses_read_and_spoken(fuzz):
    @fuzz(60, variations(TOLD + SUMS + TIMES))
    def check(text):
        assert all(0 <= clause.span[0] < clause.span[1] <= len(text) for clause in clauses(text))
        spans = list(iter(Clauses(text, complete=True).take, None))
        assert "".join(text[start:end] for start, end in spans) == text
        for start, end in spans:
            assert end - start <= LONGEST
            assert all(words for _, words in speakable(text[start:end], "en"))
            assert all(words for _, words in speakable(text[start:end], "zh"))


@pytest.mark.parametrize("sentences", [TIMES, TOLD], ids=["requests", "news"])
def test_whole_turns(fuzz, store, embedder, sentences):
    toolbox, learner = Toolbox(store, embedder), Learner(store, Reader(embedder))
    store.query("pragma synchronous = off")

    @fuzz(12, variations(sentences))
    def check(text):
        entry = append(store, "talk", None, "user", text)
        assert all(fact.quote for fact in learner.learn(entry))
        vector, now = embedder.embed([entry.text])[0], store.clock.now()
        toolbox.reset()
        toolbox.handle(Request(entry.text, is_chinese(text), now, vector, entry.id, None))
        toolbox.due()

    toolbox.close()
