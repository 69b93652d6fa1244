import gguf
import numpy as np
import pytest

from lumen_models import ModelError
from lumen_models.catalogue import models_folder
from lumen_models.encoder import (
    ACTS,
    ATTRIBUTES,
    KINDS,
    MAX_TOKENS,
    STATES,
    Encoder,
    Tokenizer,
    made_from,
    paired,
)
from lumen_models.encoder._words import WordTable


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer()


@pytest.fixture
def bases_only(readers, tmp_path, monkeypatch):
    """A models folder with the downloads, and no prepared reader."""
    (folder := tmp_path / "models").mkdir()
    for item in made_from():
        (folder / item.path.name).symlink_to(item.path)
    monkeypatch.setenv("LUMEN_MODELS", str(folder))
    return folder


@pytest.mark.parametrize(
    "text", ["My gate code is 9051.", "我在北京的家", "one\ntwo", "café 🙂 ｘ"]
)
def test_tokens_cover_their_text_in_order(tokenizer, text):
    pieces = "".join(text[token.start : token.end] for token in tokenizer.split(text))
    assert pieces.replace(" ", "") == text.replace(" ", "")


def test_a_place_is_parted_from_the_word_before_it(tokenizer):
    assert 2 in [token.start for token in tokenizer.split("我在北京工作")]


def test_the_ids_are_xlm_robertas(tokenizer):
    assert paired([], tokenizer.ids("Hello world")) == ([0, 35378, 8999, 2], slice(1, 3))
    assert paired([7], [8]) == ([0, 7, 2, 2, 8, 2], slice(4, 5))


def test_the_heads_fit_the_labels_and_the_same_input_scores_the_same(tokenizer):
    encoder, (ids, _) = Encoder("turn"), paired([], tokenizer.ids("I live in Tartu."))
    scores = encoder.scores(ids)
    widths = {"act": ACTS, "kind": KINDS, "state": STATES, "asked": ["", *ATTRIBUTES]}
    assert all(scores[head].shape == (len(ids), len(widths[head])) for head in widths)
    assert np.isfinite(encoder.scores([ids[1]] * MAX_TOKENS)["act"]).all()
    assert np.array_equal(encoder.scores(ids)["act"], scores["act"])


def test_a_reader_is_prepared_once_and_takes_the_place_of_an_older_one(bases_only):
    (older := models_folder() / "pair-0123456789ab.gguf").touch()
    told = []
    for _ in range(2):
        assert Encoder("pair", told.append).scores([0, 9, 2])["answers"].shape == (3, 1)
    assert len(told) == 1 and "happens once" in told[0]
    assert not older.exists() and len(list(bases_only.glob("pair-*"))) == 2
    (layers,) = bases_only.glob("pair-*.gguf")
    assert layers.stat().st_size < 30e6  # all that is held in memory


def test_word_vectors_are_read_as_llama_cpp_stores_them(tmp_path):
    kind, ids = gguf.GGMLQuantizationType.Q8_0, [8, 0, 3, 3]
    rows = gguf.quantize(np.random.default_rng(0).normal(size=(9, 64)).astype(np.float32), kind)
    rows.tofile(tmp_path / "words")
    vectors = WordTable(tmp_path / "words", 64).vectors(ids)
    assert np.array_equal(vectors, gguf.dequantize(rows[ids], kind))


def test_a_folder_that_cannot_be_written_is_named(bases_only):
    (bases_only / ".partial").touch()
    with pytest.raises(ModelError, match="LUMEN_MODELS"):
        Encoder("turn")
