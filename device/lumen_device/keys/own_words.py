"""The hanzi that the owner uses, which pinyin offers before the dictionary's."""

from collections import Counter
from collections.abc import Iterable

_LONGEST = 4  # hanzi; a longer phrase is pieced together
_LONGEST_NAME = 12
_AS_A_NAME = 20  # a name counts as so many uses


class OwnWords:
    """How often each word was used. Any few hanzi in a row count: no dictionary has every name."""

    def __init__(self, names: Iterable[str] = (), hanzi: Iterable[str] = ()) -> None:
        self.uses: Counter[str] = Counter()
        for run in hanzi:
            import rjieba

            self.uses.update(word for word in rjieba.cut(run, hmm=False) if len(word) == 1)
            self.uses.update(_stretches(run))
        for name in (name for name in names if not name.isascii() and len(name) <= _LONGEST_NAME):
            self.uses.update([*_stretches(name), *[name] * _AS_A_NAME])
        self.beginnings = {word[:end] for word in self.uses for end in range(1, len(word) + 1)}


def _stretches(run: str) -> list[str]:
    sizes = range(2, _LONGEST + 1)
    return [run[at : at + size] for size in sizes for at in range(len(run) - size + 1)]
