"""Lists. Each item is a record of its own, so two replicas' edits both survive."""

from collections import defaultdict
from collections.abc import Callable

from lumen_common import named
from lumen_common.text import content_words, folded, is_pronoun, shortened
from lumen_memory.store import LIST_ITEM, Record, list_records, put_record, remove_record
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import SURE, Order, at_place

_USUAL = "shopping"
_LONGEST_ITEM, _MOST_READ = 120, 40
Lists = dict[str, list[Record]]
_REMOVING = ("list.remove", "list.clear")  # with an item named, both mean that item


def add(order: Order) -> Answer:
    return _add(order, _name(order), _items(order, order.meant_by_it()))


def read(order: Order) -> Answer | None:
    lists, asked = _lists(order), order.slot("list")
    if not asked and not order.each("item") and len(lists) != 1 and not order.memory.list_name:
        if not lists:
            return order.done("lists.none")
        return order.done("lists.all", names=order.listed([_title(order, name) for name in lists]))
    name = _name(order, order.each("item"))
    if asked and name not in lists and not named("list", name):
        return None
    held, title = lists.get(name, []), _title(order, name)
    order.memory.list_name, order.memory.items = name, _texts(held)
    if wanted := [item for item in order.each("item") if not is_pronoun(item)]:
        found = {item: _find(held, item) for item in wanted}
        there = _texts([record for each in found.values() for record in each])
        order.memory.items = there or wanted
        absent = [item for item, each in found.items() if not each]
        return _report(order, name, has=there, lacks=absent)
    if which := order.slot("which"):
        held = at_place(which, held) or held
    texts = _texts(held[:_MOST_READ])
    if more := len(held) - len(texts):
        texts.append(order.say("tools.more", count=more))
    return order.done(
        "lists.read" if held else "lists.empty", list=title, items=order.listed(texts)
    )


def remove(order: Order) -> Answer:
    """Takes off the items that are named, or else all but the exceptions."""
    wanted = _items(order, order.memory.items or order.meant_by_it())
    name = _name(order, wanted or order.each("except"))
    held = _lists(order).get(name, [])
    if not held:
        return order.failed("lists.empty", list=_title(order, name))
    if wanted:
        return _remove_named(order, name, wanted, order.part.chance(*_REMOVING) >= SURE)
    if which := order.slot("which"):
        return _remove_named(order, name, _texts(at_place(which, held)) or [which], order.sure)
    if order.part.act == "list.remove" and not order.each("all", "except"):

        def take(reply: Order) -> Answer:
            return _remove_named(reply, name, reply.each("item") or [reply.given_words()], True)

        return order.ask("what", order.say("lists.remove_what", list=_title(order, name)), take)
    if absent := [item for item in order.each("except") if not _find(held, item)]:
        return _report(order, name, lacks=absent)
    spared = [record for item in order.each("except") for record in _find(held, item)]
    return _take_off(order, name, [record for record in held if record not in spared], [], ask=True)


def replace_item(order: Order) -> Answer:
    old, new = _items(order, order.memory.items[-1:]) or order.memory.items[-1:], order.each("to")
    name = _name(order, old)
    held = _lists(order).get(name, [])
    doomed = [record for item in old for record in _find(held, item)]
    if not doomed:
        return _report(order, name, lacks=old) if old else _add(order, name, new)

    def swap(reply: Order, items: list[str]) -> Answer:
        for record in doomed:
            remove_record(reply.store, record)
        _add(reply, name, items)
        gone = reply.listed(_texts(doomed))
        return reply.done(
            "lists.replaced", list=_title(reply, name), old=gone, new=reply.listed(items)
        )

    if not new:
        return _ask_items(order, "lists.replace_with", name, swap)
    if order.sure:
        return swap(order, new)
    words = order.say("lists.replace", old=order.listed(_texts(doomed)), new=order.listed(new))
    return order.ask("confirm", words, lambda reply: swap(reply, new))


