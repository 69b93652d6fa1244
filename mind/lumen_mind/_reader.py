"""Tells what a sentence does and what it is about, from the examples in `_examples/`."""

import tomllib
from collections import Counter, OrderedDict
from collections.abc import Iterable
from importlib.resources import files

from lumen_memory._embedder import Embedder, Vectors
from lumen_memory._words import content_words
from lumen_mind._classifier import Classifier

_VECTORS_KEPT = 2048


class Reader:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._acts = Classifier("acts", _examples("acts"), embedder)
        self._topics = Classifier("topics", _examples("topics"), embedder)
        self._topic_words = {
            topic: Counter(word for text in texts for word in set(content_words(text)))
            for topic, texts in _examples("topics").items()
        }
        self._vectors: OrderedDict[str, Vectors] = OrderedDict()

    def acts(self, text: str) -> dict[str, float]:
        return self._acts.scores(text, self.vector(text))

    def act(self, text: str) -> str:
        return next(iter(self.acts(text)))

    def topics(self, text: str) -> dict[str, float]:
        return self._topics.scores(text, self.vector(text))

    def topic_words(self, topic: str) -> set[str]:
        """The words that only name a topic, as "live" and "town" name the home."""
        return {
            word for word, count in self._topic_words.get(topic, Counter()).items() if count > 1
        }

    def likeness(self, first: str, second: str) -> float:
        return float(self.vector(first) @ self.vector(second))

    def vector(self, text: str) -> Vectors:
        self.prepare([text])
        return self._vectors[text]

    def prepare(self, texts: Iterable[str]) -> None:
        """Embeds texts that will be needed. Together they cost far less than one by one."""
        wanted = list(dict.fromkeys(texts))[:_VECTORS_KEPT]
        if new := [text for text in wanted if text not in self._vectors]:
            self._vectors.update(zip(new, self.embedder.embed(new), strict=True))
        for text in wanted:
            self._vectors.move_to_end(text)
        while len(self._vectors) > _VECTORS_KEPT:
            self._vectors.popitem(last=False)

    def wipe(self) -> None:
        self._vectors.clear()


def _examples(name: str) -> dict[str, list[str]]:
    text = (files("lumen_mind") / "_examples" / f"{name}.toml").read_text(encoding="utf-8")
    return {
        label: [
            example.strip() for example in block.replace("\n", "|").split("|") if example.strip()
        ]
        for label, block in tomllib.loads(text).items()
    }
