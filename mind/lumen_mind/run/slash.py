"""The commands that start with a slash. They are no part of the conversation."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from lumen_common.errors import InputError, NotFoundError
from lumen_common.text import shortened
from lumen_memory.store import (
    INSTRUCTION,
    Entry,
    conversation_entries,
    current_facts,
    entries_starting,
    list_records,
    remove_record,
)
from lumen_mind.faculties import Faculties
from lumen_mind.tools import set_clock

COMMANDS = {
    "/help": "show this list",
    "/why": "how the last turn was read, what the reply recalled, and its exact prompt",
    "/undo": "reverse the last change to a reminder, event, list, note or instruction",
    "/facts": "what Echo knows about you",
    "/instructions": "list the standing instructions; `/instructions drop N` revokes one",
    "/private": "go off the record, or back on",
    "/new": "start a new conversation",
    "/rewind": "take back your last turn, or the last N; they stay in the memory",
    "/fork": "go on from here in a new conversation",
    "/tree": "show this conversation's branches",
    "/resume": "list conversations; `/resume N` returns to one, `/resume ID` to a turn in /tree",
    "/model": "show the model; `/model NAME` changes it and keeps the memory",
    "/time": "show or set Echo's clock and time zone",
}
_MOST_LISTED = 10


def is_command(text: str) -> bool:
    """ "/r/cats is fun" is talk."""
    word = text.split(maxsplit=1)[0]
    return word.startswith("/") and word[1:].isascii() and word[1:].isalpha()


def run_command(mind: Faculties, line: str, change_model: Callable[[str], None]) -> str:
    name, _, argument = line.strip().partition(" ")
    argument = argument.strip()
    match name.lower():
        case "/help":
            return "\n".join(f"{command} - {text}" for command, text in COMMANDS.items())
        case "/why":
            return str(
                mind.session.trace or "Nothing has been said since Echo started or last forgot."
            )
        case "/facts":
            facts = current_facts(mind.store, newest=50)
            # A deed, its date and its amount are three facts with one statement.
            return "\n".join(dict.fromkeys(fact.statement for fact in facts)) or "No facts yet."
        case "/instructions":
            return _instructions(mind, argument)
        case "/private":
            reply = mind.privacy.set_off_record(not mind.privacy.off_record, "en")
            mind.start_afresh()
            return reply
        case "/undo":
            return mind.tools.undo("en").say
        case "/model":
            if argument:
                change_model(argument)
            return f"The model is {mind.window.model.name}."
        case "/time":
            return set_clock(mind.store, line) or ""
        case "/tree":
            return "\n".join(_tree(mind)) or "This conversation has no turns yet."
        case "/new" | "/rewind" | "/fork" | "/resume" as move:
            return _move(mind, move, argument)
    raise NotFoundError(f"There is no command {shortened(name, 30)}. /help lists them.")


def _number(argument: str, most: int) -> int:
    if not (argument.isascii() and argument.isdigit() and 1 <= int(argument[:6]) <= most):
        raise InputError(f"Give a number from 1 to {most}, not {shortened(argument, 20)!r}.")
    return int(argument)


def _instructions(mind: Faculties, argument: str) -> str:
    if argument and (rules := list_records(mind.store, INSTRUCTION)):
        remove_record(
            mind.store, rules[_number(argument.removeprefix("drop").strip(), len(rules)) - 1]
        )
    return mind.instructions.listing("en")


def _move(mind: Faculties, command: str, argument: str) -> str:
    conversation, store = mind.conversation, mind.store
    if command == "/new":
        conversation.end()
        reply = "A new conversation."
    elif command == "/fork":
        conversation.fork()
        reply = "Going on in a new conversation. /resume returns to the old one."
    elif command == "/rewind":
        conversation.rewind(turns := _number(argument or "1", 60))
        reply = f"Went back {turns} turn{'s' * (turns > 1)}. /tree shows the branch that was left."
    else:
        recent = conversation.recent_cards(_MOST_LISTED)
        if not argument:
            lines = (
                f"{n}. {c.last_at:%Y-%m-%d %H:%M}  {shortened(c.text, 60)}"
                for n, c in enumerate(recent, 1)
            )
            return "\n".join(lines) or "There is no conversation to resume."
        if len(argument) >= 6:
            found = entries_starting(store, argument)
            if len(found) != 1:
                raise NotFoundError(
                    f"No single turn has the id {shortened(argument, 40)}. See /tree."
                )
            conversation.go_to(found[0].conversation, found[0].id)
        else:
            chosen = recent[_number(argument, len(recent)) - 1].id.removeprefix("conversation:")
            conversation.go_to(chosen, conversation.last_entry_of(chosen))
        reply = "Resumed."
    mind.start_afresh()
    return reply


def _tree(mind: Faculties) -> Iterator[str]:
    entries = conversation_entries(mind.store, mind.conversation.id)
    known = {entry.id for entry in entries}
    children: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        children[entry.parent if entry.parent in known else None].append(entry)
    stack = [(entry, 0, len(children[None]) > 1) for entry in reversed(children[None])]
    while stack:
        entry, depth, opens_branch = stack.pop()
        here = " ← you are here" * (entry.id == mind.conversation.leaf)
        who = {"turn": "you" if entry.role == "user" else "Echo"}.get(
            entry.kind, entry.kind.replace("_", " ")
        )
        indent = "   " * depth + "└─ " * opens_branch
        yield f"{indent}{entry.id[:6]} {who}: {shortened(entry.shown, 50) or '…'}{here}"
        below = children[entry.id]
        stack += [(child, depth + opens_branch, len(below) > 1) for child in reversed(below)]
