"""Echo's identity and its standing instructions: they take effect at once, and last."""

from collections.abc import Callable
from dataclasses import replace

from lumen_common import Language, word_class
from lumen_common import say as say_in
from lumen_common.numbers import ordinal
from lumen_common.text import content_words, folded, is_chinese, sentences, shortened
from lumen_memory.profile import is_name_of
from lumen_memory.store import (
    INSTRUCTION,
    USER,
    Record,
    Store,
    facts_on,
    get_record,
    identity,
    list_records,
    put_record,
    remove_record,
    set_identity,
)
from lumen_mind.dialogue import Answer, Turn
from lumen_mind.learn import as_sentence, turned
from lumen_mind.reply import Style
from lumen_mind.session import Session
from lumen_mind.tools import undoable
from lumen_mind.understand import Part, Reader, Reading, Span

MAX_CHARACTERS = 240
_SURE, _MAY_DROP = 0.8, 0.02
_KEYS = {"name": "name", "creator": "creator", "place": "place", "address": "address_as"}
# A new rule of one of these groups takes the place of the old.
_RIVALS = (("rule.shorter", "rule.longer"), ("rule.english", "rule.chinese"))
_RULES = ("rule", "rule.start", "rule.end", "rule.plain", *_RIVALS[0], *_RIVALS[1])


