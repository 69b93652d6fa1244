"""Real Chromium drives the page. It is all in one file, so that one browser serves.

Set SCREENSHOTS to a folder to keep pictures of it.
"""

import json
import os
from datetime import date, datetime
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lumen_host.link import SyncServer
from lumen_memory.calendars import add_event, occurrences, pending
from lumen_memory.profile import mark_unsure, unsure_facts
from lumen_memory.store import (
    INSTRUCTION,
    Claim,
    Store,
    add_fact,
    all_turns,
    append,
    current_facts,
    edit_fact,
    get_card,
    list_records,
    put_record,
    set_identity,
)
from lumen_memory.transfer import import_file
from lumen_mind.dialogue import Reply
from lumen_mind.run import Mind

PHONE = {"width": 390, "height": 844}


def press(scope, name, exact=True):
    scope.get_by_role("button", name=name, exact=exact).last.click()


def visit(page, view):
    page.locator("nav").get_by_role("link", name=view).click()
    expect(page.locator("nav [aria-current]")).to_contain_text(view)


def find_person(page, keys, name):
    """By the keyboard alone."""
    page.keyboard.press("p")
    expect(page.get_by_label("Find a person")).to_be_focused()
    page.keyboard.type(keys)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)


def submit(page, verb="Save", **fields):
    """Fills in the open form by its labels, and waits until it has closed."""
    form = page.locator("dialog.box")
    for label, value in fields.items():
        form.get_by_label(label, exact=True).fill(value)
    press(form, verb)
    expect(form).to_have_count(0)


def close_dialog(page):
    """Waits for it first: it opens only once the memory has answered."""
    expect(page.locator("dialog")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)


