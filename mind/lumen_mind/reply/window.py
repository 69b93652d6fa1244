"""The rolling window: what the model sees of this conversation, counted in real tokens."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from lumen_common import Language, say
from lumen_common.errors import DiskError
from lumen_common.text import has_question_mark, language_of, sentences
from lumen_memory.store import (
    CARD_CHARACTERS,
    INSTRUCTION,
    USER,
    Entry,
    Fact,
    Store,
    choose_sentences,
    core_facts,
    facts_with_ids,
    identity,
    is_secret,
    last_stored_of_user,
    list_records,
    previous_card_text,
)
from lumen_mind.dialogue import BY_CODE, Conversation
from lumen_mind.recall import quote_of
from lumen_mind.reply.prompt import (
    Exchange,
    Opening,
    abridged,
    system_message,
    talk_messages,
    within,
)
from lumen_mind.reply.repeats import Repeats
from lumen_models.chat import ChatModel, Message

# Shares of the context.
_FULL = 0.7  # an idle Echo compacts past this, so that a turn seldom has to
_ENOUGH = 0.45  # dropping tool output will do, if it gets this far
_KEPT = 0.12  # turns kept word for word; all of them must be read again
_PINNED = 0.1  # instructions, and again tasks
_MESSAGE = 0.22
_PROFILE_TOKENS = 64
_CORE_TOPICS = ("name", "home", "job", "employer", "allergy", "diet")


class Window:
    def __init__(
        self,
        store: Store,
        conversation: Conversation,
        model: ChatModel,
        tasks: Callable[[], list[str]],
    ) -> None:
        self._store, self._conversation, self._tasks = store, conversation, tasks
        self.model = model
        self.exchanges: list[Exchange] = []
        self._profile: list[Fact] = []
        self.opening = Opening("en", {})
        self.reload()

    def reload(self) -> None:
        """Builds it anew from the log."""
        self.exchanges = []
        path = self._conversation.path()
        for exchange in _replayed(path[-60:]):
            self.add(replace(exchange, said=self.fitted(exchange.said)))
        said = (entry for entry in reversed(path) if entry.role == "user")
        last = next(said, None) or last_stored_of_user(self._store)
        self._cut(2 * _KEPT)
        self._reopen(language_of(last.text if last else ""))

    def fitted(self, text: str) -> str:
        return abridged(text, self.model.count, self._share(_MESSAGE))

    def prompt(self, exchange: Exchange | None, *, alone: bool = False) -> list[Message]:
        """With `alone`, without this conversation. With no exchange, all that the next shares."""
        opening = (
            replace(self.opening, summary="", tasks=(), last_card="") if alone else self.opening
        )
        exchanges = [*([] if alone else self.exchanges), exchange or Exchange("")]
        return [system_message(opening), *talk_messages(exchanges, opening.language)]

    def holds(self, instructions: list[str]) -> bool:
        return within(instructions, self.model.count, self._share(_PINNED)) == instructions

    def turns_in_view(self) -> set[str]:
        return {turn for exchange in self.exchanges for turn in exchange.turns}

    def amend_reply(self, entry: str, text: str) -> None:
        """Keeps the whole sentences of a reply that was cut short. A model copies a broken one."""
        ends = [end for _, end in sentences(text) if text[end - 1] in ".!?。！？"]
        text = text[: max(ends, default=0)]
        self.exchanges = [
            replace(each, reply=text) if each.reply and entry in each.turns else each
            for each in self.exchanges
        ]

    def add(self, exchange: Exchange) -> None:
        """Takes in a turn of talk. A repeat is kept out, since the model would go on with it.

        Recalled snippets go at once. Later, all that follows them would have to be read again.
        """
        if Repeats([each.reply for each in self.exchanges]).holds_a_run(exchange.reply[:2000]):
            return
        if exchange.reply:
            snippets = tuple(snippet for snippet in exchange.snippets if snippet.kind == "tool")
            self.exchanges.append(
                replace(exchange, reply=self.fitted(exchange.reply), snippets=snippets)
            )
        elif not has_question_mark(exchange.said):  # or it would be answered next
            self.exchanges.append(Exchange(exchange.said, turns=exchange.turns))

    def prepare(self, language: Language) -> None:
        """Rewrites the opening only if it is now wrong, since all after it must be read again."""
        shown = facts_with_ids(self._store, [fact.id for fact in self._profile])
        outdated = not all(fact.current for fact in shown)
        rules = (identity(self._store), self._instructions())
        if outdated or rules != (self.opening.identity, self.opening.instructions):
            self._reopen(self.opening.language)
        if language != self.opening.language and len(self.exchanges) <= 2:
            self._reopen(language)

    def make_room(self, exchange: Exchange, reply_tokens: int, *, alone: bool = False) -> Exchange:
        def overflows() -> bool:
            size = self.model.measure(self.prompt(exchange, alone=alone))
            return size + reply_tokens > self.model.context

        if overflows() and not alone:
            self.compact()
        while overflows() and self.exchanges and not alone:
            del self.exchanges[0]
        while overflows() and (exchange.snippets or exchange.examples):
            exchange = replace(exchange, snippets=exchange.snippets[:-1], examples=False)
        return exchange

    def is_full(self) -> bool:
        return len(self.exchanges) > 1 and self._size() > self._share(_FULL)

    def compact(self) -> None:
        """From light to heavy: drops tool output, then summarizes up to a cut point."""
        self._drop_snippets()
        if self._size() <= self._share(_ENOUGH):
            return
        self._cut(_KEPT)
        if sources := self._reopen(self.opening.language):
            with suppress(DiskError):  # the summary can be made again from the log
                self._conversation.log(
                    "assistant", self.opening.summary, kind="compaction", data={"sources": sources}
                )

    def _share(self, share: float) -> int:
        return int(share * self.model.context)

    def _size(self) -> int:
        return self.model.measure(self.prompt(None))

    def _drop_snippets(self) -> None:
        self.exchanges = [Exchange(e.said, e.reply, turns=e.turns) for e in self.exchanges]

    def _cut(self, share: float) -> None:
        room, kept = self._share(share), 0
        for exchange in reversed(self.exchanges):
            room -= self.model.count(exchange.said) + self.model.count(exchange.reply) + 10
            if room < 0 and kept:
                break
            kept += 1
        self.exchanges = self.exchanges[len(self.exchanges) - kept :]

    def _instructions(self) -> list[str]:
        newest_first = (
            record.data["text"] for record in reversed(list_records(self._store, INSTRUCTION))
        )
        return within(newest_first, self.model.count, self._share(_PINNED))[::-1]

    def _reopen(self, language: Language) -> list[str]:
        """Returns the turns that the summary quotes."""
        store, count = self._store, self.model.count
        core = [fact for fact in core_facts(store, _CORE_TOPICS) if not is_secret(store, fact)]
        core.sort(key=lambda fact: not fact.pinned)
        names = [fact for fact in core if (fact.subject, fact.topic) == (USER, "name")][-1:]
        quotes = {fact: quote_of(store, fact, language) for fact in core if fact not in names}
        profile = within(dict.fromkeys(quotes.values()), count, _PROFILE_TOKENS)
        self._profile = names + [fact for fact, quote in quotes.items() if quote in profile]
        in_view = self.turns_in_view()
        behind = [entry for entry in self._conversation.path() if entry.id not in in_view]
        summary, sources = choose_sentences(store, behind, CARD_CHARACTERS)
        lines = [
            line
            for line in previous_card_text(store, self._conversation.id).splitlines()
            if not any(fact.quote in line for fact in self._profile)
        ]
        self.opening = Opening(
            language,
            identity(store),
            self._instructions(),
            within(self._tasks(), count, self._share(_PINNED)),
            names[0].value if names else "",
            profile,
            "\n".join(within(lines, count, self._share(_PINNED) // 2)),
            "\n".join(within(summary.splitlines(), count, self._share(_PINNED))),
        )
        return sources


def _replayed(path: list[Entry]) -> Iterator[Exchange]:
    """The turns of talk, without those that code answered."""
    turns = [entry for entry in path if entry.kind in ("turn", "branch_summary")]
    used_a_tool = {entry.parent for entry in path if entry.kind == "tool"}
    for entry, after in zip_longest(turns, turns[1:]):
        if entry.erased:
            continue
        if entry.kind == "branch_summary":
            said = say(language_of(entry.text), "prompt.branch", words=entry.shown)
            yield Exchange(said, turns=(entry.id,))
        elif entry.role != "user":
            continue
        elif not (after and (after.kind, after.role) == ("turn", "assistant")):
            yield Exchange(entry.shown, turns=(entry.id,))
        elif not (after.data.get(BY_CODE) or entry.id in used_a_tool or after.data.get("facts")):
            yield Exchange(entry.shown, after.shown, turns=(entry.id, after.id))
