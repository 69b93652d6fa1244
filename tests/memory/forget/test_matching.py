import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_common.text import Folded, folded
from lumen_memory.forget import Words


@pytest.mark.parametrize(
    ("sought", "text", "written"),
    [
        ("Sam", "That is Sam's van.", "Sam"),
        ("Sam", "ring sam later", "sam"),
        ("rose", "Rose came by.", "Rose"),
        ("pear", "Two PEARS, please.", "PEARS"),
        ("37", "I turned 37.", "37"),
        ("6120", "call 555-6120", "6120"),
        ("Sheffield", "ﬁve days in Sheﬃeld, then home", "Sheﬃeld"),
        ("Sheﬃeld", "SHEFFIELD", "SHEFFIELD"),
        ("Maße", "die MASSE", "MASSE"),
        ("café", "the cafe\u0301 shut", "cafe\u0301"),
        ("Lindqvist", "Lind\u00adqvist", "Lind\u00adqvist"),
        ("Elm Row", "at Elm\nrow", "Elm\nrow"),
        ("b52", "座位Ｂ５２号", "Ｂ５２"),
        ("水龙头", "厨房的⽔⻰头坏了", "⽔⻰头"),
        ("李娜", "明天李娜要来", "李娜"),
        ("欧阳晓峰", "我见了欧阳\n晓峰一面", "欧阳\n晓峰"),
    ],
)
def test_a_mention(sought, text, written):
    assert [text[start:end] for start, end in Words([sought]).find(text).mentions] == [written]


@pytest.mark.parametrize(
    ("sought", "text"),
    [
        ("Sam", "the same sample"),
        ("Jan", "Janes"),
        ("Don", "Don't go."),
        ("Grant", "two grants"),
        ("Bradford", "Bradfordshire"),
        ("cafe", "café"),
        ("37", "at 9:37, 0.37 or 137"),
        ("2031", "2031-04-05"),
        ("250", "1,250 steps"),
    ],
)
def test_no_mention(sought, text):
    assert Words([sought]).find(text) == ([], [])


@pytest.mark.parametrize(
    ("sought", "text"),
    [
        ("Rose", "The price rose."),
        ("span", 'a <span class="x">b'),
        ("harbour", "[the map](maps/harbour.png)"),
        ("小雪", "今天下小雪花"),
        ("黄瓜", "早上用了黄瓜汁"),
        ("李娜", "李娜莎是老师"),
        ("高山", "提高山区的收入"),
    ],
)
def test_a_lookalike(sought, text):
    mentions, lookalikes = Words([sought], names=["李娜莎"]).find(text)
    assert not mentions and len(lookalikes) == 1


@given(st.text("aß ﬁ\u00ad⻔水İé…", max_size=8), st.text("aß ﬁ\u00ad⻔水İé…", max_size=8))
def test_a_folded_text_knows_its_way_back(before, after):
    text = Folded(f"{before}Xﬂy{after}")
    start = text.text.index("xfly")
    assert text.span(start, start + 4) == (len(before), len(before) + 3)


def test_every_radical_that_has_a_hanzi_folds_to_it():
    radicals = "".join(map(chr, [*range(0x2E81, 0x2E9A), *range(0x2E9B, 0x2EF4)]))
    assert min(folded(radicals + "".join(map(chr, range(0x2F00, 0x2FD6))))) >= "\u3400"
    assert folded("⻅⻉⻋⻓⻔⻚⻛⻜⻢⻥⻦⻩⻰") == "见贝车长门页风飞马鱼鸟黄龙"
