"""How the last reply came about. It is kept in RAM alone."""

from dataclasses import dataclass
from textwrap import indent

from lumen_memory.browse import address_of
from lumen_mind.dialogue.answer import Answer
from lumen_mind.understand import Reading


@dataclass(frozen=True)
class Trace:
    reading: Reading
    answer: Answer
    learned: tuple[str, ...]
    prompt: str  # empty if code answered
    tokens: int
    tokens_read: int

    def __str__(self) -> str:
        lines = ["Read as:", indent(str(self.reading), "  "), f"Did: {self.answer.did}"]
        for snippet in self.answer.snippets:
            stored = snippet.kind in ("turn", "fact", "card", "document")
            path = [address_of(snippet.kind, snippet.ref) if stored else snippet.kind]
            path += [address_of("turn", snippet.turn)] if snippet.kind == "fact" else []
            lines += [
                f"Recalled: {snippet.text}",
                f"  from {' ← '.join(path)}",
                f"  because: {snippet.why}",
            ]
        if not self.answer.snippets:
            lines.append("Recalled: nothing")
        for call in self.answer.calls:
            lines.append(
                f"Tool: {call.tool}({call.arguments}) {'failed:' if call.failed else '→'} "
                f"{call.result}"
            )
        lines += [f"Learned: {statement}" for statement in self.learned]
        if not self.prompt:
            return "\n".join([*lines, "Prompt: none. The reply was made in code."])
        heading = f"Prompt ({self.tokens} tokens, {self.tokens_read} of them read for this turn):"
        return "\n".join([*lines, heading, self.prompt])
