"""Rewrites the words of a sum as an expression, one spoken step at a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from lumen_common._says import Language, say
from lumen_common.numbers import figures, plainly, with_figures
from lumen_common.sums._arithmetic import TOKEN, MalformedError, NoAnswerError, evaluate

_LONGEST, _PLACES = 2000, 6
_LAST = "@"  # the result so far
_N = r"(?:-?\d+(?:\.\d+)?%?|@)"
_RUN = rf"{_N}(?:(?: ?(?:,|and|&|、|和|跟|与) ?| )+{_N})+"
_SHARES = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_SHARES |= {"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10}
_STEP = (
    r",? (?:and )?then |,? and (?=divide|multiply|split"
    r"|double|halve|round|take|subtract)|,?(?:然后再?|再|接着)"
)
_ROUND = (
    r"round\w*(?: @)?(?: off)?(?: to)?(?: (\d) (?:decimal\w*|dp)"
    r"(?: places?)?| the nearest whole(?: number)?)?|保留(\d)位(?:小数)?|取整|4舍5入"
)
_FILLERS = (
    r"\b(?:what's|whats|what|is|are|how|much|calculate|compute|work out|tell|me|please|the|an?"
    r"|now|so|ok|okay|um|uh|er|equals?|makes?|comes? to|do|does|can|you|i|get|of us|people|persons"
    r"|friends|each|equally|evenly|ways?|these|those|numbers?|following|bill|dollars?|bucks|pounds?"
    r"|quid|euros?|yuan|rupees|vat|tax|tip|service|discount|interest|together|be|would)\b"
    r"|[$£€¥￥=?？。:\"“”]|\.(?!\d)|请问?|帮我|给我"
    r"|计?算[1一]?[下算]?|等于|是?多少钱?|[是得]几|那个|[这那](?:几个|[些串组堆列]|\d+个)数字?|这些"
    r"|[块元]钱?|的[税券]|小费|每人|[呢啊吧呀嗯呃把求是]|那(?![些])"
)
_Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]


@dataclass(frozen=True)
class Sum:
    expression: str
    value: Fraction | None = None
    problem: str = ""  # `zero`, `large`, `unreal` or `unread`
    unread: tuple[str, ...] = ()
    rounded: bool = False

    @property
    def result(self) -> str:
        if self.value is None:
            return ""
        return (
            f"{float(self.value):.6g}"
            if 0 < abs(self.value) < 1e-4
            else figures(self.value, _PLACES)
        )

    def sentence(self, language: Language) -> str:
        if self.problem:
            return say(language, f"sums.{self.problem}", words=" ".join(self.unread))
        key = (
            "sums.is" if Fraction(self.result) == self.value and not self.rounded else "sums.about"
        )
        return say(language, key, sum=self.expression, result=self.result)


def calculate(text: str, previous: Fraction | None = None) -> Sum | None:
    """The sum in the words, or None if they hold none. `previous` is what "that" means.

    A sum with a word that the grammar doesn't know is not done: the word is in `unread`.
    """
    if len(text) > _LONGEST:
        return Sum("", problem="large")
    words = _apply(_BEFORE_FIGURES, plainly(text))
    words = _apply(_SPELLING, with_figures(words))
    shown, value = "", previous
    for step in filter(str.strip, re.split(_STEP, words)):
        if value is not None and (rounding := re.fullmatch(_ROUND, step.strip(" ,"))):
            shown, value = (
                shown or figures(value),
                round(value, int(rounding[1] or rounding[2] or 0)),
            )
            return Sum(shown, value, rounded=True)
        expression = _apply(_OPERATIONS, step).replace(" ", "\0").strip("\0,")
        if re.match(r"[+×÷^]|mod|-\0", expression) or (shown and expression.startswith("-")):
            expression = _LAST + expression
        if unread := re.sub(rf"{TOKEN}|[@\0,]", " ", expression).split():
            return (
                Sum("", problem="unread", unread=tuple(unread)) if re.search(r"\d", words) else None
            )
        if _LAST in expression and value is None:
            return None
        if not re.search(r"[-+×÷^%!√∛]|mod", expression):
            return None
        exact = f"({value.numerator}÷{value.denominator})" if value is not None else ""
        last = f"({shown})" if shown else figures(value or Fraction(), _PLACES)
        shown = _spaced(expression).replace(_LAST, last)
        try:
            value = evaluate(expression.replace(_LAST, exact))
        except MalformedError:
            return None
        except NoAnswerError as error:
            return Sum(shown, problem=error.args[0])
    return Sum(shown, value) if shown else None


def _apply(rewrites: list[_Rewrite], text: str) -> str:
    for pattern, replacement in rewrites:
        text = " ".join(re.sub(pattern, replacement, text, flags=re.ASCII).split())
    return text


def _spaced(expression: str) -> str:
    return re.sub(r"(?<=[\d)%!@])([-+×÷]|mod)", r" \1 ", expression.replace("\0", ""))


def _joined(sign: str, mean: bool = False) -> Callable[[re.Match[str]], str]:
    def join(match: re.Match[str]) -> str:
        numbers = re.findall(_N, match[1] or match[2])
        whole = sign.join(numbers)
        if mean:
            return f"({whole})÷{len(numbers)}"
        return whole if match[0] == match.string else f"({whole})"

    return join


def _series(match: re.Match[str]) -> str:
    first, last = sorted(int(number) for number in match.groups() if number)
    return f"({first}+{last})×{last - first + 1}÷2"


_BEFORE_FIGURES: list[_Rewrite] = [
    (r"(?<![\d,.])(\d{1,3}(?:,\d{3})+)(?![\d]|,\d)", lambda m: m[0].replace(",", "")),
    (r"一共|总共|合计", " total "),
    (r"一半|减半|对半", " half "),
    (r"一下", ""),
    (r"百分之几|百分之多少|百分比", " percentage "),
    (r"百分之([\d.零一二两三四五六七八九十百点]+)", r" \1% "),
    (r"千分之", "1000分之"),
]
_SPELLING: list[_Rewrite] = [
    (r"(\d)块(\d\d?)(?:毛(\d)?)?(?![\d个人])", r"\1.\2\3"),
    (r"(\d)k\b", r"\1 thousand"),
    (r"[\d.]+ thousand", lambda m: with_figures(m[0])),
    (r" ?(?:per ?cent\b|个百分点|个点)", "%"),
    (
        r"\b(?:that|it|this|the (?:result|answer|total)"
        r"(?! of| for))\b|[这那]个?数字?|结果|答案|它|刚才的?|剩下的",
        " @ ",
    ),
    (r"\b(\d+) and an? half\b", r"\1.5"),
    (r"\bnegative |负", " -"),
]
_OPERATIONS: list[_Rewrite] = [
    (rf"({_N}) ?(?:%?) (?:tip|vat|tax|interest) on", r"\1 of"),
    (
        rf"(?:\S*@ )?({_N}%|{_N}) (?:tip|vat|tax|service)\b,? (?:and )?(?=divided|split|over)",
        r"\1 ; ",
    ),
    (rf"({_N}).{{0,12}}\b(?:there's|there are|we're|we are|for) ({_N}) (?:of us|people)", r"\1÷\2"),
    (rf"(?:what ?)?(?:percentage|%) (?:of ({_N}) is ({_N}))", r"\2÷\1×100"),
    (rf"({_N}) ?(?:out of|of|占|是) ?({_N}) ?(?:as a|in|的)? ?(?:percentage|%)$", r"\1÷\2×100"),
    (rf"({_N}) is what ?(?:percentage|%) of ({_N})", r"\1÷\2×100"),
    (rf"({_N}) ?[块元]?钱?,? ?(\d+)个?人 ?(?:aa制?|平摊|平分|均摊|分摊?)", r"\1÷\2"),
    (rf"^(?:split |divide )?[$£€]?({_N}) (?:split )?(\d+) ways", r"\1÷\2"),
    (r"^(?:(?:with|for|between) (\d+)(?: people| of us)?|(\d+)个人平?分)$", r"@÷\1\2"),
    (_FILLERS, " "),
    (r"(?:sum|add|total)\D*?(\d+) (?:to|through) (\d+)$|从?(\d+) ?加到 ?(\d+)(?:的和)?", _series),
    (
        rf"(?:average|mean)(?: of)? ({_RUN})|({_RUN}) ?[的取求]?平均[数值分]?",
        _joined("+", mean=True),
    ),
    (
        rf"(?:add|sum|total|tot)(?: up)?(?: of)? ({_RUN})(?: up)?"
        rf"|({_RUN}) ?,?(?:加起来|加在1起|相加|的总?和|total)(?: total)?",
        _joined("+"),
    ),
    (rf"(?:multiply|product)(?: of)? ({_RUN})|({_RUN}) ?(?:相乘|乘起来|的乘?积)", _joined("×")),
    (rf"difference between ({_N}) and ({_N})", r"\1-\2"),
    (rf"(?:subtract|take|deduct|knock) ({_N}) (?:away from|from|off of|off) ({_N})", r"\2-\1"),
    (rf"(?:take|knock) ({_N}) (?:off|away)$|^({_N}) off$", r"@-\1\2"),
    (rf"({_N}) off (?:of )?({_N})", r"\2-\1"),
    (rf"add ({_N}) (?:on )?(?:to|onto) ({_N})", r"\2+\1"),
    (rf"(?:increase|raise) ({_N}) by", r"\1+"),
    (rf"(?:decrease|reduce|cut) ({_N}) by", r"\1-"),
    (rf"(?:divide|split|share) ({_N}) (?:by |between |among |into |in )?", r"\1÷"),
    (rf"multiply ({_N}) (?:by|with)", r"\1×"),
    (
        rf"(?:(\d+) )?\b({'|'.join(_SHARES)})s?(?: of)? (?=[\d@(])",
        lambda m: f"({m[1] or 1}÷{_SHARES[m[2]]})×",
    ),
    (r"的? ?half$", "÷2"),
    (rf"\bhalve ({_N})", r"\1÷2"),
    (rf"\b(double|twice|triple) ({_N})", lambda m: f"{m[2]}×{3 if m[1] == 'triple' else 2}"),
    (r"\bdoubled?\b|翻1?[倍番]|加倍", "×2"),
    (r"的? ?(\d+)分之(\d+)", lambda m: f"{'×' * m[0].startswith('的')}({m[2]}÷{m[1]})"),
    (r"打?(\d\d?)(?:\.(\d))?折", lambda m: f"×0.{m[1]}{m[2] or ''}"),
    (r"的(\d)成", r"×0.\1"),
    (r"的?([\d.]+)倍", r"×\1"),
    (r"(?:平均)?分成?(\d+)[份期]", r"÷\1"),
    (rf"({_N}) ?(?:开根号?|开平?方|的?平方根)", r"√\1"),
    (rf"({_N}) ?的?立方根", r"∛\1"),
    (r"(?:square root|sqrt|root)(?<!cube root)(?: of)?|根号", "√"),
    (r"cube root(?: of)?", "∛"),
    (rf"\b(square|cube) (?:of )?({_N})", lambda m: f"{m[2]}^{2 if m[1] == 'square' else 3}"),
    (r"\bsquared\b|的?平方", "^2"),
    (r"\bcubed\b|的?立方", "^3"),
    (r"的? ?(\d+)次[方幂]|to (\d+)(?:th|rd|nd)(?: power)?", r"^\1\2"),
    (r"(?:raised )?to power(?: of)?|\*\*", "^"),
    (r"\bfactorial\b|的?阶乘", "!"),
    (r"\bmodulo\b", "mod"),
    (r"\b(?:plus|add(?: on)?|with(?= [\d.]+%))\b|加上?|上?涨了?|增加", " + "),
    (r"\b(?:minus|subtract|take away|take off|less)\b|减[去掉少]?|降了?|扣掉?", " - "),
    (
        r"\b(?:times|multipl(?:y|ied) by|lots of|of)\b|"
        r"(?<![a-z])x(?![a-z])|\*|乘[以上]?|的(?= ?[\d.]+%)",
        "×",
    ),
    (r"\b(?:(?:divided?|split|shared) (?:by|between|among|into)|over|out of)\b|/|除以?", "÷"),
    (r"^(.*?) ?; ?(.*)", r"(\1)\2"),
    (r"\b(?:and|total)\b|的", " "),
    (r"^× ?(?=[\d.]+%$)", "@×"),
]
