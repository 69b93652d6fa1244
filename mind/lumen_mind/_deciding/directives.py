"""Identity and standing instructions: they take effect at once, and last."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lumen_memory._records import (
    INSTRUCTION,
    Record,
    get_record,
    identity,
    put_record,
    records,
    remove_record,
    set_identity,
)
from lumen_memory._store import Store
from lumen_memory._words import content_words, sentences
from lumen_mind._deciding.styles import LONGER, SHORTER
from lumen_mind._deciding.turn import Answer, Turn, cannot_keep
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import clauses, is_question, trimmed
from lumen_mind._language.person import as_sentence, joined, turned
from lumen_mind._learning.claims import own_words
from lumen_mind._reader import Reader

MAX_CHARACTERS = 240
_FROM_NOW = (
    r"(?:(?:from (?:now|today|here)(?: on(?:wards?)?)?|as of (?:now|today)"
    r"|starting (?:now|today)|henceforth|now|从今天起|从现在起|从今以后|从现在开始|以后|今后|往后"
    r"|现在)[,， ]*)"
)
_VALUE = (
    r"[\"“'「]?([^\"”「」,，]{1,40}?)[\"”'」]?(?: (?:from (?:now|here|this \w+)(?: on)?|from today"
    r"|in future|now|instead|please))?[吧了]?$"
)
# The key, the act that must be likely (none where the words leave no doubt), and the wording.
_SETTERS = [
    (key, act, re.compile(f"{_FROM_NOW}?(?:{lead}){_VALUE}", re.I))
    for key, act, lead in (
        (
            "name",
            "",
            r"your (?:new )?name(?:'s| is| will be| shall be)(?: now)? |你的新?名字就?(?:是|叫)",
        ),
        (
            "creator",
            "",
            r"your (?:creator|maker|builder|inventor)(?:'s name)? is (?:called |named )?"
            r"|you were (?:made|created|built) by |你的(?:创造|制作|发明|开发)者(?:是|叫)",
        ),
        (
            "name",
            "name_echo",
            r"(?:i(?:'?ll| will|'?m going to|'?m gonna| want to|'d like to|'?m)?"
            r"|let's) (?:re)?(?:call|nam)(?:e|ing)? you |change your name to |answer to "
            r"|you(?:'?re| are|'ll be| will be| shall be| go by)(?: now)?(?: called| named"
            r"| known as)? |你(?:以后|现在)?就?(?:改名)?叫(?!我)做?|我?(?:以后)?就?叫你"
            r"|我?给你[改取起]个?名[字儿]?吧?就?叫|.{0,8}还是叫你",
        ),
        (
            "address_as",
            "address_as",
            r"(?:you (?:can|may|should) |just )?(?:call me|address me as|refer to me as) "
            r"|请?你?(?:可以|就)?(?:叫|喊|称呼)我为?",
        ),
        (
            "place",
            "place",
            r"(?:you(?:'re| are| live| stand| sit)(?: now| sitting| standing)? "
            r"|i(?:'ve)? put you |你(?:现在)?|我把你放)(?=on |in |at |by |在)",
        ),
    )
]
_NO_NAME = re.compile(r"(?:later|back|tomorrow|tonight|soon|crazy|then|when)$|.*[起去来点]", re.I)
_OPINIONS = ("lovely", "weird", "stupid", "funny", "boring", "wrong", "difficult", "cool", "crazy")
_RENAMING = re.compile(r"name|call|and i'?m \w+\b(?! \w)", re.I)
_LASTING = lex.cue(
    """always never from_(?:now|here|today) in_(?:the_)?future going_forward every each all_your
    whenever any_time henceforth only no_more ever stop""",
    "以后 今后 往后 每回 每次 每句 每个回答 永远 从现在 从今 总是 一律 都要 别再",
)
_EVERY_TIME = lex.cue("always every each all", "每")
_LENGTH = lex.cue(
    "long\\w* short\\w* brief\\w* wordy detail\\w* concise verbose thorough point too_much "
    "tl;?dr rambl\\w+",
    "长 短 简 啰嗦 详细 那么多",
)
_TO_ECHO = lex.cue(
    "you your replies reply answers? responses? messages? give_me tell_me call_me use speak "
    "talk say",
    "你 回答 回复 说话 叫我 用",
)
_REVOKES = lex.cue(
    "stop drop cancel remove forget no_need don't_have_to don't_need_to any_?more any_longer "
    "again revoke normal",
    "不用 取消 别再 不要再 不必",
)
_RULE = lex.cue("rules? instructions?", "规矩 指令 规则 要求")
_WHO_SPEAKS = re.compile(
    r"(?:this is|it's|you're (?:talking|speaking) (?:to|with)) (\w+)(?: speaking| talking"
    r"| here)?(?: now| again)?$|(\w+) (?:speaking|here)$"
    r"|现在是(\w{1,4}?)在?(?:跟你)?说话",
    re.I,
)


@dataclass(frozen=True)
class Directive:
    kind: str  # an identity key, `instruction` or `revoke`
    value: str


class Directives:
    def __init__(self, store: Store, reader: Reader, fit: Callable[[list[str]], bool]) -> None:
        """`fit` tells whether these instructions all have room in the prompt."""
        self._store, self._reader, self._fit = store, reader, fit

    def read(self, text: str) -> list[Directive]:
        """Changes nothing."""
        found: list[Directive] = []
        text = own_words(text[: 4 * MAX_CHARACTERS], strictly=True)
        for span in sentences(text) if len(text) <= 3 * MAX_CHARACTERS else []:
            sentence = text[slice(*span)]
            said = [c.text for c in clauses(sentence) if not c.question]
            settings = [setting for clause in said if (setting := self._setting(clause, text))]
            rule = self._rule(trimmed(sentence), sentence)
            every_time = rule and _EVERY_TIME.search(sentence)
            found += [rule] if rule and (not settings or every_time) else settings
        return found

    def apply(self, directives: list[Directive], turn: Turn) -> Answer:
        if not turn.entry:
            return cannot_keep(turn)
        with self._store.transaction():
            replies = [self._apply(directive, turn, turn.entry.id) for directive in directives]
        keywords = [d.value for d in directives if d.kind not in ("instruction", "revoke", "place")]
        return Answer("instruction", joined(list(dict.fromkeys(replies))), keywords=keywords)

    def listing(self, chinese: bool) -> str:
        rules = [record.data["text"] for record in records(self._store, INSTRUCTION)]
        if not rules:
            return (
                "你还没有给我定过规矩。"
                if chinese
                else "You haven't given me any standing instructions."
            )
        return "\n".join(f"{number}. {rule}" for number, rule in enumerate(rules, 1))

    def about_echo(self, turn: Turn) -> Answer | None:
        who, text = identity(self._store), turn.text
        if re.search(r"\b(?:made|created|built|creator|maker)\b|创造|制作|发明", text, re.I):
            key, unknown = (
                "creator",
                turn.pick("Nobody has told me who made me.", "还没有人告诉我是谁创造了我。"),
            )
        elif re.search(r"\b(?:call|address) me\b|(?:称呼|叫)我", text, re.I):
            key, unknown = (
                "address_as",
                turn.pick("You haven't told me what to call you.", "你还没告诉我怎么称呼你。"),
            )
        elif re.search(r"\bwhere\b|\broom\b|哪", text, re.I):
            key, unknown = (
                "place",
                turn.pick("You haven't told me where I am.", "你还没告诉我我在哪儿。"),
            )
        elif re.search(r"\b(?:name|named|called|call you|who)\b|名字|叫|是谁|称呼", text, re.I):
            key, unknown = "name", ""
        else:
            return None
        if key not in who:
            return Answer("identity", unknown)
        return Answer("identity", _wording(key, who[key], turn), keywords=[who[key]])

    def new_speaker(self, text: str) -> str:
        """The name of whoever says that they are speaking now; "me" is the owner."""
        for clause in clauses(text[:120])[:2]:
            if (found := _WHO_SPEAKS.match(clause.text)) and self._reader.acts(clause.text)[
                "speaker"
            ] > 0.4:
                return next(filter(None, found.groups())).capitalize()
        return ""

    def _setting(self, clause: str, text: str) -> Directive | None:
        for key, act, pattern in _SETTERS:
            if not (found := pattern.match(clause)):
                continue
            value = found[1].strip()
            if key != "place" and not self._is_a_name(value, text):
                continue
            # "You're Pip from now on" names Echo, and "you're funny" does not.
            bare = key == "name" and re.search(
                r"you(?:'?re| are) $", clause[: found.start(1)], re.I
            )
            if bare and not (
                _RENAMING.search(text) or (value[0].isupper() and re.search(_FROM_NOW, text, re.I))
            ):
                continue
            plain = (key == "address_as" and " " not in value) or re.search(
                "address|refer|名", clause
            )
            if (
                not act
                or plain
                or max(self._reader.acts(words)[act] for words in (clause, text)) > 0.2
            ):
                return Directive(key, value)
        return None

    def _is_a_name(self, value: str, text: str) -> bool:
        words = value.split()
        if (
            not 0 < len(words) <= 3
            or words[0].lower() in lex.DETERMINERS | lex.PREPOSITIONS | lex.ADVERBS
        ):
            return False
        if _NO_NAME.match(value) or re.search(rf"{re.escape(value)},? but\b", text):
            return False
        # Speech has no capitals, so there a word is judged by what it is like.
        opinion = max(self._reader.likeness(value, word) for word in _OPINIONS) > 0.62
        return not (value.islower() and opinion)

    def _rule(self, said: str, sentence: str) -> Directive | None:
        if not said or len(said) > MAX_CHARACTERS:
            return None
        scores = self._reader.acts(said)
        act, score = next(iter(scores.items()))
        polite = re.match(r"(?:can|could|would|will) you\b|[能可]", said, re.I)
        if is_question(sentence) and not polite:
            return None
        if (
            act in ("shorter", "longer")
            and _LENGTH.search(said)
            and score > 0.4
            and len(content_words(said)) <= 4
        ):
            wordings = SHORTER if act == "shorter" else LONGER
            return Directive("instruction", wordings[not said.isascii()])
        if (
            _REVOKES.search(said)
            and (act == "revoke" or scores["revoke"] > 0.2)
            and (self._revoked(said) or _RULE.search(said))
        ):
            return Directive("revoke", said)
        own_habit = re.match(
            rf"{_FROM_NOW}?(?:(?:i|we|my)\b(?!(?:'d| would)? (?:want|like|prefer|need) you)"
            r"|我(?!希望|要你|想让你))",
            said,
            re.I,
        )
        orders = scores["instruct"] + scores["address_as"] * bool(_EVERY_TIME.search(said))
        if (
            _LASTING.search(said)
            and not own_habit
            and orders > (0.2 if _TO_ECHO.search(said) else 0.45)
        ):
            return Directive("instruction", as_sentence(said))
        return None

    def _revoked(self, said: str) -> list[Record]:
        rules = records(self._store, INSTRUCTION)
        if address := get_record(self._store, "identity:address_as"):
            rules.append(address)
        if re.search(r"\b(?:all|every)\b|所有|全部", said, re.I) and _RULE.search(said):
            return rules
        words = set(content_words(_REVOKES.sub(" ", said))) - set(
            content_words("reply answer always use 回答 以后 每次")
        )
        shared = [
            len(words & set(content_words(r.data.get("text") or f"call 叫 {r.data['value']}")))
            for r in rules
        ]
        if any(shared):
            return [rules[shared.index(max(shared))]]
        return rules[-1:] if re.search(r"\b(?:that|it|this)\b|[那这]", said, re.I) else []

    def _apply(self, directive: Directive, turn: Turn, entry: str) -> str:
        store, value = self._store, directive.value
        if directive.kind == "revoke":
            rules = self._revoked(value)
            for rule in rules:
                remove_record(store, rule)
            if not rules:
                return turn.pick("I have no such instruction.", "我没有这条规矩。")
            return turn.pick("All right, I've dropped that.", "好，已经取消了。")
        if directive.kind != "instruction":
            set_identity(store, directive.kind, value, entry)
            return _wording(directive.kind, value, turn)
        rules = records(store, INSTRUCTION)
        rivals = (*SHORTER, *LONGER) if value in (*SHORTER, *LONGER) else (value,)
        outdated = [rule for rule in rules if rule.data["text"] in rivals]
        kept = [rule.data["text"] for rule in rules if rule not in outdated]
        if not self._fit([*kept, value]):
            return turn.pick(
                "I can't hold another standing instruction. Drop one first.",
                "规矩太多，我记不下了，请先取消一条。",
            )
        for rule in outdated:
            remove_record(store, rule)
        put_record(store, INSTRUCTION, {"text": value}, entry=entry)
        return turn.pick("Will do, from now on.", "好，以后都这样。")


def _wording(key: str, value: str, turn: Turn) -> str:
    return {
        "name": turn.pick(f"My name is {value}.", f"我叫{value}。"),
        "creator": turn.pick(f"My creator is {value}.", f"我的创造者是{value}。"),
        "address_as": turn.pick(f"I'll call you {value}.", f"好，我就叫你{value}。"),
        "place": turn.pick(f"I'm {turned(value)}.", f"我{turned(value)}。"),
    }[key]
