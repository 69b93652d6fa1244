import tomllib
from types import SimpleNamespace

import llama_cpp
import pytest
from click.testing import CliRunner

from lumen_common.errors import EchoError
from lumen_device.commands.main import lumen
from lumen_mind.startup import load_chat_model, speaks_chinese
from lumen_models.catalogue import listing, locate
from lumen_models.chat import Message
from lumen_models.runtime import Load

ASKING = [Message("system", "Be brief."), Message("user", "What is the capital of France?")]


def test_bench_keeps_a_result_that_the_chat_runs_with(home, tmp_path, monkeypatch):
    weights, folder = locate("smollm2-135m", "chat")[0], tmp_path / "models"
    folder.mkdir()
    for name in ("smollm2-135m", "smollm2-135m-q4_0"):
        (folder / f"{name}.gguf").symlink_to(weights)
    monkeypatch.setenv("LUMEN_MODELS", str(folder))
    monkeypatch.setattr("lumen_models.chat.benchmark.PROMPT_TOKENS", 48)
    monkeypatch.setattr("lumen_models.chat.benchmark._BATCHES", (4, 8))
    monkeypatch.setattr("lumen_models.chat.benchmark._TRIES", 1)
    done = CliRunner().invoke(lumen, ["bench", "--quantization", "q4_0"], catch_exceptions=False)
    for trial in ("smollm2-135m-q4_0 ", "1 thread ", "batches of 8 ", "q8_0 cache"):
        assert f"\n{trial}" in done.output
    kept = tomllib.loads((home / "settings.toml").read_text())
    name = kept.get("chat", {}).get("model", "smollm2-135m")
    assert kept["tuning"]["model"] == name
    model = load_chat_model(home, name)
    model.read(ASKING, lambda: model.tokens_read > 0)
    assert model.tokens_read == kept["tuning"]["batch"]
    model.close()


@pytest.mark.parametrize(("meant_for", "applies"), [("smollm2-135m", True), ("qwen3-4b", False)])
def test_a_tuning_is_for_its_own_model(home, chat_model, meant_for, applies):
    chat_model.read(ASKING)
    chat_model.save(home / "untuned", ASKING)
    (home / "settings.toml").write_text(
        f'[tuning]\nmodel = "{meant_for}"\ncache = "q8_0"\nflash_attention = true\n'
    )
    model = load_chat_model(home, "smollm2-135m")
    assert model.restore(home / "untuned") != applies
    assert "Paris" in "".join(model.reply(ASKING, max_tokens=10))
    model.close()


@pytest.mark.parametrize(
    "line", ["batch = 0", 'cache = "q8_0"', 'cache = "x"', "read_threads = -1"]
)
def test_a_bad_tuning_is_named(home, line):
    (home / "settings.toml").write_text(f"[tuning]\n{line}\n")
    with pytest.raises(EchoError, match=rf"\[tuning\].*{line.split()[0]}"):
        load_chat_model(home, "smollm2-135m")


def test_a_chat_model_comes_in_other_quantizations():
    assert listing("qwen3-1.7b-q4_k_m").files == ["Qwen3-1.7B-Q4_K_M.gguf"]
    assert listing("qwen2.5-0.5b-q8_0").files == ["qwen2.5-0.5b-instruct-q8_0.gguf"]
    assert listing("smollm2-1.7b-q8_0").quantized("Q4_0") == listing("smollm2-1.7b")
    assert not speaks_chinese(SimpleNamespace(name="smollm2-1.7b-q8_0"))


def test_cores_that_other_programs_use_are_left_to_them(monkeypatch, chat_model):
    clock = SimpleNamespace(now=0.0, own=0.0, busy=0.0)
    monkeypatch.setattr("lumen_models.runtime.free_cores.allowed_cores", lambda: {0, 1, 2, 3})
    monkeypatch.setattr(
        "lumen_models.runtime.free_cores.time",
        SimpleNamespace(monotonic=lambda: clock.now, process_time=lambda: clock.own),
    )
    monkeypatch.setattr(
        "psutil.cpu_times",
        lambda percpu: [SimpleNamespace(user=clock.busy / 4, nice=0, system=0)] * 8,
    )
    load = Load()

    def free_after(seconds, own, others):
        clock.now += seconds
        clock.own += seconds * own
        clock.busy += seconds * (own + others)
        return load.free_cores()

    assert free_after(1, own=3.9, others=0.1) == 4
    assert free_after(1, own=3.3, others=0.7) == 3
    assert free_after(1, own=3, others=0) == 4
    assert free_after(1, own=0, others=4) == 1
    monkeypatch.setattr(chat_model, "_load", load)
    list(chat_model.reply(ASKING, max_tokens=1))
    assert llama_cpp.llama_n_threads_batch(chat_model._llama.context) == 1
