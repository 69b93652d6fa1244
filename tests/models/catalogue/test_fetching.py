import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lumen_models import ModelError
from lumen_models.catalogue import Listing, defaults, fetch, fetch_default, listing, locate, remove

CONTENT = bytes(range(256)) * 2000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers["Range"]))
        if any(name in self.path for name in hub.refused):
            self.send_error(403)
            return
        start = int((self.headers["Range"] or "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.send_header("X-Linked-ETag", f'"{hub.digest}"')
        self.end_headers()
        self.wfile.write(CONTENT[start : hub.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.refused, server.cut_at = [], [], None
        server.digest = hashlib.sha256(CONTENT).hexdigest()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("LUMEN_MODELS", str(tmp_path / "models"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_broken_download_leaves_no_model_and_resumes(hub):
    item = listing("qwen3-1.7b")
    hub.cut_at = 300_000
    with pytest.raises(ModelError, match="resumes"):
        fetch(item)
    assert not item.path.exists()
    hub.cut_at = None
    assert fetch(item).read_bytes() == CONTENT
    assert hub.requests[-1][1].startswith("bytes=2")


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
    assert "no Chinese" in told[-1]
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
    ("choice", "cause"), [("gpt-9", "catalogue has"), ("no.gguf", "no model file")]
)
def test_an_unknown_model_is_named(choice, cause):
    with pytest.raises(ModelError, match=cause):
        locate(choice, "chat")
