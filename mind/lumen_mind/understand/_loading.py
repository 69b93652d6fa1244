"""Loads the two readers."""

from lumen_mind.understand._pairs import AT_A_TIME, PairReader
from lumen_mind.understand._reader import Reader
from lumen_models.catalogue import Tell, tell_stderr
from lumen_models.encoder import Encoder, Tokenizer

_loaded: list[tuple[Reader, PairReader]] = []


def load_readers(tell: Tell = tell_stderr) -> tuple[Reader, PairReader]:
    """One pair serves the whole process. Their bases are fetched on first use."""
    if not _loaded:
        tokenizer = Tokenizer(tell)
        reader = Reader(tokenizer, Encoder("turn", tell))
        _loaded.append((reader, PairReader(tokenizer, Encoder("pair", tell, copies=AT_A_TIME))))
    return _loaded[0]
