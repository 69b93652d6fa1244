"""Finds whom each telling of a turn is about."""

from lumen_common import say, word_class
from lumen_common.text import content_words, folded, has_word_of, is_han, is_pronoun, units
from lumen_memory.profile import ME, Being, People, bare, is_name_of, links, new_being
from lumen_mind.understand import Part, Reading, Span, Telling

_GIVING_A_NAME = 6  # content words or hanzi, with no "I" among them
_PERSONAL = ("allergy", "health", "medicine", "diet", "age", "birthday")


def speaks_of_self(text: str) -> bool:
    return has_word_of(text, "myself")


def opening_pronoun(part: Part) -> Span | None:
    """The "he" or "she" that the part starts with, if it does."""
    word = "".join(part.text[: 1 if is_han(part.text) else None].split()[:1])
    is_one = folded(word) in word_class("a_person")
    return Span(part.span.start, part.span.start + len(word), word) if is_one else None


class Owners:
    """Finds whom each telling of one turn is about, in order."""

    def __init__(self, reading: Reading, people: People, focus: Being | None) -> None:
        self._text, self._people, self._focus = reading.text, people, focus
        self._parts = reading.parts
        self._tellings = [telling for part in reading.parts for telling in part.tellings]
        self._slips = any(told.state in ("wrong", "fix") for told in self._tellings)
        self._mentions = {span for part in reading.parts for span in part.slots.get("who", ())}
        self._mentions |= {telling.owner for telling in self._tellings if telling.owner}
        self._mentions |= {t.value for t in self._tellings if t.attribute == "pet"}
        self._found: dict[Span, Being] = {}
        self._met: list[Being] = []

    def of(self, telling: Telling) -> Being:
        if not (span := telling.owner):
            return self._unmarked(telling)
        being = self._found.get(span)
        if not being or (telling.attribute == "name" and being.name != telling.value.text):
            being = self._meant(span, telling)
        self._found[span] = being
        if telling.attribute == "name":  # a later "he" means the one just named
            self._found[telling.value] = being
            self._mentions.add(telling.value)
        self._met.append(being)
        return being

    def _unmarked(self, telling: Telling) -> Being:
        """The user, unless the part leaves them out and is plainly about someone else."""
        part = next(each for each in self._parts if each.span.distance(telling.value) < 0)
        if telling.attribute == "name" and any(t.attribute == "did" for t in part.tellings):
            return self._called(telling.value.text)  # whom they met, or what they brought home
        if speaks_of_self(part.text):
            return ME
        if pronoun := opening_pronoun(part):
            return self._antecedent(pronoun, telling)
        if telling.attribute == "name" and not self._may_be_their_own(telling, part):
            return self._called(telling.value.text)
        named = self._people.named_in(self._text[part.span.start : telling.value.start])
        return named[-1] if named and telling.attribute in _PERSONAL else ME

    def _may_be_their_own(self, name: Telling, part: Part) -> bool:
        """With no "I" beside it, a name may introduce the user or mend a slip, but no more."""
        is_first = name.state != "now" or not self._people.knows_the_users_name()
        return is_first and len(content_words(part.text)) <= _GIVING_A_NAME

    def _called(self, name: str) -> Being:
        """With no tie to tell them apart, it is whoever already has that name."""
        return next(iter(self._people.called(name)), None) or new_being(name.title())

    def _meant(self, span: Span, telling: Telling) -> Being:
        words = bare(span.text)
        if is_pronoun(words):
            meant = self._antecedent(span, telling)
            if not (telling.attribute == "name" and meant.tie and meant.name):
                return meant
            words = meant.tie  # "another cat, and she's called…"
        if folded(words) in word_class("myself"):
            return ME
        names = [t for t in (telling, *self._tellings) if (t.attribute, t.owner) == ("name", span)]
        known = [b for b in self._met if is_name_of(words, b.name)] or self._people.called(words)
        if not names:
            return self._focus if self._focus in known else known[-1] if known else self._new(span)
        name = names[0].value.text
        known = [*(b for b in self._met if b.tie and links(b.tie) == links(words)), *known]
        if same := [being for being in known if is_name_of(name, being.name)]:
            return same[0]
        alike = [b for b in known if links(b.tie) == links(words) or is_name_of(words, b.name)]
        is_sole = any(link.one_at_a_time for link in links(words)[-1:])
        if is_sole and self._just_named(alike):
            return new_being(name.title())  # nobody has two husbands in one breath
        renames = names[0].state in ("fix", "wrong") or is_sole
        if free := [being for being in alike if renames or not being.name or not being.tie]:
            return Being(free[-1].subjects, free[-1].tie, name)
        tie = alike[-1].tie if alike else self._new(span, owned=True).subject
        return Being((f"{tie}{' ' * (not is_han(name))}{name}" if alike else tie,), tie, name)

    def _just_named(self, beings: list[Being]) -> bool:
        return any(being in self._met and being.name and not self._slips for being in beings)

    def _antecedent(self, pronoun: Span, telling: Telling) -> Being:
        """Whoever was last spoken of, in this turn or before it."""
        before = [s for s in self._mentions if s.start < pronoun.start and s != pronoun]
        for span in sorted(before, key=lambda span: -span.start):
            being = self._found.get(span) or self._meant(span, telling)
            if being != ME:
                return being
        somebody = say("zh" if is_han(pronoun.text) else "en", "facts.somebody")
        return self._focus or Being((somebody,), name=somebody)

    def _new(self, span: Span, *, owned: bool = False) -> Being:
        """Speech has no capitals, so only "my" tells a tie that is not listed from a name."""
        words, before = bare(span.text), units(self._text[: span.start])[-2:]
        owned |= words != span.text or any(word in word_class("owning") for word in before)
        owned |= any(t.value == span for t in self._tellings)
        is_tie = new_being(words.title()).tie or (owned and not words.istitle())
        return new_being(words.lower() if is_tie else words[0].upper() + words[1:])
