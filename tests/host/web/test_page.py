"""Real Chromium drives the page. Set SCREENSHOTS to a folder to keep pictures of it."""

import json
import os
from contextlib import closing
from itertools import combinations
from pathlib import Path

from playwright.sync_api import expect

from lumen_host.link import SyncServer
from lumen_host.link.devices import pair
from lumen_memory.store import (
    INSTRUCTION,
    Store,
    all_turns,
    append,
    current_facts,
    edit_fact,
    get_card,
    list_records,
    put_record,
    set_identity,
)


def press(scope, name, exact=True):
    scope.get_by_role("button", name=name, exact=exact).first.click()


def visit(page, view):
    page.get_by_role("link", name=view).click()


def picture(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")


def test_a_fact_opens_its_words_its_history_and_its_conversation(life, web, page):
    page.goto(web.url)
    expect(page.locator("main")).to_contain_text("12 facts, from 26 turns in 4 conversations")
    assert "key" not in page.url
    expect(page.get_by_text("桂花乌龙", exact=True)).to_have_attribute("lang", "zh-Hans")
    press(page, "lives in Tenby", exact=False)
    expect(page.locator("dialog mark")).to_have_text(
        ["I moved to Tenby, by the harbour.", "I live in Alnwick, above the bakery."]
    )
    picture(page, "fact")
    press(page, "Open the conversation")
    expect(page.locator(".talk [aria-current]")).to_contain_text("Big news!")
    picture(page, "conversation")


def test_facts_are_added_edited_and_pinned_by_keyboard(web, page, store):
    page.goto(web.url)
    expect(page.get_by_text("No facts yet")).to_be_visible()
    keys = page.keyboard
    keys.press("Tab")
    keys.press("Enter")
    expect(page.get_by_label("Relation")).to_be_focused()
    keys.insert_text("养")
    keys.press("Tab")
    keys.insert_text("两只猫")
    keys.press("Enter")
    expect(page.locator(".tile strong")).to_have_text("两只猫")
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    expect(page.get_by_role("button", name="Pin 两只猫", pressed=True)).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect(page.locator("dialog h2")).to_be_focused()
    keys.press("Tab")
    keys.press("Enter")
    expect(page.get_by_label("Value")).to_be_focused()
    page.get_by_label("Value").fill(" ")
    keys.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("needs a subject, a relation and a value")
    page.get_by_label("Value").fill("三只猫")
    keys.press("Enter")
    expect(page.locator(".tile strong")).to_have_text("三只猫")
    assert [(f.subject, f.value, f.pinned) for f in current_facts(store)] == [
        ("user", "三只猫", True)
    ]


def test_forgetting_shows_what_goes_and_waits_for_a_yes(life, web, page, files_holding):
    page.goto(web.url)
    for choice in ("Cancel", "Forget for good"):
        assert files_holding("celery")
        press(page, "is allergic to", exact=False)
        press(page, "Forget")
        expect(page.locator("dialog .core")).to_contain_text("allergic to celery, by the way")
        picture(page, "forget")
        press(page, choice)
        expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("body")).not_to_contain_text("celery")
    assert files_holding("celery") == []


def test_what_else_mentions_a_fact_goes_only_if_it_is_ticked(life, web, page, store):
    for text in ("celery salt", "celery seeds"):
        put_record(store, "item", {"list": "shopping", "text": text})
    page.goto(web.url)
    press(page, "is allergic to", exact=False)
    press(page, "Forget")
    page.get_by_label("celery salt").check()
    put_record(store, "note", {"text": "celery soup"})
    press(page, "Forget for good")
    expect(page.get_by_role("alert")).to_contain_text("nothing was erased")
    press(page, "Cancel")
    press(page, "is allergic to", exact=False)
    press(page, "Forget")
    page.get_by_label("celery salt").check()
    picture(page, "forget-others")
    press(page, "Forget for good")
    expect(page.locator("dialog")).to_have_count(0)
    left = [record.data["text"] for record in list_records(store) if "celery" in str(record.data)]
    assert left == ["celery seeds", "celery soup"]


def test_the_timeline_the_graph_and_search(life, web, page, store, files_holding):
    page.goto(web.url)
    visit(page, "Timeline")
    expect(page.locator("h2.rule")).to_have_text(["June 2027", "May 2027", "April 2027"])
    picture(page, "timeline")
    press(page.locator(".stop"), "Reword")
    page.get_by_role("textbox").fill("The move")
    press(page, "Save")
    expect(page.locator(".stop").first).to_contain_text("The move")
    assert get_card(store, "conversation:2027-06-14T18:45").edited
    press(page, "Read")
    press(page.locator(".talk li", has_text="sail"), "Forget")
    press(page, "Forget for good")
    expect(page.locator(".talk li")).to_have_count(2)
    page.keyboard.press("Escape")

    visit(page, "Graph")
    expect(page.locator(".graph [role=button]")).to_have_count(11)
    picture(page, "graph")
    page.get_by_label("Whom to show").select_option("Rozalia")
    expect(page.locator(".node .name")).to_have_text(["Ghent", "You", "the cello"])
    page.locator(".node", has_text="Ghent").click()
    expect(page.locator("dialog mark")).to_have_text("Rozalia lives in Ghent these days.")
    page.keyboard.press("Escape")

    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.insert_text("泉州")
    expect(page.locator(".results mark").first).to_have_text("泉州")
    expect(page.locator(".results li", has_text="card")).to_have_count(1)
    picture(page, "search")
    press(page, "Forget every mention", exact=False)
    press(page, "Forget for good")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    assert files_holding("泉州") == []


