"""Lays out a prompt. Pure functions: the same state gives the same tokens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from lumen_common import Language, say
from lumen_mind.dialogue import Count, Snippet
from lumen_models.chat import Message

# Shown once before a request for a few words, which small models otherwise answer in full.
TERSE = "Short answer:"
_TERSE_EXAMPLES = (
    Message(
        "user",
        "Notes:\nImran: We drove to the coast in our old camper van. The cliffs left me "
        "speechless.\n"
        "Ruth: I do some weaving too, because it calms me down after work.\n"
        "Ruth: I took up rowing three years ago, with my niece.\n\n"
        f"What hobbies does Ruth have?\n{TERSE}",
    ),
    Message("assistant", "rowing, weaving"),
    Message("user", f"How did Imran get to the seaside?\n{TERSE}"),
    Message("assistant", "in an old camper van"),
    Message("user", f"Why does Ruth weave?\n{TERSE}"),
    Message("assistant", "it calms her down after work"),
)


@dataclass(frozen=True)
class Opening:
    """The stable start of the prompt."""

    language: Language
    identity: Mapping[str, str]
    instructions: Sequence[str] = ()
    tasks: Sequence[str] = ()
    user_name: str = ""
    profile: Sequence[str] = ()  # each as `Snippet.quote` has it
    last_card: str = ""
    summary: str = ""

    @property
    def memories(self) -> list[str]:
        lines = [*self.last_card.splitlines(), *self.summary.splitlines()]
        return [self.user_name, *self.profile, *self.tasks, *lines]


@dataclass(frozen=True)
class Exchange:
    said: str
    reply: str = ""  # the model's own words; without any, `said` opens the next message
    snippets: tuple[Snippet, ...] = ()
    hint: str = ""  # how to answer this once
    examples: bool = False
    turns: tuple[str, ...] = ()  # its entries in the log


def system_message(opening: Opening) -> Message:
    """Memories are the user's words, quoted. As words of Echo's, a small model recites them."""
    language, who = opening.language, {**opening.identity, "user_name": opening.user_name}
    lines = [say(language, "prompt.role", name=who["name"])]
    lines += [
        say(language, f"prompt.{key}", value=who[key])
        for key in ("creator", "place", "user_name", "address_as")
        if who.get(key)
    ]
    quoted = {
        "profile": opening.profile,
        "last_card": _quotes(opening.last_card, language),
        "summary": _quotes(opening.summary, language),
    }
    background = [
        say(language, f"prompt.{key}", quotes=" ".join(quotes))
        for key, quotes in quoted.items()
        if quotes
    ]
    if background or opening.tasks:
        lines += [say(language, "prompt.background"), *background, *opening.tasks]
    if opening.instructions:
        lines += [say(language, "prompt.instructions"), *opening.instructions]
    return Message("system", "\n".join(lines))


def talk_messages(exchanges: Sequence[Exchange], language: Language) -> list[Message]:
    """The user's and Echo's in turn. The last exchange is the one to be answered."""
    messages: list[Message] = []
    for exchange in exchanges:
        text = _user_text(exchange, language)
        if messages and messages[-1].role == "user":
            text = f"{messages.pop().text}\n{text}"
        messages += [*(_TERSE_EXAMPLES if exchange.examples else ()), Message("user", text)]
        messages += [Message("assistant", exchange.reply)] if exchange.reply else []
    return messages


def _user_text(exchange: Exchange, language: Language) -> str:
    """Snippets come before the user's words, so that they can be read while those are typed."""
    own = [snippet for snippet in exchange.snippets if snippet.own_voice]
    lines = [snippet.text for snippet in own if not snippet.quote]
    if quotes := dict.fromkeys(snippet.quote for snippet in own if snippet.quote):
        lines.append(say(language, "prompt.remembered", quotes=" ".join(quotes)))
    # The best snippet goes last, next to the question.
    if others := [snippet.text for snippet in reversed(exchange.snippets) if not snippet.own_voice]:
        lines += [say(language, "prompt.notes"), *others]
    lines += ["", exchange.said] if lines else [exchange.said]
    return "\n".join([*lines, exchange.hint] if exchange.hint else lines)


def _quotes(lines: str, language: Language) -> list[str]:
    return [say(language, "quote.plain", words=line) for line in lines.splitlines()]


def within(texts: Iterable[str], count: Count, budget: int) -> list[str]:
    """Those that fit, in order of preference."""
    kept = []
    for text in texts:
        if (cost := count(text) + 1) <= budget:
            kept.append(text)
            budget -= cost
    return kept


def abridged(text: str, count: Count, budget: int) -> str:
    """The start and the end of a long paste, where people put their question."""
    half = min(len(text), 8 * budget) // 2
    short = text if len(text) <= 2 * half + 1 else f"{text[:half]} […] {text[-half:]}"
    while (size := count(short)) > budget and half > 1:
        half = min(half - 1, half * budget // size)
        short = f"{text[:half]} […] {text[len(text) - half :]}"
    return short
