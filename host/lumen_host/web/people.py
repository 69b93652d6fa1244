"""People and their facts: showing, correcting, merging and reviewing them."""

from collections import defaultdict

from lumen_common.errors import InputError, NotFoundError
from lumen_common.text import digest, folded
from lumen_host.web.routes import routes, typed
from lumen_memory.merge import Message, field, optional_text
from lumen_memory.mirror import refresh_mirror
from lumen_memory.profile import (
    ME,
    Being,
    People,
    attribute_named,
    attribute_of,
    bare,
    confirm_fact,
    drop_fact,
    end_fact,
    facts_of,
    merge_people,
    unsure_facts,
    write_fact,
)
from lumen_memory.store import (
    INSTRUCTION,
    USER,
    Fact,
    Store,
    amend_fact,
    current_facts,
    get_entry,
    get_fact,
    history,
    list_records,
    unmasked,
)

CONTEXT_CHARACTERS = 200
REVIEWED_AT_ONCE = 50


def people(store: Store, message: Message) -> Message:
    """The index, and the facts of whoever has the `key`, or else the user's."""
    notices, groups = refresh_mirror(store), facts_by_being(store)
    key = optional_text(message, "key")
    chosen = next((being for being in groups if key in _keys(store, being)), ME)
    unsure = {fact.id for fact in unsure_facts(store)}
    names = {folded(b.name or b.tie): _keys(store, b)[0] for b in groups if b != chosen}
    facts = [
        _fact(fact) | {"unsure": fact.id in unsure, "names": names.get(folded(fact.value))}
        for fact in groups[chosen]
    ]
    return {
        "people": [person(store, being) | {"facts": len(known)} for being, known in groups.items()],
        "key": _keys(store, chosen)[0],
        "facts": facts,
        "instructions": [
            {"id": r.id, "text": r.data["text"]} for r in list_records(store, INSTRUCTION)
        ],
        "notices": notices,
    }


def fact(store: Store, message: Message) -> Message:
    """Its versions, the current one first, each with the words around its quote."""
    chosen = existing_fact(store, message)
    versions = [_fact(each) | _source(store, each) for each in reversed(history(store, chosen))]
    return {
        "versions": versions,
        "person": person(store, People(store).of(versions[0]["subject"])),
        "unsure": any(each.thread == chosen.thread for each in unsure_facts(store)),
    }


def review(store: Store, _: Message) -> Message:
    """The newest first, each with the version that it replaced."""
    unsure, everyone, found = unsure_facts(store), People(store), []
    for each in reversed(unsure[-REVIEWED_AT_ONCE:]):
        before = [_fact(version) for version in history(store, each)[-2:-1]]
        about = {"person": person(store, everyone.of(each.subject)), "replaced": before}
        found.append(_fact(each) | _source(store, each) | about)
    return {"facts": found, "count": len(unsure)}


def save_fact(store: Store, message: Message) -> Message:
    """It is about the person with the `key`, or else whoever `about` names."""
    old = existing_fact(store, message) if message.get("id") else None
    relation, value = typed(message, "relation"), typed(message, "value")
    owner = existing_being(store, message) if message.get("key") else _named(store, message)
    subject = old.subject if old and old.subject in owner.subjects else owner.subject
    if old and (old.subject, old.relation, old.value) == (subject, relation, value):
        return {"replaced": []}
    before = facts_of(store, owner)
    saved = write_fact(store, subject, relation, value, old, beside=bool(message.get("beside")))
    gone = {version.id for version in history(store, saved)} - {old and old.id}
    return {
        "replaced": [each.value for each in before if each.id in gone],
        "key": _keys(store, People(store).of(subject))[0],
    }


def pin(store: Store, message: Message) -> Message:
    amend_fact(store, existing_fact(store, message), pinned=field(message, "pinned", bool))
    return {}


def end(store: Store, message: Message) -> Message:
    end_fact(store, _current_fact(store, message))
    return {}


def confirm(store: Store, message: Message) -> Message:
    confirm_fact(store, existing_fact(store, message))
    return {}


def drop(store: Store, message: Message) -> Message:
    drop_fact(store, _current_fact(store, message))
    return {}


def merge(store: Store, message: Message) -> Message:
    merge_people(store, existing_being(store, message), existing_being(store, message, "other"))
    return {}


def existing_fact(store: Store, message: Message) -> Fact:
    if found := get_fact(store, field(message, "id", str)):
        return found
    raise NotFoundError("That fact is no longer in the memory.")


def existing_being(store: Store, message: Message, name: str = "key") -> Being:
    key = field(message, name, str)
    for being in (ME, *People(store).all()):
        if key in _keys(store, being):
            return being
    raise NotFoundError("That person is no longer in the memory.")


def facts_by_being(store: Store) -> dict[Being, list[Fact]]:
    """The user, and then all who have a current fact, by name."""
    owners = {subject: being for being in People(store).all() for subject in being.subjects}
    found = defaultdict(list)
    for each in current_facts(store):
        found[owners.get(each.subject, ME)].append(each)
    others = sorted(found.keys() - {ME}, key=lambda b: (folded(b.name or b.tie), b.subjects))
    return {being: found[being] for being in (ME, *others)}


def person(store: Store, being: Being) -> Message:
    return {
        "key": _keys(store, being)[0],
        "name": "You" if being == ME else being.name or being.tie,
        "tie": being.tie if being.name else "",
        "words": [] if being == ME else list(being.subjects),
        "pet": being.is_pet,
    }


def _keys(store: Store, being: Being) -> list[str]:
    """They stand in the page's address, so they must tell the browser's history no name."""
    return ["you" if s == USER else digest(f"{store.replica} {s}", 12) for s in being.subjects]


def _named(store: Store, message: Message) -> Being:
    words = typed(message, "about")
    found = [ME] if folded(words) in ("you", "你", USER) else People(store).called(words)
    if len(found) > 1:
        names = ", ".join(being.name or being.tie for being in found)
        raise InputError(f"“{words}” could be any of these: {names}. Choose one from the list.")
    return found[0] if found else Being((bare(words),))


def _current_fact(store: Store, message: Message) -> Fact:
    if not (found := existing_fact(store, message)).current:
        raise InputError("That fact has changed meanwhile. Reload the page.")
    return found


def _fact(fact: Fact) -> Message:
    attribute = attribute_of(fact) or attribute_named(fact.relation)
    filed = {"thread": fact.thread, "attribute": attribute, "pinned": fact.pinned, "how": fact.how}
    return fact.as_json() | filed


def _source(store: Store, fact: Fact) -> Message:
    if not (entry := get_entry(store, fact.entry)):
        return {}
    (start, stop), text = fact.span, entry.text
    return {
        "before": unmasked(text[max(0, start - CONTEXT_CHARACTERS) : start]),
        "after": unmasked(text[stop : stop + CONTEXT_CHARACTERS]),
        "conversation": entry.conversation if entry.kind == "turn" else None,
        "speaker": entry.speaker,
    }


ROUTES = routes(
    reading=(people, fact, review), changing=(save_fact, pin, end, confirm, drop, merge)
)