def _add(order: Order, name: str, items: list[str]) -> Answer:
    order.memory.list_name = name
    if not items:
        return _ask_items(
            order, "lists.add_what", name, lambda reply, given: _add(reply, name, given)
        )
    held = {folded(text) for text in _texts(_lists(order).get(name, []))}
    items = list(dict.fromkeys(shortened(item, _LONGEST_ITEM) for item in items))
    new = [item for item in items if folded(item) not in held]
    for item in new:
        put_record(order.store, LIST_ITEM, {"list": name, "text": item}, entry=order.entry)
    order.memory.items = items
    return _report(order, name, added=new, already=[item for item in items if item not in new])


def _ask_items(
    order: Order, key: str, name: str, then: Callable[[Order, list[str]], Answer]
) -> Answer:
    return order.ask(
        "what",
        order.say(key, list=_title(order, name)),
        lambda reply: then(reply, reply.each("item") or [reply.given_words()]),
    )


def _remove_named(order: Order, name: str, wanted: list[str], sure: bool) -> Answer:
    held = _lists(order).get(name, [])
    found = {item: _find(held, item) for item in wanted}
    doomed = list({record.id: record for each in found.values() for record in each}.values())
    # Items that the user has just named one by one need no reading back.
    pointed_at = len(doomed) > 1 and any(map(is_pronoun, order.each("item")))
    absent = [item for item, each in found.items() if not each]
    return _take_off(order, name, doomed, absent, ask=not sure or pointed_at)


def _take_off(
    order: Order, name: str, doomed: list[Record], absent: list[str], *, ask: bool
) -> Answer:
    def proceed(reply: Order) -> Answer:
        for record in doomed:
            remove_record(reply.store, record)
        reply.memory.list_name, reply.memory.items = name, _texts(doomed)
        if not doomed and not absent:
            return reply.done("lists.unchanged", list=_title(reply, name))
        return _report(reply, name, removed=_texts(doomed), lacks=absent)

    if not ask or not doomed:
        return proceed(order)
    words = order.say("lists.remove", list=_title(order, name), items=order.listed(_texts(doomed)))
    return order.ask("confirm", words, proceed)


def _report(order: Order, name: str, **results: list[str]) -> Answer:
    sentences = [
        order.say(f"lists.{key}", list=_title(order, name), items=order.listed(items))
        for key, items in results.items()
        if items
    ]
    return order.answer(order.say("when.space").join(sentences))


def _items(order: Order, meant: list[str]) -> list[str]:
    marked = order.each("item")
    real = [item for item in marked if is_pronoun(item) or content_words(item)] or marked  # no "um"
    return [each for item in real for each in (meant if is_pronoun(item) else [item])]


def _lists(order: Order) -> Lists:
    lists = defaultdict(list)
    for record in list_records(order.store, LIST_ITEM):
        lists[record.data["list"]].append(record)
    return dict(lists)


def _name(order: Order, holding: list[str] | None = None) -> str:
    """The list that is named here or elsewhere in the turn, or else the likeliest one."""
    lists, others = _lists(order), (part.slot("list") for part in order.turn.reading.parts)
    if name := folded(order.slot("list") or next(filter(None, others), "")):
        name = named("list", name, whole=True) or name
        same = (key for key in lists if content_words(key) == content_words(name) != [])
        return name if name in lists else next(same, name)
    usual = order.memory.list_name or (next(iter(lists)) if len(lists) == 1 else _USUAL)
    holders = [key for key, held in lists.items() if any(_find(held, i) for i in holding or ())]
    return usual if usual in holders or not holders else holders[0]


def _title(order: Order, name: str) -> str:
    common = named("list", name, whole=True)
    return order.say(f"lists.{common}") if common else order.say("lists.named", name=name)


def _texts(items: list[Record]) -> list[str]:
    return [item.data["text"] for item in items]


def _find(items: list[Record], wanted: str) -> list[Record]:
    """The one item that is meant: "milk" is not "oat milk" while there is plain milk."""
    words = {*content_words(wanted)}
    holding = [
        item
        for item in items
        if folded(wanted) == folded(item.data["text"])
        or (words and words <= {*content_words(item.data["text"])})
    ]
    return sorted(holding, key=lambda item: len(item.data["text"]))[:1]
