"""Sub-tasks: a long text is summarized piece by piece, outside the conversation.

Each piece gets a prompt of its own with no tools in it, so a sub-task can neither act nor fork.
"""

import re
from dataclasses import dataclass, field

from lumen_common import Cancelled, Language, named, say
from lumen_common.text import folded, has_question_mark, is_pronoun, sentences, shortened
from lumen_common.times import days_name
from lumen_memory.store import Store, current_documents, last_forgetting, unmasked, user_turns_on
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, best_matches
from lumen_models.chat import ChatModel, Message

MAX_CHARACTERS = 400_000
_PIECE_BYTES = 1500  # about 400 tokens in either language
_LEAST_FOR_A_JOB = _PIECE_BYTES  # a shorter paste is summarized at once, in the reply


@dataclass
class _Job:
    title: str
    language: Language
    pieces: list[str]
    forgettings: int
    summaries: list[str] = field(default_factory=list)


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._job: _Job | None = None
        self.results: list[str] = []

    @property
    def busy(self) -> bool:
        return self._job is not None

    def summarize(self, order: Order) -> Answer | None:
        """None if it names no long text, document or period: the rest is the chat model's."""
        if quoted := "\n".join(part.text for part in order.turn.reading.of("quote")):
            long = len(quoted.encode()) > _LEAST_FOR_A_JOB
            return self.start(order, order.say("tools.that_text"), quoted) if long else None
        about = order.slot("what", "title")
        documents = sorted(current_documents(self._store), key=lambda each: each.at, reverse=True)
        found = best_matches(about, [f"{each.name} {each.title}" for each in documents])
        if not found and documents and named("document", folded(about)):
            found = [0]
        if found and about and not is_pronoun(about):
            chosen = documents[found[0]]
            return self.start(order, chosen.name, unmasked(chosen.text))
        when = order.when("time" if order.slot("time") else "what", past=True)
        if not when.days or when.unread or when.days[0] > order.now.date():
            return None
        first, last = when.days[0], when.last_day or when.days[-1]
        turns = (turn for turn in user_turns_on(self._store, first, last) if turn.id != order.entry)
        said = (unmasked(turn.text) for turn in turns if not has_question_mark(turn.text))
        days = days_name(first, last, order.now.date(), order.language)
        return self.start(order, order.say("tools.what_you_said", days=days), "\n".join(said))

    def start(self, order: Order, title: str, source: str) -> Answer:
        if self._job:
            return order.failed("tools.summary_busy", title=self._job.title)
        if not source.strip():
            return order.failed("tools.summary_empty", title=title)
        if len(source) > MAX_CHARACTERS:
            return order.failed("tools.summary_too_long", most=MAX_CHARACTERS)
        self._job = _Job(title, order.language, _pieces(source), last_forgetting(self._store))
        return order.done("tools.summary_started", title=title, count=len(self._job.pieces))

    def cancel(self, order: Order) -> Answer | None:
        """Stops the summary, if the order names it or names nothing else."""
        about = order.slot("title", "kind", "what")
        if not self._job or (order.part.slots and not named("summary", folded(about))):
            return None
        title, self._job = self._job.title, None
        return order.done("tools.summary_stopped", title=title)

    def work(self, model: ChatModel, cancelled: Cancelled) -> bool:
        """One piece. An interrupted one is done again later."""
        job, self._job = self._job, None  # a job that raises is not tried again
        if not job:
            return False
        summary = _summary(model, job.pieces[0], job.language, cancelled)
        if job.forgettings != last_forgetting(self._store):
            self.results.append(say(job.language, "tools.summary_forgotten"))
            return False
        if not cancelled():
            job.summaries.append(summary)
            del job.pieces[0]
        if not job.pieces:
            joined = "\n".join(job.summaries)
            if len(job.summaries) <= 2:
                text = " ".join(job.summaries)
                self.results.append(say(job.language, "tools.summary", title=job.title, text=text))
                return False
            job.pieces, job.summaries = _pieces(joined), []
        self._job = job
        return True

    def drop(self) -> None:
        self._job = None
        self.results.clear()


def _pieces(text: str) -> list[str]:
    pieces = [""]
    longest = _PIECE_BYTES // 4
    for start, end in sentences(text):
        for cut in range(start, end, longest):
            part = text[cut : min(end, cut + longest)]
            if len((pieces[-1] + part).encode()) > _PIECE_BYTES:
                pieces.append("")
            pieces[-1] += part + " " * (cut + longest >= end)
    return [piece.strip() for piece in pieces]


def _summary(model: ChatModel, piece: str, language: Language, cancelled: Cancelled) -> str:
    """At most a third of a piece, so that each round is shorter than the last."""
    system, order = say(language, "tools.summary_system"), say(language, "tools.summary_order")
    while model.count(piece) > model.context - 200:
        piece = piece[: len(piece) * 3 // 4]
    messages = [Message("system", system), Message("user", f"“{piece}”\n\n{order}")]
    text = "".join(model.reply(messages, max_tokens=80, cancelled=cancelled))
    written = [text[start:end] for start, end in sentences(text)]
    kept = [
        line
        for line in written
        if line.rstrip('"” ').endswith(tuple(".!?。！？")) and _is_grounded(line, piece)
    ]
    summary = " ".join(kept[:3]) or shortened(piece, 200)
    return summary.encode()[: _PIECE_BYTES // 3 - 20].decode(errors="ignore")


def _is_grounded(sentence: str, source: str) -> bool:
    """Small models make up names and numbers, so each must be in the source."""
    claims = re.findall(r"\d+|(?<=\s)[A-Z][a-z]+", sentence)
    return all(claim.casefold() in source.casefold() for claim in claims)
