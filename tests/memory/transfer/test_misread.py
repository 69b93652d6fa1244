"""Files that are easy to misread. Nothing in one is dropped without being named."""

import io
import json
import time
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.annotations import Text

from lumen_common.dates import as_local
from lumen_memory.calendars import occurrences
from lumen_memory.store import all_turns, current_documents, put_record
from lumen_memory.transfer import import_file

FILES = Path(__file__).with_name("misread")
TITLE = "\x1b]0;owned\x07"


@pytest.fixture(autouse=True)
def shanghai():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Asia/Shanghai")
        time.tzset()
        yield
    time.tzset()


def march(store):
    found = occurrences(store, date(2026, 3, 10), date(2026, 3, 27))
    return [f"{each.start:%d %H:%M}-{each.end:%H:%M}" for each in found]


def text_of(store):
    return "\n".join(document.text for document in current_documents(store))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def calendar(*lines):
    event = "\n".join(["BEGIN:VEVENT", "UID:1", "SUMMARY:Vet", *lines, "END:VEVENT"])
    return f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n"


def test_an_update_of_one_date_moves_that_date(store):
    import_file(store, FILES / "series.ics")
    import_file(store, FILES / "series-one-date-moved.ics")
    assert march(store) == ["10 18:00-19:00", "18 18:00-19:00", "24 18:00-19:00"]


def test_a_bad_alarm_costs_only_itself(store):
    report = import_file(store, FILES / "event-with-a-bad-alarm.ics")
    assert march(store) == ["12 10:00-11:00"]
    assert "alarm of 'Vet appointment'" in report.problems[0]


def test_so_does_one_that_an_earlier_release_stored(store):
    text = (FILES / "event-with-a-bad-alarm.ics").read_text()
    put_record(store, "event", {"ical": text, "first": "2026-03-10", "last": "2026-03-14"})
    assert march(store) == ["12 10:00-11:00"]


def test_an_end_outranks_a_duration(store):
    assert not import_file(store, FILES / "moved-date-with-end-and-duration.ics").problems
    assert march(store) == ["13 19:00-20:00", "20 20:00-21:00", "27 19:00-20:00"]


def test_a_task_is_kept_as_text(store):
    assert "1 task" in import_file(store, FILES / "todo.ics").problems[0]
    assert text_of(store) == "Renew the parking permit; due 2026-03-12"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("DTSTART;TZID=Moon Base:20260312T100000", "'Moon Base' is unknown"),
        ("DTSTART:20260312T100000\nATTACH:file:scan.png", "attachments"),
        ("DTSTART:20260312T100000\nBEGIN:VALARM\nTRIGGER:-PT5M\nREPEAT:9999\nEND:VALARM", "alarm"),
        ("DTSTART:20260312T100000\nBEGIN:VALARM\nACTION:DISPLAY\nEND:VALARM", "alarm"),
    ],
)
def test_the_rest_of_an_event_stays(store, bring, line, named):
    assert named in bring("a.ics", calendar(line)).problems[0]
    assert march(store) == ["12 10:00-10:00"]


def test_a_windows_zone_needs_no_definition(store, bring):
    start = "DTSTART;TZID=W. Europe Standard Time:20260312T100000"
    assert not bring("a.ics", calendar(start)).problems
    assert march(store) == ["12 17:00-17:00"]


def test_a_birthday_before_1970(store, bring):
    class OnWindows(datetime):
        def astimezone(self, tz=None):
            if self.year < 1970 and None in (tz, self.tzinfo):
                raise OSError(22, "Invalid argument")
            return super().astimezone(tz)

    assert as_local(OnWindows(1958, 3, 12)).isoformat() == "1958-03-12T00:00:00+08:00"
    assert as_local(OnWindows(1958, 3, 12, tzinfo=UTC)).isoformat() == "1958-03-12T08:00:00+08:00"
    bring("a.ics", calendar("DTSTART;VALUE=DATE:19580312", "RRULE:FREQ=YEARLY"))
    assert march(store) == ["12 00:00-00:00"]


def test_an_edited_claude_message_replaces_its_branch(store):
    report = import_file(store, FILES / "claude-edited-message.json")
    assert [turn.source_id for turn in all_turns(store)] == ["m3", "m4", "m5"]
    assert report.problems == ["Left out: 2 edited or regenerated messages."]


def test_a_claude_manifest_says_what_to_do(bring):
    manifest = {"data_files": [{"export_url": "https://example.org/1"}]}
    assert "Download the zips" in bring("manifest-1.json", manifest).error


@pytest.mark.parametrize(
    ("chats", "uploads"),
    [
        (
            "User Online Activity/Conversations__1-chatgpt-0001.zip",
            "User Online Activity/Files.zip",
        ),
        ("User Online Activity/Conversations_1-chatgpt-0001.zip", "Financial/all.zip"),
        ("conversations-000.zip", "projects-000.zip"),
    ],
)
def test_of_an_export_in_parts_only_the_chats_are_read(bring, chats, uploads):
    inner = zipped({"conversations.json": (FILES / "claude-edited-message.json").read_bytes()})
    report = bring("export.zip", zipped({chats: inner, uploads: zipped({"tax.txt": "Private."})}))
    assert report.added == {"turn": 3} and any(uploads in line for line in report.problems)


@pytest.mark.parametrize(
    ("name", "word", "kept"),
    [
        ("ligatures.pdf", "Goldfinch", "boiler"),
        ("kangxi.txt", "热水器", "维修"),
        ("kangxi.txt", "门禁卡", "维修"),
    ],
)
def test_lookalike_characters_are_found_and_forgotten(store, command, forget, name, word, kept):
    import_file(store, FILES / name)
    before = text_of(store)
    assert "documents/" in command("grep", word).stdout
    forget(word)
    assert "documents/" not in command("grep", word).stdout
    assert kept in text_of(store) != before


