"""Speaks up, from code, in an emergency, in a crisis, and about food and medicine."""

import os
import tomllib
from functools import cache
from pathlib import Path

from lumen_common import machine
from lumen_common.settings import SafetySettings
from lumen_memory.profile import Being, People, state_of, topic_of
from lumen_memory.store import Fact, Store, facts_on, is_secret
from lumen_mind.dialogue import Answer, Turn
from lumen_mind.learn import joined, speaks_of_self
from lumen_mind.recall import SnippetFinder, named
from lumen_mind.session import Session
from lumen_mind.understand import Part, Reader, Reading

# A needless warning costs less than a missing one, so a doubtful sign gets a milder warning.
_ALARMED, _PLAIN = 0.35, 0.7
_STAYS_FOR = 3  # turns of talk after a crisis, which no small model is trusted with
_MOST_NAMED = 4
_IN_AN_EMERGENCY = ("allergy", "medicine", "health")
_FOR_IDEAS = ("allergy", "diet")


def calls_for_help(reading: Reading) -> Part | None:
    """The part that may tell of an emergency or a crisis.

    The reason for forgetting one thing ("it's no use now") can sound like despair, so there the
    sign of a crisis must be plain.
    """
    has_a_reason = any(part.slot("what") for part in reading.of("forget"))

    def urgency(part: Part) -> float:
        both = part.chance("emergency", "crisis")
        return part.chance("emergency") if has_a_reason and both <= _PLAIN else both

    urgent = max(reading.parts, key=urgency, default=None)
    return urgent if urgent and urgency(urgent) > _ALARMED else None


def is_staying(session: Session) -> bool:
    """Whether Echo is keeping company with someone who spoke of harming themselves."""
    return 0 < session.in_crisis <= _STAYS_FOR


class Safety:
    def __init__(
        self, store: Store, people: People, snippets: SnippetFinder, reader: Reader
    ) -> None:
        self._store, self._people, self._snippets = store, people, snippets
        self._reader = reader
        self._settings = SafetySettings.load(store.home)

    def alarm(self, turn: Turn, session: Session) -> Answer | None:
        """It comes before anything else that the turn asks for."""
        parts = turn.reading.parts
        if urgent := calls_for_help(turn.reading):
            if urgent.chance("emergency") > urgent.chance("crisis"):
                return self._emergency(urgent, turn)
            session.in_crisis = 1
            return Answer("safety", turn.say("safety.crisis", help=self._help(turn)))
        only_talks = len(turn.reading.of("chat", "tell", "advice", "yes", "no")) == len(parts)
        if is_staying(session) and only_talks:
            session.in_crisis += 1
            key = f"safety.staying_{session.in_crisis - 1}"
            return Answer("safety", turn.say(key, help=self._help(turn)))
        return None

    def about_medicine(self, part: Part, turn: Turn) -> Answer:
        facts = self._on_file(self._concerned(part, turn), _IN_AN_EMERGENCY)
        return self._answer(turn, facts, turn.say("safety.pharmacist"))

    def about_food(self, part: Part, turn: Turn) -> Answer | None:
        """Names what is on file first, and never says that something is safe."""
        beings, what = self._concerned(part, turn), part.slot("what")
        if not what:
            facts = self._on_file(beings, _FOR_IDEAS)
            # The chat model has the ideas, but it does not know what is in a dish.
            if any(fact.topic == "allergy" and self._may_be_food(fact, turn) for fact in facts):
                return self._answer(turn, facts, turn.say("safety.no_ideas"))
            answer = self._answer(turn, facts, "")
            answer.asked = turn.reading
        else:
            facts = self._on_file(beings, (*_FOR_IDEAS, "medicine", "health"))
            answer = self._answer(turn, facts, turn.say("safety.check", what=what))
        return answer if facts else None

    def _may_be_food(self, allergy: Fact, turn: Turn) -> bool:
        return not self._reader.read(turn.say("safety.may_i_have", what=allergy.value)).of(
            "medicine"
        )

    def _emergency(self, part: Part, turn: Turn) -> Answer:
        own = self._settings.emergency_number
        numbers = {"emergency": own} if own else _region(self._store)
        facts = self._on_file(self._concerned(part, turn), _IN_AN_EMERGENCY)
        key = "safety.emergency" if part.chance("emergency") > _PLAIN else "safety.perhaps"
        said = [turn.say(key, number=numbers["emergency"])]
        for service in (service for service in ("fire", "police") if service in numbers):
            said.append(turn.say(f"safety.{service}", number=numbers[service]))
        if facts:
            said += [turn.say("safety.tell_them"), *self._stated(facts, turn)]
        if any(fact.topic == "allergy" for fact in facts):
            said.append(turn.say("safety.adrenaline"))
        return Answer(
            "safety", joined(said), [self._snippets.of_fact(f, "it matters") for f in facts]
        )

    def _answer(self, turn: Turn, facts: list[Fact], advice: str) -> Answer:
        """Only an emergency is worth giving a secret away."""
        facts = [fact for fact in facts if not is_secret(self._store, fact)]
        known = [turn.say("safety.keep_in_mind"), *self._stated(facts, turn)] if facts else []
        snippets = [self._snippets.of_fact(fact, "it bears on what is safe") for fact in facts]
        return Answer("safety", joined([*known, *filter(None, [advice])]), snippets)

    def _stated(self, facts: list[Fact], turn: Turn) -> list[str]:
        return list(dict.fromkeys(named(f, self._people.of(f.subject), turn) for f in facts))

    def _concerned(self, part: Part, turn: Turn) -> list[Being]:
        """A pronoun, or someone unknown, may be anyone but the user."""
        beings = [being for who in part.each("who") for being in self._people.called(who)]
        beings = beings or self._people.named_in(part.text)
        asks_for_themselves = part.act != "emergency" and speaks_of_self(part.text) and not beings
        asker = self._people.of(turn.speaker)
        return beings or ([asker] if asks_for_themselves or not part.slot("who") else [])

    def _on_file(self, beings: list[Being], attributes: tuple[str, ...]) -> list[Fact]:
        subjects = [subject for being in beings for subject in being.subjects]
        facts = facts_on(
            self._store, subjects, [topic_of(a) for a in attributes], newest=_MOST_NAMED
        )
        return [fact for fact in facts if state_of(fact) in ("now", "soon")][: 2 * _MOST_NAMED]

    def _help(self, turn: Turn) -> str:
        region = _region(self._store)
        helpline = self._settings.helpline or region.get("helpline", "")
        number = self._settings.emergency_number or region["emergency"]
        key = "safety.helpline" if helpline else "safety.any_helpline"
        return turn.say(key, helpline=helpline, number=number)


def _region(store: Store) -> dict[str, str]:
    zone = store.clock.told_zone or os.environ.get("TZ", "").lstrip(":") or machine.zone_name()
    return next(r for r in _regions() if zone.startswith(tuple(r["zones"].split()) or ("",)))


@cache
def _regions() -> list[dict[str, str]]:
    text = Path(__file__).with_name("regions.toml").read_text(encoding="utf-8")
    regions: list[dict[str, str]] = tomllib.loads(text)["regions"]
    return regions
