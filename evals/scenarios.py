"""Plays scripted conversations against the mind, in one process, and counts those that pass.

    scripts/uv run python evals/scenarios.py evals/scenarios/goldfish.toml --model smollm2-1.7b

Each scenario starts with an empty memory at 09:00 on Tuesday 10 March 2026. Patterns are Python's,
searched without case. A step has one of these:

    say         a turn; the reply matches all of `has` and none of `lacks`, and has `lines` lines
    later       "3d" or "5h": consolidate, and start a new conversation that much later
    history     [role, text] pairs, logged without a reply from the model
    confirm     a turn, if the last reply asked a question
    chatter     that many turns of small talk
    power_cut   restart without consolidating
    fact        some current fact's subject or value matches
    no_fact     no current fact's relation and value match
    fact_count  exactly that many facts are current
    found       [query, pattern]: one of the top three hits matches
    gone        no file in the home holds this text
    reminder    [text, due]: a pending reminder matches both patterns
    reminder_count  exactly that many are pending
"""

import argparse
import os
import re
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from lumen_memory.calendars import pending
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import current_facts
from lumen_mind.dialogue import Reply
from lumen_mind.idle import consolidate
from lumen_mind.run import Mind

Step = dict[str, Any]
ZONE = "Asia/Shanghai"  # that the scenarios were written for
SMALL_TALK = ("How do magnets work?", "Name a desert.", "What is a comet?", "Who eats krill?")


def matches(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None


class Play:
    def __init__(self, home: Path, model: str, verbose: bool) -> None:
        self.home, self.model, self.verbose = home, model, verbose
        self.last_reply = ""
        self.mind = self.start(datetime(2026, 3, 10, 9).astimezone())

    def start(self, now: datetime) -> Mind:
        os.environ["LUMEN_NOW"] = now.isoformat()
        return Mind(self.home, self.model)

    def restart(self, pause: timedelta) -> None:
        now = self.mind.store.clock.now()
        self.mind.close()
        self.mind = self.start(now + pause)

    def say(self, text: str) -> str:
        reply = next(event.text for event in self.mind.respond(text) if isinstance(event, Reply))
        if self.verbose:
            reading = " ".join(str(self.mind.reader.read(text)).split())
            print(f"     > {text[:150]}\n       {reading[:400]}\n     < {reply}")
        self.last_reply = reply
        return reply

    def act(self, step: Step) -> None:
        mind = self.mind
        if "later" in step:
            mind.conversation.end()
            consolidate(mind.store, mind.embedder, mind.learner)
            unit = {"d": "days", "h": "hours"}[step["later"][-1]]
            self.restart(timedelta(**{unit: int(step["later"][:-1])}))
        if "power_cut" in step:
            self.restart(timedelta(minutes=1))
        if "confirm" in step and matches("[?？]", self.last_reply):
            self.say(step["confirm"])
        for role, text in step.get("history", []):
            mind.conversation.log(role, text)
        for turn in range(step.get("chatter", 0)):
            self.say(SMALL_TALK[turn % len(SMALL_TALK)])

    def faults(self, step: Step) -> Iterator[str]:
        if "say" in step:
            reply = self.say(step["say"])
            lines = sum(bool(line.strip()) for line in reply.splitlines())
            if (
                not all(matches(pattern, reply) for pattern in step.get("has", []))
                or any(matches(pattern, reply) for pattern in step.get("lacks", []))
                or step.get("lines", lines) != lines
            ):
                yield f"{step['say'][:70]!r} got {reply!r}"
        elif not self.store_holds(step):
            facts = [
                (f.subject, f.relation, f.value, f.topic) for f in current_facts(self.mind.store)
            ]
            yield f"{str(step)[:90]} with {facts}"

    def store_holds(self, step: Step) -> bool:
        facts = current_facts(self.mind.store)
        match step:
            case {"fact": pattern}:
                return any(matches(pattern, f"{fact.subject} {fact.value}") for fact in facts)
            case {"no_fact": pattern}:
                return not any(matches(pattern, f"{fact.relation} {fact.value}") for fact in facts)
            case {"fact_count": count}:
                return bool(len(facts) == count)
            case {"found": [query, pattern]}:
                update_index(self.mind.store, self.mind.embedder)
                hits = Searcher(self.mind.store, self.mind.embedder).search(query, limit=3)
                return any(matches(pattern, hit.text) for hit in hits)
            case {"reminder": [text, due]}:
                set_for = ((r.text, r.due.isoformat()) for r in pending(self.mind.store))
                return any(matches(text, words) and matches(due, at) for words, at in set_for)
            case {"reminder_count": count}:
                return bool(len(pending(self.mind.store)) == count)
            case {"gone": text}:
                files = (path for path in self.home.rglob("*") if path.is_file())
                return not any(text.lower().encode() in path.read_bytes().lower() for path in files)
        return True


def faults_in(file: Path, model: str, only: str = "", verbose: bool = False) -> Iterator[list[str]]:
    """What went wrong in each scenario of the file. It prints them as it goes."""
    for scenario in tomllib.loads(file.read_text(encoding="utf-8"))["scenario"]:
        if not matches(only, "{id} {kind} {lang}".format(**scenario)):
            continue
        with tempfile.TemporaryDirectory() as home:
            play, faults = Play(Path(home), model, verbose), list[str]()
            for step in scenario["steps"]:
                play.act(step)
                faults += play.faults(step)
            play.mind.close()
        verdict = "FAIL" if faults else "ok  "
        print(verdict, scenario["id"], *(f"\n   ! {fault}" for fault in faults), flush=True)
        yield faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default=os.environ.get("LUMEN_MODEL", ""))
    parser.add_argument("--only", default="", help="a pattern over 'id kind lang'")
    parser.add_argument("--verbose", action="store_true", help="print every turn and its reading")
    os.environ["TZ"] = ZONE
    time.tzset()
    options, failed = parser.parse_args(), False
    for file in options.files:
        results = list(faults_in(file, options.model, options.only, options.verbose))
        print(f"{file.name}: {results.count([])} of {len(results)} scenarios pass")
        failed |= any(results)
    sys.exit(failed)


if __name__ == "__main__":
    main()