def test_a_filled_form(store):
    assert not import_file(store, FILES / "filled-form.pdf").problems
    assert "Policy number: QX-48213" in text_of(store)


def test_a_pdfs_comments_are_read_and_its_other_parts_named(store, bring):
    writer, file = PdfWriter(FILES / "ligatures.pdf"), io.BytesIO()
    writer.add_annotation(0, Text(rect=(0, 0, 9, 9), text="Due again in June."))
    writer.add_blank_page()
    writer.add_attachment("bill.txt", b"12")
    writer.write(file)
    scan, attached = bring("a.pdf", file.getvalue()).problems
    assert "page 2" in scan and "1 attachment" in attached and "in June" in text_of(store)


def test_a_date_in_a_name(store, save):
    import_file(store, FILES / "dated-names")
    names = [
        "2024/05/17",
        "17.05.2024",
        "May 17th, 2024",
        "202405171230 Bees",
        "2020-01-01/2024-5-17",
    ]
    for name in names:
        folder = save(f"notes/{name}.md", name).parents[name.count("/")]
    import_file(store, folder)
    assert [each.at.date() for each in current_documents(store)] == [date(2024, 5, 17)] * 9


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("03-04-2024.md", "Rain.", "'03-04-2024' is unclear"),
        ("a.md", "---\ndate: soon\n---\nRain.", "'soon' is unclear"),
        ("a.csv", "subject,relation,value,note\nme,keeps,bees,two hives\n", "'note'"),
        ("a.jsonl", [{"role": "user", "text": "Hi", "at": 1e9, "mood": "glad"}], "'mood'"),
        ("a.zip", zipped({"a.md": "Rain.", "plan.docx": "…"}), "plan.docx"),
    ],
)
def test_what_is_not_read_is_named(bring, name, content, named):
    report = bring(name, content)
    assert report.added.total() == 1 and named in report.problems[0]


@pytest.mark.parametrize("ascii_lines", [0, 30, 40_000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("熱水器的保修期是三年。", "big5"),
        ("热水器的保修期是三年。", "gbk"),
        ("今日は東京で会議があります。", "shift_jis"),
        ("The café costs £5.", "cp1252"),
        ("Zoë", "utf-8"),
        ("热水器", "utf-16"),
    ],
)
def test_encodings(store, bring, text, encoding, ascii_lines):
    whole = "The build ran without any trouble.\n" * ascii_lines + text
    report = bring("a.txt", whole, encoding)
    assert text_of(store).endswith(text)
    assert bool(report.problems) != encoding.startswith("utf")


def test_a_coloured_log_is_text(store, bring):
    assert bring("build.md", "Built.\n\x1b[32mOK\x1b[0m").added == {"document": 1}


def test_no_control_code_reaches_the_terminal(save, command):
    turn = {"role": "user", "text": f"I like {TITLE}\x9bplums.", "at": "2026-04-02T09:00:00Z"}
    files = save(f"a{TITLE}.txt", "Hello."), save("t.jsonl", [turn]), save(f"b{TITLE}.csv", "1")
    results = [
        command("import", "--dry-run", *files),
        command("import", *files),
        command("imports"),
        command("export"),
        command("export", "--format", "markdown"),
    ]
    for result in results:
        shown = result.stdout + result.stderr + str(result.exception or "")
        assert shown and not {"\x1b", "\x07", "\x9b"}.intersection(shown)
    assert json.loads(results[3].stdout)["text"] == turn["text"]


ENDLESS = {
    "deep.json": ('[{"mapping":' + "[" * 200_000 + "]" * 200_000 + "}]", "nested over"),
    "feb30.ics": (
        calendar("DTSTART:20260312T100000", "RRULE:FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30"),
        "no date fits",
    ),
    "open.ics": ("BEGIN:VCALENDAR\n" + "BEGIN:VEVENT\nSUMMARY:x\n" * 20_000, "cut off"),
    "bomb.zip": (zipped({"a.jsonl": b"\n" * 30_000_000}), "100 times its size"),
    "nest.zip": (
        zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"a.md": "Hi"})})})}),
        "too deep",
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_nested_or_endless_file_is_refused(bring, name):
    content, cause = ENDLESS[name]
    report = bring(name, content)
    assert cause in f"{report.error} {report.problems}"


def test_brackets_in_a_string_are_not_nesting(bring):
    turns = [{"role": "user", "text": '\\"[{' * 20_000, "at": "2026-04-02T09:00:00Z"}]
    assert bring("a.json", turns).added == {"turn": 1}


@pytest.mark.parametrize("text", ["---\ntitle: a{}b\n---\nhello", "Loading{}done"])
@pytest.mark.parametrize("filler", " .")
def test_a_long_run_of_one_character(save, command, text, filler):
    path = save("a.md", text.format(filler * 300_000))
    assert "added 1 document" in command("import", path).stdout


def test_a_new_version_of_a_long_and_much_forgotten_document(store, bring, forget):
    lines = [f"Row {n} is {'tamarind' if n % 2 else 'plain'}." for n in range(4000)]
    bring("a.md", "\n".join(lines))
    forget("tamarind")
    bring("a.md", "\n".join(["A first line, longer than the others.", *lines]))
    assert text_of(store).count("plain") == 2000 and "tamarind" not in text_of(store)
