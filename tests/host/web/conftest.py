import os
import shutil
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from lumen_common.clock import Clock
from lumen_host.link import SyncServer
from lumen_host.link.devices import pair
from lumen_host.web import WebServer
from lumen_memory.profile import topic_of
from lumen_memory.store import INSTRUCTION, Claim, Store, add_fact, append, put_record

DESKTOP = {"width": 1280, "height": 800}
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


CROWD = """son/Ollie daughter/Zoë wife/Marguerite mother/Bernadette father/Tadeusz sister/Rozalia
    brother/Rowan niece/Ada uncle/Ivo boss/Priyanka dentist/Okonkwo neighbour/Hal landlord/Dimitri
    cousin/Siobhán coach/Yusuf dog/Fennel cat/Gertie 外婆/陈秀兰 同事/王小明""".split()
TRAITS = {
    "age": ("{} is {}.", "9|34|61|47"),
    "birthday": ("{}'s birthday is {}, don't let me forget.", "9 October|2 March|30 June"),
    "home": ("{} lives in {} these days.", "Ghent|Tenby|a flat above the bakery in Alnwick"),
    "job": ("{} works as {}.", "a bookbinder|a night porter|a marine surveyor|a florist"),
    "allergy": ("{} is allergic to {}, by the way.", "celery|penicillin|wasp stings"),
    "medicine": ("{} takes {} every morning.", "thyroxine|an antihistamine"),
    "hobby": ("{} has taken up {}.", "the cello|sea swimming|restoring old radios|chess"),
    "like": ("{} loves {}.", "thunderstorms|rhubarb crumble|桂花乌龙"),
    "dislike": ("{} can't stand {}.", "escalators|coriander|small talk"),
    "favourite book": ("{}'s favourite book is {}.", "Middlemarch|The Hobbit"),
    "vehicle": ("{} gets about in {}.", "a green Fiat|a cargo bike"),
    "phone": ("{}'s number is {}.", "07700 900123|07700 900456"),
    "plan": ("{} wants to {} next spring.", "walk the coast path|repaint the kitchen"),
    "did": ("{} {} on Sunday.", "ran a half marathon|won the pub quiz|fixed the gate"),
}
TOPICS = {"favourite book": "favourite", "phone": "contact"}


@pytest.fixture
def crowd(store):
    """300 facts of 20 people, the user among them, told over 20 months."""
    with store.transaction():
        for n, (tie, name) in enumerate(each.split("/") for each in ("user/Nora", *CROWD)):
            store.clock = Clock(datetime(2025, 10, 15, 9).astimezone() + timedelta(days=30 * n))
            told = {"name": (f"{name} is my {tie}." if n else "I'm Nora.", name)}
            for relation, (words, values) in TRAITS.items():
                value = (each := values.split("|"))[n % len(each)]
                told[relation] = words.format(name, value), value
            for relation, (said, value) in told.items():
                topic = TOPICS.get(relation) or topic_of(relation)
                turn = append(store, f"talk {n}", None, "user", said)
                add_fact(store, Claim(tie, relation, value, said, topic), turn)


@pytest.fixture
def device(home, tmp_path, monkeypatch):
    """The sync server of a paired Echo."""
    monkeypatch.setattr("socket.gethostname", lambda: "desk-echo")
    (tmp_path / "device").mkdir()
    with closing(SyncServer(tmp_path / "device", "127.0.0.1", 0)) as server:
        pair(home, [server.url], server.offer_code())
        yield server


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
    with browser.new_context(viewport=DESKTOP, reduced_motion="reduce") as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        opened.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        yield opened
    assert faults == []
