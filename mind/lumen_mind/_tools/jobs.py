"""Sub-tasks: a long text is summarized piece by piece, outside the conversation.

Each piece gets a prompt of its own with no tools in it, so a sub-task can neither act nor fork.
"""

import re
from dataclasses import dataclass, field

from lumen_memory._log import unmasked
from lumen_memory._store import Store
from lumen_memory._when import find_periods
from lumen_memory._words import sentences, shortened
from lumen_memory.forget.tombstones import last_forgetting
from lumen_mind._request import Outcome, Request
from lumen_mind._tools.dialogue import (
    best_matches,
    core,
    counted,
    done,
    failed,
    has,
    pick,
    vocabulary,
    words_beyond,
)
from lumen_models._chat import Cancelled, ChatModel, Message

MAX_CHARACTERS = 400_000
_PIECE_BYTES = 1500  # about 400 tokens in either language
_ASKING_WORDS = vocabulary(
    """summarize summarise summary sum recap overview gist digest give write make short brief quick
    whole main point key document doc file import imported read tldr boil condense go need want
    总结概括摘要归纳梳理下文档件份篇导入内容主点讲写简短整"""
)
_PROMPTS = (
    ("You summarize texts. You use only what the text says.", "Summarize this in two sentences."),
    ("你负责总结文字，只用文中的内容。", "用两句话总结上文。"),
)


@dataclass
class _Job:
    title: str
    chinese: bool
    pieces: list[str]
    forgettings: int
    summaries: list[str] = field(default_factory=list)


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._job: _Job | None = None
        self.results: list[str] = []

    def summarize(self, request: Request) -> Outcome | None:
        """None if the request names no document or period: the talk so far is the model's."""
        text = core(request.text)
        documents = self._store.query("select id, name, title from documents order by seq desc")
        words = words_beyond(text, _ASKING_WORDS)
        names = [f"{row['name']} {row['title']}" for row in documents]
        found = best_matches(words, names) if words else []
        if not words and documents and has(r"\bdoc|\bfile\b|import|文档|文件", text):
            found = [0]
        if found:
            chosen = documents[found[0]]
            source = self._store.value("select text from documents where id = ?", [chosen["id"]])
            return self.start(request, chosen["name"], unmasked(source))
        periods = find_periods(text, request.now, prefer="past")
        if not periods or periods[0].first > request.now.date():
            return None
        rows = self._store.query(
            "select text from entries where kind = 'turn' and role = 'user' and id is not ? "
            "and substr(at, 1, 10) between ? and ? order by epoch",
            [request.entry, periods[0].first.isoformat(), periods[0].last.isoformat()],
        )
        said = "\n".join(unmasked(row["text"]) for row in rows if not has("[?？]$", row["text"]))
        title = pick(
            request, f"what you said {periods[0].wording}", f"{periods[0].wording}你说的话"
        )
        return self.start(request, title, said)

    def start(self, request: Request, title: str, source: str) -> Outcome:
        refusal = None
        if self._job:
            busy = self._job.title
            refusal = (
                f"I'm still summarizing {busy}. Cancel that first.",
                f"我还在总结{busy}，请先取消。",
            )
        elif not source.strip():
            refusal = (
                f"I have nothing to summarize for {title}.",
                f"{title}：没有可以总结的内容。",
            )
        elif len(source) > MAX_CHARACTERS:
            refusal = (
                f"I can't summarize over {MAX_CHARACTERS:,} characters.",
                "太长了，我总结不了。",
            )
        if refusal:
            return failed("summarize", title, pick(request, *refusal))
        self._job = _Job(title, request.chinese, _pieces(source), last_forgetting(self._store))
        parts = counted(len(self._job.pieces), "part")
        english = f"I'm summarizing {title}, in {parts}. I'll tell you when it's done."
        return done("summarize", title, pick(request, english, f"我开始总结{title}，好了告诉你。"))

    def cancel(self, request: Request) -> Outcome | None:
        stops = has(r"stop|cancel|abort|quit|never ?mind|don'?t|取消|停|别|不用", request.text)
        alone = not words_beyond(core(request.text), vocabulary("stop cancel abort 取消停止下"))
        if not (self._job and stops and (alone or has("summar|总结|摘要", request.text))):
            return None
        title, self._job = self._job.title, None
        say = pick(request, f"I've stopped summarizing {title}.", f"已停止总结{title}。")
        return done("summarize.cancel", title, say)

    def work(self, model: ChatModel, cancelled: Cancelled) -> bool:
        """One piece. An interrupted one is done again later."""
        job, self._job = self._job, None  # a job that raises is not tried again
        if not job:
            return False
        summary = _summary(model, job.pieces[0], job.chinese, cancelled)
        if job.forgettings != last_forgetting(self._store):
            english = "I stopped a summary, because something in the memory was forgotten."
            self.results.append("有内容被忘记了，所以我停止了总结。" if job.chinese else english)
            return False
        if not cancelled():
            job.summaries.append(summary)
            del job.pieces[0]
        if not job.pieces:
            joined = "\n".join(job.summaries)
            if len(job.summaries) <= 2:
                lead = f"{job.title}的总结：" if job.chinese else f"Summary of {job.title}: "
                self.results.append(lead + " ".join(job.summaries))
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


def _summary(model: ChatModel, piece: str, chinese: bool, cancelled: Cancelled) -> str:
    """At most a third of a piece, so that each round is shorter than the last."""
    system, order = _PROMPTS[chinese]
    while model.count(piece) > model.context - 200:
        piece = piece[: len(piece) * 3 // 4]
    messages = [Message("system", system), Message("user", f"“{piece}”\n\n{order}")]
    text = "".join(model.reply(messages, max_tokens=80, cancelled=cancelled))
    written = [text[start:end] for start, end in sentences(text)]
    kept = [
        line for line in written if has(r"[.!?。！？][\"”]?$", line) and _is_grounded(line, piece)
    ]
    summary = " ".join(kept[:3]) or shortened(piece, 200)
    return summary.encode()[: _PIECE_BYTES // 3 - 20].decode(errors="ignore")


def _is_grounded(sentence: str, source: str) -> bool:
    """Small models make up names and numbers, so each must be in the source."""
    claims = re.findall(r"\d+|(?<=\s)[A-Z][a-z]+", sentence)
    return all(claim.casefold() in source.casefold() for claim in claims)
