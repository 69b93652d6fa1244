import random

import pytest

from lumen_models.catalogue import locate
from lumen_models.chat import LocalChat, Message

PREFIX = [Message("system", "Be brief. The user's kayak is green."), Message("user", "")]
ASKING = [PREFIX[0], Message("user", "What colour is my kayak?")]


@pytest.fixture
def snapshot(chat_model, home):
    path = home / "cache" / "prefix"
    chat_model.restore(path)
    chat_model.read(PREFIX)
    chat_model.save(path, PREFIX)
    return path


def tokens_to_read(model, messages):
    before = model.tokens_read
    model.read(messages)
    return model.tokens_read - before


def test_a_restored_prefix_is_not_read_again_and_gives_the_same_reply(chat_model, snapshot):
    warm = "".join(chat_model.reply(ASKING, max_tokens=10))
    chat_model.wipe()
    assert chat_model.restore(snapshot)
    assert tokens_to_read(chat_model, PREFIX) == 0
    assert "".join(chat_model.reply(ASKING, max_tokens=10)) == warm
    assert "green" in warm


def test_it_is_private_and_written_once(chat_model, snapshot):
    first = snapshot.stat()
    chat_model.save(snapshot, PREFIX)
    assert (snapshot.stat().st_ino, snapshot.stat().st_mtime_ns) == (
        first.st_ino,
        first.st_mtime_ns,
    )
    assert (first.st_mode & 0o777, snapshot.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert list(snapshot.parent.iterdir()) == [snapshot]


def test_a_draft_after_the_prefix_stays_cached_and_off_the_disk(chat_model, snapshot):
    prefix_alone = snapshot.read_bytes()
    snapshot.unlink()
    chat_model.read(ASKING)
    chat_model.save(snapshot, PREFIX)
    assert snapshot.read_bytes() == prefix_alone
    assert tokens_to_read(chat_model, ASKING) == 0


def test_a_damaged_file_is_refused_and_then_replaced(chat_model, snapshot):
    whole, chance = snapshot.read_bytes(), random.Random(0)
    places = [*range(0, 400, 23), *chance.sample(range(len(whole)), 10)]
    flipped = [whole[:n] + bytes([whole[n] ^ 4]) + whole[n + 1 :] for n in places]
    for content in [*(whole[:n] for n in places), bytes(4), whole + b"\0", *flipped]:
        snapshot.write_bytes(content)
        assert not chat_model.restore(snapshot)
    assert tokens_to_read(chat_model, PREFIX) > 15
    chat_model.save(snapshot, PREFIX)
    assert chat_model.restore(snapshot)


def test_another_models_file_is_refused(snapshot, tmp_path):
    original, retrained = locate("smollm2-135m", "chat")[0], tmp_path / "smollm2-135m.gguf"
    retrained.write_bytes(original.read_bytes()[:-64] + bytes(64))
    other = LocalChat(retrained, context=256)
    assert not other.restore(snapshot)
    other.close()
    retrained.unlink()


def test_another_llama_cpps_file_is_refused(snapshot, monkeypatch):
    monkeypatch.setattr("llama_cpp.__version__", "9.9")
    newer = LocalChat(locate("smollm2-135m", "chat")[0], context=256)
    assert not newer.restore(snapshot)
    newer.close()


def test_a_long_cache_is_saved_only_as_far_as_the_limit(chat_model, snapshot, monkeypatch):
    limit = snapshot.stat().st_size // 2
    monkeypatch.setattr("lumen_models.chat.local_chat.MAX_BYTES", limit)
    chat_model.save(snapshot, PREFIX)
    assert snapshot.stat().st_size <= limit
    assert chat_model.restore(snapshot)
    assert 0 < tokens_to_read(chat_model, PREFIX) < 15


def test_a_place_that_cannot_be_written_costs_nothing(chat_model, snapshot):
    chat_model.save(snapshot / "under a file", PREFIX)
    assert tokens_to_read(chat_model, PREFIX) == 0
    assert not chat_model.restore(snapshot / "under a file")
