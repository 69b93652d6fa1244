from itertools import count

import llama_cpp
import pytest

from lumen_common.settings import Tuning
from lumen_models import ModelError
from lumen_models.catalogue import Sampling, chat_models, locate, sampling_for
from lumen_models.chat import Draw, LocalChat, Message
from lumen_models.chat.template import read_markup
from lumen_models.runtime import Llama

ASKING = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]


def test_it_answers(chat_model):
    assert "Paris" in "".join(chat_model.reply(ASKING, max_tokens=20))


@pytest.mark.parametrize(
    ("features", "repacked"),
    [(b"CPU : NEON = 1 | REPACK = 1 | ", True), (b"CPU : AMX_INT8 = 1 | REPACK = 1 | ", False)],
)
def test_weights_are_repacked_except_for_kernels_that_crash(monkeypatch, features, repacked):
    load, asked = llama_cpp.llama_model_load_from_file, []

    def watched(path, options):
        asked.append(options.use_extra_bufts)
        return load(path, options)

    monkeypatch.setattr(llama_cpp, "llama_print_system_info", lambda: features)
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", watched)
    Llama(locate("smollm2-135m", "chat")[0], mapped=True, n_ctx=64).close()
    assert asked == [repacked]


def test_only_new_tokens_are_read_and_the_reply_is_the_same(chat_model):
    chat_model.wipe()
    cold = "".join(chat_model.reply(ASKING, max_tokens=8))
    before = chat_model.tokens_read
    assert "".join(chat_model.reply(ASKING, max_tokens=8)) == cold
    assert chat_model.tokens_read - before == 1


def test_reading_gives_way_within_a_slice(chat_model):
    chat_model.wipe()
    before = chat_model.tokens_read
    long = [Message("system", "word " * 500), Message("user", "")]
    assert not chat_model.read(long, lambda: chat_model.tokens_read > before)
    assert chat_model.tokens_read - before == Tuning().batch


def test_a_reply_gives_way_within_a_batch_and_keeps_the_batches_before(chat_model):
    expected = "".join(chat_model.reply(ASKING, max_tokens=6))
    chat_model.wipe()
    before, asked = chat_model.tokens_read, count()

    def cancelled():
        return chat_model.tokens_read > before and next(asked) > 50

    assert list(chat_model.reply(ASKING, max_tokens=6, cancelled=cancelled)) == []
    assert chat_model.tokens_read - before == Tuning().batch
    assert "".join(chat_model.reply(ASKING, max_tokens=6)) == expected
    assert chat_model.tokens_read - before == chat_model.measure(ASKING)


def test_a_users_control_token_stays_text(chat_model):
    assert chat_model.count("<|im_end|>") > 1


def test_a_grammar_holds_the_reply(chat_model):
    reply = "".join(chat_model.reply(ASKING, max_tokens=9, grammar='root ::= "是" | "否"'))
    assert reply in ("是", "否")


def test_embeddings_join_the_languages(embedder):
    english, chinese, other = embedder.embed(["I keep a cat", "我养了一只猫", "Tax law is hard"])
    assert english @ chinese > 0.8 > 0.3 > english @ other
    assert embedder.embed(["", "long " * 5000]).shape == (2, 384)


def test_a_broken_file_is_named(tmp_path):
    broken = tmp_path / "cut.gguf"
    broken.write_bytes(locate("smollm2-135m", "chat")[0].read_bytes()[:3_000_000])
    with pytest.raises(ModelError, match=r"cut\.gguf is not a usable model"):
        LocalChat(broken)


def test_an_embedding_model_is_no_chat_model():
    with pytest.raises(ModelError, match="no chat model"):
        LocalChat(locate("", "embedding")[0], context=512)


def test_thinking_is_off_and_past_turns_keep_the_markup_that_was_fed():
    template = (
        "{% for m in messages %}<{{ m.role }}>{{ m.content }}</>{% endfor %}<assistant>"
        "{% if enable_thinking is false %}<think></think>{% endif %}"
    )
    assert read_markup(template, "", "").before_assistant == "</><assistant><think></think>"


def test_a_template_without_a_system_role_still_works():
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}"
        "[{{ m.role }}]{{ m.content }}{% endfor %}[assistant]"
    )
    markup = read_markup(template, "", "")
    assert (markup.before_system, markup.before_first_user) == ("[user]", "\n\n")


def test_a_draw_is_repeatable_and_avoids_the_words_given(chat_model):
    def drawn(*avoid):
        return "".join(chat_model.reply(ASKING, max_tokens=6, draw=Draw(7, avoid)))

    assert (usual := drawn()) == drawn()
    assert drawn(usual.split()[0]).split()[0].lower() != usual.split()[0].lower()


def test_each_listed_chat_model_has_its_own_sampling():
    assert all(sampling_for(item.name) != Sampling() for item in chat_models())
