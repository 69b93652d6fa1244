"""The people and pets that facts are about: "my son", "Ollie" and 儿子 are one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from lumen_common import Language, Tie, say, ties, word_class
from lumen_common.text import folded, is_han, units
from lumen_memory.store import USER, Store, fact_names, facts_on, subjects


@dataclass(frozen=True)
class Being:
    subjects: tuple[str, ...]  # that its facts are filed under; new ones go under the first
    tie: str = ""  # in the user's words: "little brother"
    name: str = ""

    @property
    def subject(self) -> str:
        return self.subjects[0]

    @property
    def is_pet(self) -> bool:
        return any("pet" in (link.name, *link.broader) for link in links(self.tie)[-1:])

    def label(self, language: Language, *, named: bool = True) -> str:
        """As Echo speaks of it: "your son Ollie"."""
        if self.subject == USER:
            return say(language, "facts.you")
        if not self.tie:
            return self.name
        name = self.name if named else ""
        return say(language, "facts.label", tie=self.tie, name=name).strip()


ME = Being((USER,))
ALIAS = "alias"  # the topic of a fact whose subject is the same being as its value


class People:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: tuple[object, list[Being]] = (None, [])
        self._merged: list[Being] = []  # each as it was before the user made one of two

    def all(self) -> list[Being]:
        """All but the user."""
        if self._known[0] != (version := self._store.local("facts_changed")):
            self._known = (version, self._merge(self._gather()))
        return self._known[1]

    def knows_the_users_name(self) -> bool:
        return bool(facts_on(self._store, [USER], ["name"], newest=1))

    def wipe(self) -> None:
        self._known, self._merged = (None, []), []
        links.cache_clear()

    def of(self, subject: str | None) -> Being:
        """None is the owner, as it is for a turn's speaker."""
        if not subject or subject == USER:
            return ME
        found = (being for being in self.all() if subject in being.subjects)
        return next(found, None) or new_being(subject)

    def called(self, words: str) -> list[Being]:
        """Those that the words mean: by name, else by that very tie, else by a kindred one."""
        words = bare(words)
        if folded(words) in word_class("myself"):
            return [ME]
        wanted, everyone = links(words), [*self.all(), *self._merged]
        return self._wholes(
            [being for being in everyone if is_name_of(words, being.name)]
            or [being for being in everyone if being.tie and links(being.tie) == wanted]
            or [being for being in everyone if _are_kindred(links(being.tie), wanted)]
            or [b for b in self.named_in(words) if b.tie and folded(b.tie) in folded(words)]
        )

    def meant_by(self, words: str) -> Being:
        """The latest of those so called, or else someone new: "niece Ada" is Ada."""
        first, _, last = bare(words).rpartition(" ")
        subject = last if first.islower() and last.istitle() else bare(words)
        return (self.called(words) or self.called(subject) or [new_being(subject)])[-1]

    def named_in(self, text: str) -> list[Being]:
        said = [unit.removesuffix("'s") for unit in units(text)]
        words = f" {' '.join(said)} {' '.join(unit.removesuffix('s') for unit in said)} "
        return self._wholes(
            being
            for being in (*self.all(), *self._merged)
            if (name := " ".join(units(being.name)))
            and (name if is_han(name) and len(name) > 1 else f" {name} ") in words
        )

    def _wholes(self, beings: Iterable[Being]) -> list[Being]:
        wholes = (self.of(b.subject) if b in self._merged else b for b in beings)
        return list(dict.fromkeys(wholes))

    def _merge(self, beings: list[Being]) -> list[Being]:
        self._merged = []
        for alias in facts_on(self._store, None, [ALIAS], newest=-1):
            keeper, other = (
                next((being for being in beings if subject in being.subjects), None)
                for subject in (alias.value, alias.subject)
            )
            if keeper and other and keeper != other:
                self._merged += [keeper, other]
                both = (*keeper.subjects, *other.subjects)
                whole = Being(both, keeper.tie or other.tie, keeper.name or other.name)
                beings = [whole if b == keeper else b for b in beings if b != other]
        return beings

    def _gather(self) -> list[Being]:
        names = defaultdict(list)  # the current one last
        for subject, name in fact_names(self._store):
            names[subject].append(name)
        beings: dict[str, Being] = {}
        named = defaultdict[str, set[str]](set)  # so that no subject is compared with every name
        others = [subject for subject in subjects(self._store) if subject != USER]
        for subject in sorted(others, key=lambda subject: subject not in names):
            if own := names.get(subject):
                tie = min((subject.removesuffix(name) for name in own), key=len).strip()
                beings[subject] = Being((subject,), tie if new_being(tie).tie else "", own[-1])
                for key in (key for name in own for key in _name_keys(name)):
                    named[key].add(subject)
                continue
            alike = {each for key in _name_keys(subject) for each in named.get(key, ())}
            bearers = [each for each in alike if any(is_name_of(subject, n) for n in names[each])]
            if len(bearers) == 1:
                known = beings.pop(bearers[0])
                beings[known.subject] = Being((*known.subjects, subject), known.tie, known.name)
            else:
                beings[subject] = new_being(subject)
        return list(beings.values())


def _name_keys(name: str) -> list[str]:
    """Words that are someone's name share at least one of these with it."""
    return [*units(name), *filter(is_han, folded(name)[-1:])]


def new_being(subject: str) -> Being:
    """A subject is a name if it has a capital, or is Chinese and holds no tie."""
    is_a_tie = any(link.name in _TIE_NAMES for link in links(subject))
    is_a_name = not is_a_tie and (subject[:1].isupper() or is_han(subject))
    return Being((subject,), name=subject) if is_a_name else Being((subject,), tie=subject)


def bare(words: str) -> str:
    """Without "my" and the like."""
    words = words.strip().removesuffix("'s").removesuffix("’s")
    for owning in word_class("owning"):
        lead = owning if is_han(owning) else f"{owning} "
        if words.lower().startswith(lead) and len(words) > len(lead):
            return words[len(lead) :]
    return words


def is_name_of(words: str, name: str) -> bool:
    """The whole name, or one word of it."""
    given, whole = units(words), units(name)
    if len(given) == 1 and is_han(given[0]):
        return given == whole or (len(given[0]) > 1 and folded(name).endswith(given[0]))
    return bool({*given} - {*word_class("titles")}) and {*given} <= {*whole}


@lru_cache(maxsize=4096)
def links(words: str) -> tuple[Tie, ...]:
    """The ties along "sister's husband", in either language."""
    words = folded(words).replace("-", " ")
    steps = [words] if words in ties() else words.replace("'s ", "的").split("的")
    return tuple(_tie(step) for step in steps if step)


def _tie(words: str) -> Tie:
    rest = " ".join(word for word in words.split() if word not in word_class("qualifiers"))
    forms = [words, rest, rest.removesuffix("s")]
    found = next((ties()[form] for form in forms if form in ties()), None)
    breed = ties().get(rest.rpartition(" ")[2])  # "border collie"
    return found or (breed if breed and "pet" in breed.broader else Tie(rest.removesuffix("s")))


def _are_kindred(one: tuple[Tie, ...], other: tuple[Tie, ...]) -> bool:
    return len(one) == len(other) > 0 and all(
        a == b or a.name in b.broader or b.name in a.broader
        for a, b in zip(one, other, strict=True)
    )


_TIE_NAMES = frozenset(tie.name for tie in ties().values())
