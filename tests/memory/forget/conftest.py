import pytest

from lumen_memory.store import Claim, add_fact, all_turns, append
from lumen_memory.transfer import import_file


class Life:
    """Short ways to fill a memory."""

    def __init__(self, store, folder):
        self.store, self._folder = store, folder
        store.query("pragma synchronous = off")

    def say(self, text, reply=None, **data):
        said = append(self.store, "talk", None, "user", text)
        if reply:
            append(self.store, "talk", said.id, "assistant", reply, data=data)
        return said

    def learn(self, said, relation, value, subject="user", topic="", quote=None, **options):
        """The fact's statement is its whole quote, which may hold another fact too."""
        said = self.say(said) if isinstance(said, str) else said
        quote = quote or said.text
        span = said.text.index(quote), said.text.index(quote) + len(quote)
        claim = Claim(subject, relation, value, quote, topic)
        return add_fact(self.store, claim, said, span, **options)

    def bring(self, name, text):
        (self._folder / name).write_text(text, encoding="utf-8")
        return import_file(self.store, self._folder / name)

    def turns(self):
        return [turn.shown for turn in all_turns(self.store)]


@pytest.fixture
def life(store, tmp_path):
    return Life(store, tmp_path)
