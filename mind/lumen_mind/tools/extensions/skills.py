"""Uses a skill: its description finds it, then its body is read, and then what that names."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from lumen_common.errors import EchoError
from lumen_common.text import shortened, terms
from lumen_memory.search import Embedder
from lumen_memory.store import Store
from lumen_mind.dialogue import Answer, Call
from lumen_mind.tools.extensions.loop import Tool, fill_arguments
from lumen_mind.tools.extensions.relevance import Relevance, telling_terms
from lumen_mind.tools.extensions.request import Request, noted, said
from lumen_mind.tools.extensions.scripts import ToolError, run_script
from lumen_mind.tools.extensions.skill_files import (
    SHIPPED,
    Skill,
    find_skills,
    is_trusted,
    read_text,
    skill_folders,
)

_CLEAR, _POSSIBLE = 0.6, 0.3
_BODY_CHARACTERS, _REFERENCE_CHARACTERS = 700, 500
_MOST_EMBEDDED = 40
_LINK = re.compile(r"\]\(([^)\s]+)\)|\b((?:references|assets)/[\w./-]*\w)")
_SCRIPT = re.compile(r"\b(scripts/[\w./-]*\w)( +[-<\[{\"A-Z][^`\n]*)?")
_ARGUMENTS = {
    "type": "object",
    "properties": {"arguments": {"type": "array", "items": {"type": "string"}, "maxItems": 8}},
    "required": ["arguments"],
}


class Skills:
    def __init__(self, store: Store, embedder: Embedder, relevance: Relevance) -> None:
        self._store, self._embedder, self._relevance = store, embedder, relevance
        self._skills: dict[str, Skill] = {}
        self._version: object = None
        self._named: set[str] = set()
        self.problems: list[str] = []  # not yet announced
        self._rescan()

    def use(self, request: Request) -> Answer | None:
        self._rescan()
        descriptions = {name: _described(skill) for name, skill in self._skills.items()}
        for score, name in self._relevance.ranked(request, descriptions)[:2]:
            named = f"{name} skill".replace("-", " ") in request.text.lower().replace("-", " ")
            if (named or score >= _POSSIBLE) and (
                outcome := self._apply(self._skills[name], request, named or score >= _CLEAR)
            ):
                return outcome
        return None

    def _rescan(self) -> None:
        version = []
        for folder in skill_folders(self._store.home):
            version.append((folder, 0))
            with suppress(OSError):
                version.append((folder, (folder / "SKILL.md").stat().st_mtime_ns))
        if version != self._version:
            self._version = version
            self._skills, problems = find_skills(self._store.home)
            self.problems += [problem for problem in problems if problem not in self._named]
            self._named.update(problems)
            for skill in self._skills.values():
                self._relevance.learn(_described(skill))

    def _apply(self, skill: Skill, request: Request, clear: bool) -> Answer | None:
        """A doubtful match must be borne out by the skill's own words."""
        body, shipped = skill.body(), skill.folder.parent == SHIPPED
        if mention := next((m for m in _SCRIPT.finditer(body) if skill.file(m[1])), None):
            return self._run(skill, mention, request) if clear or shipped else None
        # Words that the description lacks, such as the name of a row, pick the lines.
        wanted = telling_terms(request.text) - telling_terms(skill.description)
        references = list(self._references(skill, body))
        borne_out = wanted & telling_terms(" ".join(references or [body]))
        described = telling_terms(request.text) & telling_terms(_described(skill))
        if not (clear and borne_out if shipped else clear or (borne_out and described)):
            return None
        steps = self._select(list(_lines(body)), request, wanted, _BODY_CHARACTERS)
        rows = self._select(references, request, wanted, _REFERENCE_CHARACTERS, narrow=True)
        snippet = request.say("from_skill", name=skill.name, text="\n".join([*steps, *rows]))
        return noted([snippet], [Call("skill", skill.name, snippet)])

    def _run(self, skill: Skill, mention: re.Match[str], request: Request) -> Answer | None:
        script = skill.file(mention[1])
        assert script
        if not is_trusted(self._store, skill):
            words = request.say("untrusted", name=skill.name)
            return said(Call("skill.script", skill.name, words, failed=True))
        if not request.kept and skill.folder.parent != SHIPPED:
            return None
        try:
            arguments = []
            if mention[2]:
                tool = Tool(
                    mention[1], f"{mention[0]}\n{skill.body()}", _ARGUMENTS, read_only=False
                )
                arguments = fill_arguments(tool, request)["arguments"]
            output = run_script(script, skill.folder, arguments, request.text, request.cancelled)
        except ToolError as error:
            words = request.say("script_failed", name=skill.name, cause=error)
            return said(Call("skill.script", skill.name, words, failed=True))
        called = " ".join([skill.name, mention[1], *arguments])
        if not output and skill.folder.parent == SHIPPED:
            return None
        if len(output) < 200 and not output.startswith(("{", "[")):
            return said(
                Call("skill.script", called, output or request.say("silent", name=skill.name))
            )
        snippet = request.say("printed", name=skill.name, text=shortened(output, 800))
        return noted([snippet], [Call("skill.script", called, snippet)])

    @staticmethod
    def _references(skill: Skill, body: str) -> Iterator[str]:
        for name in dict.fromkeys(match[1] or match[2] for match in _LINK.finditer(body)):
            if path := skill.file(name):
                with suppress(EchoError):  # a picture, say
                    yield from _lines(read_text(path), path.suffix == ".csv")

    def _select(
        self, lines: list[str], request: Request, wanted: set[str], room: int, narrow: bool = False
    ) -> list[str]:
        """The lines nearest to the request that fit, in their own order."""
        scores = [float(len(wanted & {*terms(line)})) for line in lines]
        if narrow and any(scores):
            best = max(scores)
            lines = [line for line, score in zip(lines, scores, strict=True) if score == best]
            scores = [0.0] * len(lines)
        elif not any(scores) and sum(map(len, lines)) > room:
            lines = lines[:_MOST_EMBEDDED]
            scores = list(self._embedder.embed(lines) @ request.vector)
        chosen = {}
        for position in sorted(range(len(lines)), key=lambda i: -scores[i]):
            if room >= 40:
                chosen[position] = shortened(lines[position], room)
                room -= len(chosen[position])
        return [chosen[position] for position in sorted(chosen)]


def _described(skill: Skill) -> str:
    return f"{skill.name.replace('-', ' ')}: {skill.description}"


def _lines(text: str, comma_separated: bool = False) -> Iterator[str]:
    """Lines that stand alone: a table's row with its column names, a line with its heading."""
    columns: list[str] = []
    heading = ""
    for line in map(str.strip, re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", text).splitlines()):
        if line.startswith("#"):
            heading, columns = line.strip("# ") + ": ", []
        elif line.startswith("|") or (comma_separated and line):
            cells = next(csv.reader([line])) if comma_separated else line.strip("|").split("|")
            if not columns:
                columns = cells
            elif line.strip("|-: "):
                pairs = zip(columns, cells, strict=False)
                yield "; ".join(f"{name.strip()}: {cell.strip()}" for name, cell in pairs) + "."
        elif line:
            yield heading + line
        else:
            columns = columns if comma_separated else []
