import http.client
import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from lumen_host.web import history
from lumen_memory.store import append


def send(port, method, path, body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as line:
        line.request(method, path, body, headers)
        response = line.getresponse()
        return response.status, response.read().decode()


def ask(web, name, **message):
    _, text = send(web.port, "POST", f"/api/{name}", json.dumps(message), Authorization=web.key)
    return json.loads(text)


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": ""},
        {"Authorization": "é"},
        {"Host": "rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_and_keyless_callers_get_nothing(life, web, headers):
    assert "Tenby" in str(ask(web, "people"))
    status, text = send(web.port, "POST", "/api/people", **{"Authorization": web.key, **headers})
    assert status == 403 and "Tenby" not in text


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/people.py", "/api/people"])
def test_only_the_pages_own_files_are_served(web, path):
    assert send(web.port, "GET", path)[0] == 404


def test_bad_requests_get_a_reason(web):
    assert "no longer" in ask(web, "pin", id="gone", pinned=True)["error"]
    assert "'query'" in ask(web, "search", query=3)["error"]
    assert "not paired" in ask(web, "sync")["error"]
    assert "under 1,000" in ask(web, "save_text", kind="instruction", text="x" * 1001)["error"]
    assert send(web.port, "POST", "/api/people", "[", Authorization=web.key)[0] == 400
    too_long = {"Content-Length": str(2**21), "Authorization": web.key}
    assert send(web.port, "POST", "/api/search", **too_long)[0] == 413


def test_a_bad_plan_or_merge_gets_a_reason(life, web):
    def refusal(name, **message):
        return ask(web, name, **message)["error"]

    assert "has passed" in refusal("save_reminder", text="Go", when="2001-01-01T09:00")
    assert "between the years" in refusal("save_reminder", text="Go", when="0001-01-01T09:00")
    assert "how it repeats" in refusal("save_reminder", text="Go", when="2099-01-01", repeat="x")
    times = {"start": "2099-01-02T09:00", "end": "2099-01-01T09:00"}
    assert "end before" in refusal("save_event", title="Tea", place="", **times)
    assert "two different" in refusal("merge", key="you", other="you")
    assert "kind must be" in refusal("save_text", kind="identity", text="x")


def test_long_lists_come_in_stretches(web, store, monkeypatch):
    monkeypatch.setattr(history, "TURNS_AT_ONCE", 4)
    monkeypatch.setattr(history, "CONVERSATIONS_AT_ONCE", 1)
    turns = [append(store, "long", None, "user", str(number)) for number in range(10)]
    append(store, "short", None, "user", "Hello")
    stretch = ask(web, "conversation", id="long", focus=turns[7].id)
    assert [turn["text"] for turn in stretch["turns"]] == ["5", "6", "7", "8"]
    assert (stretch["earlier"], stretch["later"]) == (1, 9)
    pages = [ask(web, "timeline", skip=skip) for skip in (0, 1)]
    assert [(p["conversations"][0]["id"], p["more"]) for p in pages] == [
        ("short", True),
        ("long", False),
    ]


def test_the_command_serves_on_loopback():
    command = [Path(sys.executable).with_name("lumen-host"), "web", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = urlsplit(process.stdout.readline())
            assert url.hostname == "127.0.0.1"
            assert "<title>Echo" in send(url.port, "GET", "/")[1]
        finally:
            process.kill()
