"""Lays out a prompt. Pure functions: the same state gives the same tokens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from lumen_mind._language.person import joined
from lumen_mind.recall.notes import Count, Note
from lumen_models._chat import Message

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

    chinese: bool
    identity: Mapping[str, str]
    instructions: Sequence[str] = ()
    tasks: Sequence[str] = ()
    profile: Sequence[str] = ()
    last_card: str = ""
    summary: str = ""


@dataclass(frozen=True)
class Exchange:
    said: str
    reply: str = ""
    notes: tuple[Note, ...] = ()
    hint: str = ""  # how to answer this once
    examples: bool = False
    turns: tuple[str, ...] = ()  # its entries in the log


def opening_messages(opening: Opening) -> list[Message]:
    """Only what the user laid down is system text. Memories are Echo's words, not its orders."""
    zh, who = opening.chinese, opening.identity
    lines = [
        f"你是{who['name']}，用户桌上的伙伴。用中文简短地回答，不编造用户的事。"
        if zh
        else f"You are {who['name']}, a warm desk companion. Reply briefly. Never invent facts "
        "about the user."
    ]
    wordings = {
        "creator": ("Your creator is {}.", "你的创造者是{}。"),
        "place": ("You are {}.", "你{}。"),
        "address_as": ("Call the user {}.", "称呼用户为{}。"),
    }
    lines += [wording[zh].format(who[key]) for key, wording in wordings.items() if key in who]
    if opening.instructions:
        lines += [
            "用户的长期要求：" if zh else "The user's standing instructions:",
            *opening.instructions,
        ]
    memories = [*opening.profile, *opening.tasks]
    if opening.last_card:
        memories.append(_quoting(("Last time you said", "上次你说")[zh], opening.last_card, zh))
    if opening.summary:
        memories.append(_quoting(("Earlier you said", "刚才你说")[zh], opening.summary, zh))
    return [Message("system", "\n".join(lines)), *remembering(memories, zh)]


def exchange_messages(exchange: Exchange, chinese: bool) -> list[Message]:
    """Up to the user's message. Small models use a fact best when they seem to have said it."""
    own = [note.text for note in exchange.notes if note.own_voice]
    # The best note goes last, next to the question.
    quoted = [note.text for note in reversed(exchange.notes) if not note.own_voice]
    heading = "资料：" if chinese else "Notes:"
    text = "\n".join([heading, *quoted, "", exchange.said]) if quoted else exchange.said
    return [
        *(_TERSE_EXAMPLES if exchange.examples else ()),
        *remembering(own, chinese),
        Message("user", f"{text}\n{exchange.hint}" if exchange.hint else text),
    ]


def remembering(memories: list[str], chinese: bool) -> list[Message]:
    ask = Message("user", "你记得什么？" if chinese else "What do you remember?")
    return [ask, Message("assistant", joined(memories))] if memories else []


def _quoting(lead: str, lines: str, chinese: bool) -> str:
    text = joined(lines.split("\n"))
    return f"{lead}：“{text}”" if chinese else f'{lead}: "{text}"'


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
