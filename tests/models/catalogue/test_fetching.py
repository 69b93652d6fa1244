import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lumen_common import machine
from lumen_models import ModelError
from lumen_models.catalogue import (
    Listing,
    Sampling,
    catalogue,
    chat_models_for,
    defaults,
    fetch,
    fetch_default,
    listing,
    locate,
    remove,
)

CONTENT = bytes(range(256)) * 2000


class Hub(BaseHTTPRequestHandler):
    """As Hugging Face serves a large file: it describes it, and redirects to its storage."""

    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.path, self.headers["Range"]))
        hub.tokens.add(self.headers["Authorization"])
        if any(name in self.path for name in hub.refused):
            self.send_error(403)
        elif hub.faults[self.command]:
            if status := hub.faults[self.command].pop(0):  # 0 hangs up
                self.send_error(status)
        elif self.path != "/storage":
            self.send_response(302)
            self.send_header("Location", "/storage")
            self.send_header("X-Linked-ETag", f'"{hub.digest}"')
            self.send_header("X-Linked-Size", str(len(CONTENT)))
            self.end_headers()
        else:
            start = int((self.headers["Range"] or "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(CONTENT) - start))
            self.end_headers()
            self.wfile.write(CONTENT[start : hub.cut_at])

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.refused, server.cut_at = [], [], None
        server.faults, server.tokens = {"HEAD": [], "GET": []}, set()
        server.digest = hashlib.sha256(CONTENT).hexdigest()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("LUMEN_MODELS", str(tmp_path / "models"))
        monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 2**16)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_announced_pinned_anonymous_and_made_once(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_sesame")
    item, told = listing("qwen3-1.7b"), []
    assert fetch(item, told.append).read_bytes() == CONTENT
    assert "1,057 MB, which takes about 3 minutes" in told[0]
    assert re.fullmatch(r"/unsloth/[^/]+/resolve/[0-9a-f]{40}/[^/]+gguf", hub.requests[0][0])
    assert hub.tokens == {None}
    hub.requests.clear()
    fetch(item)
    assert hub.requests == []


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize("fault", [429, 503, 0])
def test_a_passing_fault_does_not_end_a_download(hub, method, fault):
    hub.faults[method] = [fault] * 2
    assert fetch(listing("qwen3-1.7b")).read_bytes() == CONTENT


def test_a_hub_that_stays_away_names_the_mirror_setting(hub):
    hub.faults["HEAD"], told = [0] * 9, []
    with pytest.raises(ModelError, match="HF_ENDPOINT"):
        fetch(listing("qwen3-1.7b"), told.append)
    assert "HF_ENDPOINT" in told[1]


def test_a_mirror_without_its_scheme_is_named(hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "mirror.invalid")
    with pytest.raises(ModelError, match="HF_ENDPOINT must be"):
        fetch(listing("qwen3-1.7b"))


def test_whisper_is_not_downloaded_if_it_could_not_be_converted(hub, monkeypatch):
    monkeypatch.setattr("lumen_models.catalogue.fetching.find_spec", lambda name: None)
    with pytest.raises(ModelError, match="voice extra"):
        fetch(listing("whisper-base"))
    assert hub.requests == []


def test_a_broken_download_leaves_no_model_and_resumes(hub):
    item = listing("qwen3-1.7b")
    hub.cut_at = 300_000
    with pytest.raises(ModelError, match="resumes"):
        fetch(item)
    assert not item.path.exists()
    hub.cut_at = None
    assert fetch(item).read_bytes() == CONTENT
    assert hub.requests[-1][1].startswith("bytes=2")


def test_a_download_that_cannot_be_checked_starts_over(hub):
    item, hub.digest, hub.cut_at = listing("qwen3-1.7b"), "unknown", 300_000
    with pytest.raises(ModelError):
        fetch(item)
    (torn,) = item.path.parent.rglob("*.part")
    torn.write_bytes(bytes(1000))
    hub.cut_at = None
    assert fetch(item).read_bytes() == CONTENT


def test_a_damaged_download_is_not_kept(hub):
    hub.digest = "0" * 64
    with pytest.raises(ModelError, match="damaged"):
        fetch(listing("qwen3-1.7b"))
    assert not listing("qwen3-1.7b").path.exists()


def test_a_refusal_falls_back_says_so_and_is_not_asked_again(hub, monkeypatch):
    candidates = [
        Listing(name, "chat", f"maker/{name}", ["model.gguf"], languages, "MIT", 1)
        for name, languages in (("first", ["en", "zh"]), ("second", ["en"]))
    ]
    monkeypatch.setattr("lumen_models.catalogue.fetching.defaults", lambda kind: candidates)
    hub.refused, told = ["first"], []
    assert fetch_default("chat", told.append).name == "second"
    assert "refused" in " ".join(told)
    assert "no Chinese. For Chinese, try --model qwen" in told[-1]
    hub.requests.clear()
    assert fetch_default("chat").name == "second"
    assert hub.requests == []


def test_removing_takes_an_unfinished_download_too(hub):
    item = listing("qwen3-1.7b")
    hub.cut_at = 100_000
    with pytest.raises(ModelError):
        fetch(item)
    assert remove(item)
    assert not remove(item)


def test_the_default_fits_the_ram():
    assert [item.name for item in defaults("chat", 7.8)][:2] == ["qwen3-1.7b", "smollm2-1.7b"]
    assert defaults("chat", 1.8)[0].name == "qwen2.5-0.5b"


@pytest.mark.parametrize(
    ("board", "name"),
    [
        ("4 Model B Rev 1.4", "qwen2.5-0.5b"),
        ("400 Rev 1.0", "qwen2.5-0.5b"),
        ("Compute Module 4 Rev 1.0", "qwen2.5-0.5b"),
        ("5 Model B Rev 1.0", "qwen3-1.7b"),
        ("500 Rev 1.0", "qwen3-1.7b"),
        ("Compute Module 5 Rev 1.0", "qwen3-1.7b"),
    ],
)
def test_the_default_fits_the_board(tmp_path, monkeypatch, board, name):
    (tmp_path / "proc/device-tree").mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_text(f"Raspberry Pi {board}\0")
    monkeypatch.setattr(machine, "ROOT", tmp_path)
    names = [item.name for item in defaults("chat", 3.7)]
    assert names[0] == name
    assert "qwen3-1.7b" in names  # one that is there already stays in use


def test_a_model_with_chinese_is_offered_that_is_here_or_else_fits(tmp_path, monkeypatch):
    monkeypatch.setenv("LUMEN_MODELS", str(tmp_path))
    monkeypatch.setattr("lumen_models.catalogue.entries._ram_gb", lambda: 1.8)
    assert [item.name for item in chat_models_for("zh")] == ["qwen2.5-0.5b"]
    listing("smollm3-3b").path.touch()
    assert chat_models_for("zh")[0].name == "smollm3-3b"


def test_qwen_is_sampled_as_its_makers_advise():
    """By Qwen3's card for GGUF files, without thinking, and Qwen2.5's generation_config.json."""
    assert listing("qwen3-1.7b").sampling == Sampling(0.7, 0.8, 20, 1.0, presence_penalty=1.5)
    assert listing("qwen3-4b").sampling == listing("qwen3-1.7b").sampling
    assert listing("qwen2.5-0.5b").sampling == Sampling(0.7, 0.8, 20, repeat_penalty=1.1)


def test_all_but_two_repositories_are_pinned():
    loose = {
        m.repository for m in catalogue() if m.revision == "main" and "://" not in m.repository
    }
    assert loose == {"HuggingFaceTB/SmolLM3-3B", "rhasspy/piper-voices"}


@pytest.mark.parametrize(
    ("choice", "cause"), [("gpt-9", "catalogue has"), ("no.gguf", "no model file")]
)
def test_an_unknown_model_is_named(choice, cause):
    with pytest.raises(ModelError, match=cause):
        locate(choice, "chat")