def picture(page, name):
    """It also checks that nothing sticks out sideways."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("SCREENSHOTS"):
        name = f"{page.viewport_size['width']}-{name}.png"
        page.screenshot(path=Path(folder, name), animations="disabled")


def values(store):
    return [fact.value for fact in current_facts(store)]


def test_corrections_reach_the_devices_answers(device, web, page, tmp_path, labelled):
    mind = Mind(tmp_path / "device", "smollm2-135m")

    def answer(question):
        return next(e.text for e in mind.respond(question) if isinstance(e, Reply))

    try:
        for line in (
            "<tell>My {who1|son} is called {name1|Ali}.",
            "<tell>I live in {home|Tartu}.",
            "<tell>{who1|Oliver} works at {employer1|Velmont}.",
        ):
            mind.learner.learn(mind.conversation.log("user", labelled(line)))
        page.goto(web.url)
        press(page, "Sync now")
        press(page, "home Tartu", exact=False)
        close_dialog(page)
        press(page, "Add a fact")
        submit(page, What="home", Value="Vigo")
        expect(page.locator("#toasts")).to_contain_text("“Tartu” is history now")
        find_person(page, "al", "Ali")
        press(page, "name Ali", exact=False)
        press(page, "Edit")
        submit(page, Value="Ollie")
        expect(page.locator("h1")).to_have_text("Ollie")
        find_person(page, "oliv", "Oliver")
        press(page, "Merge with…")
        page.get_by_label("is the same as").select_option(label="Ollie (son)")
        submit(page, "Merge")
        expect(page.locator(".index strong")).to_have_text(["You", "Ollie"])
        expect(page.locator(".person")).to_contain_text("Velmont")
        expect(page.locator("#sync")).to_contain_text("Waiting to be sent")
        press(page, "Sync now")
        expect(page.locator("#sync")).not_to_contain_text("Waiting")
        for question, right, wrong in (
            ("What is my son called?", "Ollie", "Ali"),
            ("Where do I live?", "Vigo", "Tartu"),
            ("Where does my son work?", "Velmont", "Oliver"),
        ):
            said = answer(question)
            assert right in said and wrong not in said, said
    finally:
        mind.close()


@pytest.mark.parametrize("size", [None, PHONE], ids=["desktop", "phone"])
def test_anyone_of_a_crowd_is_a_few_keys_away(crowd, web, page, size):
    if size:
        page.set_viewport_size(size)
    page.goto(web.url)
    expect(page.locator(".index a")).to_have_count(20)
    picture(page, "you")
    for keys, name in (("zoe", "Zoë"), ("row", "Rowan"), ("外婆", "陈秀兰"), ("sis", "Rozalia")):
        find_person(page, keys, name)
        expect(page.locator(".index [aria-current]")).to_be_in_viewport()
        expect(page.locator(".fact").first).to_be_in_viewport()
    assert "Rozalia" not in page.url and "sister" not in page.url
    picture(page, "person")
    page.get_by_label("Filter the facts").fill("allerg")
    expect(page.locator(".fact strong")).to_have_text(["celery"])
    visit(page, "Graph")
    for keys, name, count in (("zoe", "Zoë", 16), ("ev", "Everyone", 20), ("fen", "Fennel", 16)):
        expect(page.locator(".graph")).to_be_visible()
        find_person(page, keys, name)
        expect(page.locator(".node")).to_have_count(count)
        expect(page.locator(".centre")).to_be_in_viewport()
        picture(page, f"graph-{name}")
        boxes = page.locator(".node, .graph").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        frame = boxes.pop(0)
        assert all(frame["left"] <= box["left"] < box["right"] <= frame["right"] for box in boxes)
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert across <= 0 or abs(a["top"] - b["top"]) >= a["height"]
    page.locator(".node", has_text="green Fiat").click()
    expect(page.locator("dialog mark")).to_have_text("Fennel gets about in a green Fiat.")
    picture(page, "fact")
    close_dialog(page)
    visit(page, "Timeline")
    page.get_by_label("Jump to a month").select_option("2026-01")
    expect(page.locator("h2.rule").first).to_have_text("January 2026")
    picture(page, "timeline")


def test_an_edit_keeps_the_place_back_closes_a_drawer_and_typing_is_safe(crowd, web, page, store):
    page.goto(web.url)
    expect(page.locator("h1")).to_have_text("You")
    find_person(page, "ada", "Ada")
    row = page.locator(".line", has_text="phone")
    row.click()
    address, top = page.url, row.bounding_box()["y"]
    assert page.evaluate("scrollY") > 0
    expect(page.locator("dialog h2")).to_be_focused()
    page.evaluate("history.back()")
    expect(page.locator("dialog")).to_have_count(0)
    assert page.url == address
    expect(row).to_be_focused()
    page.keyboard.press("Enter")
    press(page, "Edit")
    expect(page.get_by_label("Value")).to_be_focused()
    page.keyboard.type("0113")
    page.mouse.click(5, 5)
    page.keyboard.type(" 496")
    page.evaluate("history.back()")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    picture(page, "edit")
    page.keyboard.press("Enter")
    expect(row.locator("strong")).to_have_text("0113 496")
    expect(row).to_be_focused()
    assert row.bounding_box()["y"] == pytest.approx(top, abs=1)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Pin 0113 496", pressed=True)).to_be_focused()
    press(page, "vehicle", exact=False)
    press(page, "No longer true")
    expect(page.locator(".fact")).to_have_count(14)
    expect(page.locator(".fact :focus")).to_have_count(1)
    page.evaluate("history.back()")  # no dialog has left an entry behind
    expect(page.locator("h1")).to_have_text("You")


def test_a_fact_opens_its_words_its_history_and_its_conversation(life, web, page, store):
    page.goto(web.url)
    expect(page.get_by_text("桂花乌龙", exact=True)).to_have_attribute("lang", "zh-Hans")
    assert "key" not in page.url
    press(page, "lives in Tenby", exact=False)
    expect(page.locator("dialog mark")).to_have_text(
        ["I moved to Tenby, by the harbour.", "I live in Alnwick, above the bakery."]
    )
    page.get_by_role("button", name="Open the conversation").first.click()
    expect(page.locator(".talk [aria-current]")).to_contain_text("Big news!")
    press(page.locator(".talk li", has_text="sail"), "Forget")
    submit(page, "Forget for good")
    expect(page.locator(".talk li")).to_have_count(2)
    for left in (1, 0):
        page.mouse.click(5, 5)
        expect(page.locator("dialog")).to_have_count(left)
    press(page, "Add a fact")
    page.get_by_label("What").fill("home")
    page.get_by_label("Value").fill(" ")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("needs a subject, a relation and a value")
    page.get_by_label("keep the first too").check()
    submit(page, Value="Quay Hill")
    assert {"Tenby", "Quay Hill"} <= {*values(store)}
    press(page, "Add an instruction")
    submit(page, **{"Standing instruction": "Be brief."})
    press(page, "Use metric units.")
    submit(page, "Delete")
    assert [record.data["text"] for record in list_records(store, INSTRUCTION)] == ["Be brief."]
    visit(page, "Timeline")
    press(page.locator(".stop").first, "Reword")
    submit(page, **{"The card": "The move"})
    assert get_card(store, "conversation:2027-06-14T18:45").text == "The move"


def test_unsure_facts_are_confirmed_or_dropped(life, web, page, store):
    known = {fact.value: fact for fact in current_facts(store)}
    mark_unsure(store, known["celery"])
    turn = append(store, "late", None, "user", "Rozalia's case is gathering dust.")
    ending = Claim("Rozalia", "said", turn.text, turn.text, "change")
    mark_unsure(store, add_fact(store, ending, turn, after=known["the cello"]))
    page.goto(web.url)
    expect(page.locator("#unsure")).to_have_text("2")
    expect(page.locator(".fact", has_text="celery")).to_contain_text("unsure")
    visit(page, "Review")
    expect(page.locator(".question h2")).to_have_text(["No longer “the cello”?", "celery"])
    picture(page, "review")
    press(page.locator(".question").first, "Drop")
    expect(page.locator(".question")).to_have_count(1)
    press(page, "Confirm")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert unsure_facts(store) == [] and sorted(values(store)) == sorted(known)


def test_forgetting_shows_the_plan_and_takes_only_what_is_ticked(
    life, web, page, store, files_holding
):
    for text in ("celery salt", "celery seeds"):
        put_record(store, "list_item", {"list": "shopping", "text": text})
    page.goto(web.url)
    press(page, "is allergic to", exact=False)
    press(page, "Forget")
    expect(page.locator("dialog .core")).to_contain_text("allergic to celery, by the way")
    page.get_by_label("celery salt").check()
    put_record(store, "note", {"text": "celery soup"})
    press(page, "Forget for good")
    expect(page.get_by_role("alert")).to_contain_text("nothing was erased")
    press(page, "Cancel")
    press(page, "Forget")
    page.get_by_label("celery salt").check()
    picture(page, "forget")
    submit(page, "Forget for good")
    expect(page.locator("body")).not_to_contain_text("celery")
    left = [record.data["text"] for record in list_records(store) if "celery" in str(record.data)]
    assert left == ["celery seeds", "celery soup"]
    find_person(page, "roz", "Rozalia")
    press(page, "Forget them")
    submit(page, "Forget for good")
    expect(page.locator("h1")).to_have_text("You")
    assert files_holding("Rozalia") == files_holding("Ghent") == []


def test_reminders_events_lists_and_notes_are_edited(web, page, store, monkeypatch):
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T10:00")
    page.goto(web.url)
    visit(page, "Plans")
    press(page, "Add a reminder")
    page.get_by_label("Repeats").select_option("weekly")
    submit(page, **{"Remind me to": "put the bins out"}, Day="2027-06-17", Time="19:00")
    press(page, "put the bins out", exact=False)
    submit(page, Time="20:30")
    assert [(r.when, r.rule) for r in pending(store)] == [
        (datetime(2027, 6, 17, 20, 30), "FREQ=WEEKLY")
    ]
    press(page, "Add an event")
    page.get_by_label("Repeats").select_option("weekly")
    submit(page, Title="Choir", Starts="2027-06-18")
    press(page, "Choir", exact=False)
    submit(page, Title="Concert")
    expect(page.locator("main")).to_contain_text("Concert")
    press(page, "Choir", exact=False)
    page.get_by_label("Every date of the series").check()
    picture(page, "event")
    submit(page, Place="St Mary's", From="18:00", To="19:30")
    found = occurrences(store, date(2027, 6, 16), date(2027, 7, 3))
    assert [(e.title, e.place, e.start.day, e.start.hour) for e in found] == [
        ("Concert", "", 18, 9),
        ("Choir", "St Mary's", 25, 18),
        ("Choir", "St Mary's", 2, 18),
    ]
    expect(page.locator("main")).to_contain_text("St Mary's")
    picture(page, "plans")
    press(page, "Concert", exact=False)
    submit(page, "Delete")
    press(page, "put the bins out", exact=False)
    submit(page, "Delete")
    expect(page.locator(".line strong")).to_have_text(["Choir"])

    visit(page, "Lists")
    press(page, "Start a list")
    submit(page, List="Groceries", Item="milk")
    page.get_by_label("Add to shopping").fill("eggs")
    page.keyboard.press("Enter")
    expect(page.locator(".line")).to_have_text(["milk", "eggs"])
    expect(page.get_by_label("Add to shopping")).to_be_focused()
    page.keyboard.type("half-typ")
    press(page, "milk")
    submit(page, Item="oat milk")
    press(page, "Add a note")
    submit(page, Note="The stopcock is\nunder the stairs.")
    press(page, "stopcock", exact=False)
    submit(page, Note="The stopcock is\nunder the sink.")
    expect(page.locator(".note")).to_contain_text("sink")
    picture(page, "lists")
    press(page, "Remove eggs")
    expect(page.locator(".line")).to_have_text(["oat milk"])
    expect(page.get_by_label("Add to shopping")).to_have_value("half-typ")
    assert list_records(store, "list_item")[0].data == {"list": "shopping", "text": "oat milk"}
    page.set_viewport_size(PHONE)
    picture(page, "lists")
    visit(page, "Plans")
    press(page, "Choir", exact=False)
    picture(page, "event")


def test_search_puts_exact_matches_first_and_opens_every_hit(
    life, web, page, store, tmp_path, files_holding
):
    manual = tmp_path / "boiler.md"
    manual.write_text("# The boiler\n\n" + "Keep it dry.\n\n" * 80 + "Rozalia has the spare key.")
    import_file(store, manual)
    put_record(store, "note", {"text": "Ask Rozalia about rosin"})
    put_record(store, "reminder", {"text": "ring Rozalia", "when": "2099-01-01T09:00:00"})
    add_event(store, "Rozalia's recital", date(2020, 5, 1), date(2020, 5, 2))
    page.goto(web.url)
    visit(page, "Documents")
    press(page, "The boiler", exact=False)
    expect(page.locator(".document")).to_have_text(manual.read_text())
    close_dialog(page)
    page.keyboard.press("/")
    expect(page.get_by_label("Search the memory")).to_be_focused()
    page.keyboard.type("roz")
    hits = page.locator(".exact li")
    expect(hits.first).to_contain_text("person")
    assert {*hits.locator("mark").all_inner_texts()} == {"Roz"}
    picture(page, "search")
    for kind in ("reminder", "event", "note", "fact", "You said", "boiler.md"):
        hits.filter(has=page.locator(".eyebrow", has_text=kind)).first.click()
        expect(page.locator("dialog h2")).to_be_visible()
        if kind == "boiler.md":
            expect(page.locator("dialog mark")).to_be_in_viewport()
            picture(page, "document")
        close_dialog(page)
    hits.first.click()
    expect(page.locator("h1")).to_have_text("Rozalia")
    page.keyboard.press("/")
    page.get_by_label("Search the memory").fill("lives in Ghent")
    expect(page.locator(".results").first.locator("mark")).to_have_text(["lives in Ghent"] * 2)
    expect(page.locator(".related")).to_contain_text("Alnwick")
    page.get_by_label("Search the memory").fill("泉州")
    expect(hits.locator("mark").first).to_have_text("泉州")
    press(page, "Forget every mention", exact=False)
    submit(page, "Forget for good")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    visit(page, "Documents")
    press(page, "The boiler", exact=False)
    press(page, "Forget this document")
    submit(page, "Forget for good")
    assert files_holding("泉州") == files_holding("spare key") == []


def test_a_dropped_chat_is_previewed_shown_by_its_title_and_undone(web, page, store, files_holding):
    said = [("human", "I row."), ("assistant", "Mind the weir.")]
    messages = [{"sender": who, "text": text} for who, text in said]
    chat = {
        "name": "Sculling tips",
        "created_at": "2020-01-01T08:00Z",
        "chat_messages": messages,
    }
    page.goto(web.url)
    visit(page, "Import")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer();"
        "data.items.add(new File([text], '旧 & new.json')); return data }",
        json.dumps([chat]),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("dialog")).to_contain_text("would add 2 turns")
    assert not list(all_turns(store))
    submit(page, "Import")
    visit(page, "Timeline")
    expect(page.locator(".stop h3")).to_have_text("Sculling tips")
    press(page, "Read")
    expect(page.locator("dialog h2")).to_have_text("Sculling tips")
    expect(page.locator(".talk li").last).to_contain_text("Claude")
    close_dialog(page)
    visit(page, "Import")
    press(page, "Undo 旧 & new.json")
    submit(page, "Remove")
    assert not list(all_turns(store)) and files_holding("Sculling") == []
    junk = {"name": "photo.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\0\r"}
    page.locator("input[type=file]").set_input_files(junk)
    expect(page.locator("#toasts .failed")).to_contain_text("photo.png")


def test_the_sync_corner_says_what_is_amiss_until_it_is_mended(life, device, web, page, tmp_path):
    corner = page.locator("#sync")
    page.goto(web.url)
    expect(corner).to_contain_text("Not synced yet")
    press(page, "Sync now")
    expect(corner).to_contain_text("Synced ")
    with Store(tmp_path / "device") as echo:
        (home,) = (fact for fact in current_facts(echo) if fact.value == "Tenby")
        turn = append(echo, "late", None, "user", "I'm in York now.")
        add_fact(echo, Claim("user", "lives in", "York", "You live in York."), turn, after=home)
    press(page, "lives in Tenby", exact=False)
    press(page, "Edit")
    submit(page, Value="Ely")
    expect(corner).to_contain_text("Waiting to be sent: 1 fact")
    device.close()
    press(page, "Sync now")
    expect(corner).to_contain_text("The last sync failed. Echo does not answer")
    page.reload()
    expect(corner).to_contain_text("The last sync failed")
    picture(page, "failed")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    picture(page, "failed")
    again = SyncServer(tmp_path / "device", "127.0.0.1", device.port)
    try:
        press(page, "Sync now")
        expect(corner).to_contain_text("1 conflict to settle")
    finally:
        again.close()
    expect(corner).not_to_contain_text("failed")
    expect(corner).not_to_contain_text("Waiting")
    page.reload()
    press(page, "1 conflict to settle")
    expect(page.locator(".sides p")).to_have_text(["lives in: Ely", "lives in: York"])
    picture(page, "conflict")
    press(page, "Use this")
    expect(page.locator(".fact", has_text="lives in")).to_contain_text("York")
    expect(page.get_by_role("button", name="to settle")).to_have_count(0)


def test_remembered_text_never_runs_as_markup(web, page, store):
    markup = '<b id="made">bold</b><script>window.ran = 1</script>'
    append(store, markup, None, "user", f"I wrote {markup}", speaker=markup)
    edit_fact(store, markup, markup, markup)
    for kind in (INSTRUCTION, "list_item", "note"):
        put_record(store, kind, {"text": markup, "list": markup})
    set_identity(store, "name", markup)
    page.goto(web.url.partition("#")[0])
    expect(page.locator("main")).to_contain_text("Open the address that")
    page.goto(web.url)
    shown = {"People": ".index", "Lists": ".note", "Timeline": ".stop", "Graph": ".graph"}
    for view, landmark in shown.items():
        visit(page, view)
        expect(page.locator(landmark)).to_contain_text('<b id="made">')
        assert page.locator("#made").count() == 0
    visit(page, "Search")
    page.get_by_label("Search the memory").fill(f"wrote ( {markup}")
    press(page.locator(".results"), "said", exact=False)
    expect(page.locator(".talk p")).to_have_text(f"I wrote {markup}")
    assert page.locator("#made").count() == 0 and page.evaluate("window.ran") is None
