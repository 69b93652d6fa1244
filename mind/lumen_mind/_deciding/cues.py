"""Reads from the user's words all that `recall/` and `reply/` are told of them."""

import re

from lumen_memory._log import Entry
from lumen_mind._deciding.forms import read_form
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import is_question
from lumen_mind._learning.claims import is_request
from lumen_mind._learning.learner import Learner
from lumen_mind.cues import Cues

_WHEN = re.compile(
    r"\b(?:when|how long|wh(?:at|ich) (?:date|day|month|year))\b|时候|哪[天年]|多久", re.I
)
_ORDER = re.compile(r"\b(?:date|day|month|year|first|last|recent\w*)\b", re.I)
_CLOCK = lex.cue(
    "today tonight tomorrow now date season this_(?:week|month|year) how_old ago",
    "今天 现在 明天 今年 几点",
)
_ADVICE = lex.cue(
    "(?:should|could|shall)_(?:i|we) recommend suggest\\w* ideas tips",
    "怎么办 建议 推荐 什么好 点什么",
)
_FOOD = lex.cue("eat cook bake dinner lunch breakfast supper snack recipe", "吃 菜 饭")
_AGAIN = lex.cue("again repeat you_(?:just_)?(?:say|said)", "再说 重复 你刚才?说")


def read_cues(text: str, chinese: bool) -> Cues:
    end = text[-600:]
    question = is_question(end[-200:])
    asks = question or is_request(end)
    advice = asks and bool(_ADVICE.search(end))
    return Cues(
        "zh" if chinese else "en",
        read_form(text),
        question,
        advice,
        food=advice and bool(_FOOD.search(end)),
        again=asks and bool(_AGAIN.search(end)),
        when=bool(_WHEN.search(text)),
        order=bool(_ORDER.search(text)),
        clock=question and bool(_CLOCK.search(end)),
    )


def tells_something(learner: Learner, entry: Entry, words: str) -> bool:
    """Whether these words of an earlier turn are worth recalling."""
    asks = is_question(words) or is_request(words) or entry.data.get("directive")
    return not (asks or learner.is_pretence(entry))