def test_no_two_labels_overlap_in_a_crowded_graph(web, page, store):
    with store.transaction():
        for number in range(90):
            subject = "user" if number < 24 else f"friend {number % 5}"
            value = (
                f"friend {number}" if number < 5 else f"{'a longer ' * (number % 3)}thing {number}"
            )
            edit_fact(store, subject, "knows", value)
    page.goto(web.url)
    visit(page, "Graph")
    expect(page.locator("main")).to_contain_text("80 of 90 facts")
    picture(page, "crowded")
    boxes = page.locator(".node").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or abs(a["top"] - b["top"]) >= a["height"]


def test_a_long_profile_comes_in_stretches_and_keeps_its_place(web, page, store):
    with store.transaction():
        for number in range(50):
            edit_fact(store, "user", "owns", f"stamp {number}")
    page.goto(web.url)
    expect(page.locator(".tile")).to_have_count(48)
    press(page, "More about you")
    expect(page.locator(".tile :focus strong")).to_have_text("stamp 1")
    press(page, "Pin stamp 0")
    expect(page.locator(".pinned")).to_contain_text("stamp 0")
    expect(page.locator(".tile")).to_have_count(50)
    expect(page.get_by_role("button", name="More about you")).to_have_count(0)


def test_instructions_are_added_and_removed(life, web, page, store):
    page.goto(web.url)
    for chip, text in (("Add an instruction", "Be brief."), ("Use metric units.", "")):
        press(page, chip)
        page.get_by_role("textbox").fill(text)
        press(page, "Save")
        expect(page.locator("dialog")).to_have_count(0)
    assert [record.data["text"] for record in list_records(store, INSTRUCTION)] == ["Be brief."]


def test_a_dropped_file_is_previewed_imported_and_undone(web, page, store):
    line = json.dumps({"role": "user", "text": "I row.", "at": "2020-01-01T08:00:00+00:00"})
    page.goto(web.url)
    visit(page, "Import")
    dropped = page.evaluate_handle(
        "line => { const data = new DataTransfer();"
        "data.items.add(new File([line], '旧 & new.jsonl')); return data }",
        line,
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("dialog")).to_contain_text("would add 1 turn")
    assert not list(all_turns(store))
    press(page, "Import")
    expect(page.locator(".row")).to_contain_text("旧 & new.jsonl")
    assert [turn.text for turn in all_turns(store)] == ["I row."]
    picture(page, "import")
    press(page, "Undo", exact=False)
    press(page, "Remove")
    expect(page.locator(".row")).to_have_count(0)
    assert not list(all_turns(store))
    junk = {"name": "photo.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\0\r"}
    page.locator("input[type=file]").set_input_files(junk)
    expect(page.locator("#toasts .failed")).to_contain_text("photo.png")


def test_the_sync_button(life, web, page, home, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "desk-echo")
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T10:00")
    (tmp_path / "device").mkdir()
    with Store(tmp_path / "device") as device:
        edit_fact(device, "Rozalia", "birthday", "9 October")
    with closing(SyncServer(tmp_path / "device", "127.0.0.1", 0)) as server:
        pair(home, [server.url], server.offer_code())
        page.goto(web.url)
        expect(page.locator("#sync")).to_contain_text("Not synced yet")
        press(page, "Pin celery")
        press(page, "Sync now")
        expect(page.locator("#toasts")).to_contain_text("Received 1 fact")
        expect(page.locator("#sync")).to_contain_text("Synced ")
        expect(page.locator("main")).to_contain_text("9 October")
    page.reload()
    expect(page.locator(".pinned")).to_contain_text("celery")
    picture(page, "profile")
    page.emulate_media(color_scheme="dark")
    picture(page, "dark")
    page.set_viewport_size({"width": 380, "height": 800})
    picture(page, "narrow")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    press(page, "Sync now")
    expect(page.locator("#toasts .failed")).to_contain_text("does not answer")


def test_remembered_text_never_runs_as_markup(web, page, store):
    markup = '<b id="made">bold</b><script>window.ran = 1</script>'
    append(store, markup, None, "user", f"I wrote {markup}", speaker=markup)
    edit_fact(store, markup, markup, markup)
    put_record(store, INSTRUCTION, {"text": markup})
    set_identity(store, "name", markup)
    page.goto(web.url)
    for view, landmark in (("Profile", ".tile"), ("Timeline", ".stop"), ("Graph", ".graph")):
        visit(page, view)
        expect(page.locator(landmark)).to_contain_text('<b id="made">')
        assert page.locator("#made").count() == 0
    visit(page, "Search")
    page.get_by_role("searchbox").fill(f"wrote ( {markup}")
    press(page.locator(".results"), "said", exact=False)
    expect(page.locator(".talk p")).to_have_text(f"I wrote {markup}")
    assert page.locator("#made").count() == 0 and page.evaluate("window.ran") is None


def test_without_the_key_the_page_says_what_to_do(life, web, page):
    page.goto(web.url.partition("#")[0])
    expect(page.locator("main")).to_contain_text("Open the address that")
