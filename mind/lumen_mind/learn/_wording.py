"""Words a fact as Echo would say it."""

from dataclasses import replace

from lumen_common import Language, say, sayings, word_class
from lumen_common.dates import find_periods, made_absolute
from lumen_common.text import content_words, folded, is_pronoun, language_of
from lumen_memory.profile import ME, Being
from lumen_memory.store import USER, Entry
from lumen_mind.learn._person import as_sentence, turned
from lumen_mind.understand import Span, Telling

_TIDY = {"en": 5, "zh": 11}  # content words, or hanzi
_CLEAR = 0.7  # Echo's own wording asserts the attribute, and the user's does not


def statement_of(
    entry: Entry, telling: Telling, owner: Being, clause: Span, key: str, is_shared: bool
) -> str:
    """The user's own clause turned around, unless it holds more than this fact."""
    language = language_of(entry.text)
    words, span = turned(clause.text), telling.owner
    opening = folded(words)
    is_tidy = opening.startswith(say(language, "facts.you"))
    if span and span.distance(clause) < 0 and is_pronoun(span.text):
        owns = folded(span.text) in word_class("someones")
        before, after = entry.text[clause.start : span.start], entry.text[span.end : clause.end]
        words = turned(before) + _named(owner, language, owns) + turned(after)
    elif span:
        is_tidy = span.distance(clause) < 0 and (is_tidy or span.start == clause.start)
    is_tidy &= not is_shared and len(content_words(words)) <= _TIDY[language]
    is_tidy &= telling.attribute != "age" or not find_periods(clause.text, entry.at)
    template = f"facts.own_{telling.attribute}"
    if owner != ME or template not in sayings(language):
        template = f"facts.{telling.attribute}"
    wording = sayings(language).get(template, "")
    if (
        wording
        and not is_tidy
        and telling.clarity > _CLEAR
        and telling.state in ("now", "fix")
        and (key or "{key}" not in wording)
    ):
        owner = replace(owner, name="") if telling.attribute == "name" and owner.tie else owner
        words = say(
            language,
            template,
            who=_named(owner, language, False),
            whose=_named(owner, language, True),
            key=key,
            value=turned(telling.value.text),
        )
    elif owner != ME and span and span.distance(clause) >= 0:
        words = f"{_named(owner, language, False)}: {words}"
    return as_sentence(words if telling.attribute == "age" else made_absolute(words, entry.at))


def _named(owner: Being, language: Language, owns: bool) -> str:
    """A name can be put right later, so it stands in a statement only where no tie would do."""
    who = owner.label(language, named=owner.subject != owner.tie)
    if not owns:
        return who
    return say(language, "facts.yours" if owner.subject == USER else "facts.theirs", who=who)
