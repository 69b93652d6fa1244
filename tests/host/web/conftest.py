import os
import shutil
from contextlib import closing
from datetime import datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from lumen_common.clock import Clock
from lumen_host.web import WebServer
from lumen_memory.store import INSTRUCTION, Claim, Store, add_fact, append, put_record

# An invented life: when, what was said and answered, and the facts as (subject, relation, value).
LIFE = {
    "2027-04-03T09:10": [
        ("I live in Alnwick, above the bakery.", "That must smell good.", "user/lives in/Alnwick"),
        ("I work as a bookbinder.", "A patient craft.", "user/works as/a bookbinder"),
        ("My sister Rozalia is coming for Easter.", "Lovely.", "user/sister/Rozalia"),
        ("Rozalia plays the cello.", "Noted.", "Rozalia/plays/the cello"),
        ("Rozalia lives in Ghent these days.", "Noted.", "Rozalia/lives in/Ghent"),
    ],
    "2027-05-18T20:30": [
        ("我最喜欢的茶是桂花乌龙。", "记住了。", "user/最喜欢的茶/桂花乌龙"),
        ("我外婆住在泉州。", "好的。", "外婆/住在/泉州"),
        ("我周末要给外婆打电话。", "好。", "user/周末打电话给/外婆"),
    ],
    "2027-06-05T08:05": [
        ("We adopted a greyhound called Fennel!", "Welcome, Fennel.", "user/dog/Fennel"),
        ("Fennel is afraid of escalators.", "Poor thing.", "Fennel/is afraid of/escalators"),
        ("I'm allergic to celery, by the way.", "Noted.", "user/is allergic to/celery"),
    ],
    "2027-06-14T18:45": [
        ("Big news! I moved to Tenby, by the harbour.", "How is it?", "user/lives in/Tenby"),
        ("I'm learning to sail on Thursdays.", "Fair winds.", "user/is learning/to sail"),
    ],
}


@pytest.fixture
def life(home):
    known = {}
    for start, exchanges in LIFE.items():
        with Store(home, Clock(datetime.fromisoformat(start).astimezone())) as store:
            leaf = None
            for said, reply, fact in exchanges:
                turn = append(store, start, leaf, "user", said)
                leaf = append(store, start, turn.id, "assistant", reply).id
                subject, relation, value = fact.split("/")
                claim = Claim(subject, relation, value, f"{subject} {relation} {value}.")
                span = said.index("I moved") if "I moved" in said else 0, len(said)
                earlier = known.get((subject, relation))
                known[subject, relation] = add_fact(store, claim, turn, span, after=earlier)
    with Store(home) as store:
        put_record(store, INSTRUCTION, {"text": "Use metric units."})


@pytest.fixture
def web(home):
    with closing(WebServer(home)) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    flags = "gpu quic background-networking component-update sync".split()
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        arguments = ["--no-first-run", *(f"--disable-{flag}" for flag in flags)]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture
def page(browser, web):
    """Fails the test if the page throws, breaks its own policy, or asks for anything elsewhere."""
    faults, origin = [], web.url.partition("#")[0]
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        opened.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        yield opened
    assert faults == []