class Instructions:
    ACTS = (
        *(f"{verb}.{key}" for verb in ("set", "ask") for key in _KEYS),
        *(*_RULES, "rule.drop", "ask.rules"),
    )

    def __init__(self, store: Store, reader: Reader, fit: Callable[[list[str]], bool]) -> None:
        """`fit` tells whether these instructions all have room in the prompt."""
        self._store, self._reader, self._fit = store, reader, fit

    def handle(self, part: Part, turn: Turn) -> Answer | None:
        verb, _, key = part.act.partition(".")
        if verb == "ask":
            return self._tell(_KEYS.get(key, ""), turn)
        if not turn.entry:
            return Answer("instruct", turn.cannot_keep())
        with undoable(self._store, turn.entry.id):
            if part.act == "rule.drop":
                return Answer("instruct", turn.say(self._drop(part)))
            if self._takes_back(part):
                named = replace(part, slots={"what": part.slots["text"]})
                return Answer("instruct", turn.say(self._drop(named)))
            if verb == "rule":
                whole = _in_its_sentence(part, turn.reading)
                return Answer("instruct", turn.say(self._add(whole, turn.entry.id, turn.language)))
            if not (value := part.slot("text")):
                return None
            set_identity(self._store, _KEYS[key], value, turn.entry.id)
        return Answer("instruct", _wording(_KEYS[key], value, turn), keywords=[value])

    def listing(self, language: Language) -> str:
        rules = [record.data["text"] for record in list_records(self._store, INSTRUCTION)]
        numbered = "\n".join(f"{number}. {rule}" for number, rule in enumerate(rules, 1))
        return numbered or say_in(language, "instructions.none")

    def style(self) -> Style:
        """What code can keep of the instructions. A later one overrides an earlier one."""
        style = Style()
        for record in list_records(self._store, INSTRUCTION):
            for part in self._read(record):
                match part.act:
                    case "rule.start":
                        style.opener = self._phrase(part)
                    case "rule.end":
                        style.sign_off = self._phrase(part)
                    case "rule.english" | "rule.chinese":
                        style.language = "en" if part.act == "rule.english" else "zh"
                    case "rule.plain":
                        style.no_emoji = True
                    case "rule.longer":
                        style.sentences, style.long = 0, True
                    case "rule.shorter":
                        style.sentences, style.long = ordinal(part.slot("sentences")) or 1, False
        return style

    def speaker(self, turn: Turn, session: Session) -> str | None:
        """Who says this turn. Until the owner has a name, whoever gives theirs is the owner."""
        for part in turn.reading.of("speaker"):
            if part.confidence > 0.7 and (name := part.slot("text").title()):
                own = facts_on(self._store, [USER], ["name"], newest=9)
                is_owner = all(is_name_of(name, fact.value) for fact in own)
                is_owner |= folded(name) in word_class("myself")
                session.speaker = None if is_owner else name
        return session.speaker

    def _read(self, rule: Record) -> list[Part]:
        return self._reader.read(rule.data["text"]).of(*_RULES)

    def _phrase(self, part: Part) -> str:
        """The words, or the user's name if that is what they stand for."""
        words = part.slot("text")
        if content_words(words) in (["name"], list("名字")):
            return "".join(f.value for f in facts_on(self._store, [USER], ["name"], newest=1))
        return words

    def _tell(self, key: str, turn: Turn) -> Answer | None:
        if not key:
            return Answer("memory.answer", self.listing(turn.language))
        known = identity(self._store)
        if key == "address_as" and (names := facts_on(self._store, [USER], ["name"], newest=1)):
            known.setdefault(key, names[0].value)
        if key not in known:
            return Answer("memory.unknown", turn.say(f"instructions.no_{key}"))
        return Answer("memory.answer", _wording(key, known[key], turn), keywords=[known[key]])

    def _add(self, part: Part, entry: str, language: Language) -> str:
        """Returns the key of the reply."""
        text = as_sentence(shortened(part.text, MAX_CHARACTERS))
        if part.act in _RIVALS[0] and not part.slot("sentences"):  # "too long!" is no rule as it is
            spoken: Language = "zh" if is_chinese(part.text) else language
            text = say_in(spoken, f"instructions.{part.act.removeprefix('rule.')}")
        rivals = next((group for group in _RIVALS if part.act in group), ())
        rules = list_records(self._store, INSTRUCTION)
        outdated = [
            rule
            for rule in rules
            if rule.data["text"] == text or any(p.act in rivals for p in self._read(rule))
        ]
        if not self._fit([*(rule.data["text"] for rule in rules if rule not in outdated), text]):
            return "instructions.too_many"
        for rule in outdated:
            remove_record(self._store, rule)
        put_record(self._store, INSTRUCTION, {"text": text}, entry=entry)
        return "instructions.will_do"

    def _takes_back(self, part: Part) -> bool:
        """Words that Echo already adds are more likely named to stop it than to ask again."""
        if part.act not in ("rule.start", "rule.end") or part.chance("rule.drop") <= _MAY_DROP:
            return False
        style = self.style()
        in_force = style.opener if part.act == "rule.start" else style.sign_off
        return bool(in_force) and folded(in_force) == folded(part.slot("text"))

    def _drop(self, part: Part) -> str:
        rules = list_records(self._store, INSTRUCTION)
        if address := get_record(self._store, "identity:address_as"):
            rules.insert(0, address)
        if what := {*content_words(part.slot("what"))}:
            texts = (rule.data.get("text") or rule.data["value"] for rule in rules)
            shared = [len(what & {*content_words(text)}) for text in texts]
            rules = [rules[shared.index(max(shared))]] if any(shared) else []
        elif not part.slot("all"):
            rules = rules[-1:]
        for rule in rules:
            remove_record(self._store, rule)
        return "instructions.dropped" if rules else "instructions.no_such"


def _in_its_sentence(part: Part, reading: Reading) -> Part:
    """A rule is kept whole, unless its sentence surely does something else too."""
    ranges = (s for s in sentences(reading.text) if s[0] < part.span.end and part.span.start < s[1])
    start, end = next(ranges, (part.span.start, part.span.end))
    span = Span(start, max(end, part.span.end), reading.text[start : max(end, part.span.end)])
    others = (each for each in reading.parts if each is not part and each.span.distance(span) < 0)
    return part if any(each.confidence > _SURE for each in others) else replace(part, span=span)


def _wording(key: str, value: str, turn: Turn) -> str:
    return turn.say(f"instructions.{key}", value=turned(value) if key == "place" else value)
