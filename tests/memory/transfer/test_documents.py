import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from lumen_memory.store import MASK, all_turns, current_documents, list_records, masked, unmasked
from lumen_memory.transfer import import_file, undo_import
from lumen_memory.transfer.revisions import forgotten_in

MANUAL = "# Boiler\n\nBleed it yearly.\nThe panel opens with tamarind.\n\n压力保持在一巴。"


def documents(store):
    return {document.name: unmasked(document.text) for document in current_documents(store)}


def pdf(text, password=None):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, content, file = PdfWriter(), StreamObject(), io.BytesIO()
    page = writer.add_blank_page(300, 300)
    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
    content.set_data(f"BT /F1 12 Tf 20 200 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.add_metadata({"/Title": "Warranty", "/CreationDate": "D:20240506120000Z"})
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_document_is_the_same_however_it_was_saved(store, bring, encoding):
    bring("boiler.md", MANUAL.replace("\n", "\r\n") + "\r\n", encoding)
    assert documents(store) == {"boiler.md": MANUAL}
    assert store.value("select title from documents") == "Boiler"
    assert bring("boiler.md", MANUAL).known == bring("copy.md", MANUAL).known == 1


def test_a_pdf_gives_its_text_title_and_date(store, bring):
    bring("download", pdf("Cover lasts five years."))
    row = store.query("select title, text, substr(at, 1, 7) from documents")[0]
    assert tuple(row) == ("Warranty", "Cover lasts five years.", "2024-05")
    assert "OCR" in bring("scan.pdf", pdf("")).error
    assert "encrypted" in bring("locked.pdf", pdf("Hidden", password="sesame")).error


def test_a_folder_keeps_its_paths_and_dates(store, save):
    folder = save("claw/MEMORY.md", "Prefers trains.").parent
    save("claw/memory/2025-08-09-trip.md", "Booked the sleeper.")
    save("claw/USER.md", "---\ntitle: About\ndate: 2024-02-03\n---\nLeft-handed.")
    save("claw/.git/notes.md", "Hidden.")
    save("claw/photo.jpg", b"\xff\xd8\x00")
    save("claw/broken.pdf", b"%PDF-1.4")
    report = import_file(store, folder)
    dated = dict(map(tuple, store.query("select name, substr(at, 1, 10) from documents")))
    assert dated.pop("claw/memory/2025-08-09-trip.md") == "2025-08-09"
    assert dated.pop("claw/USER.md") == "2024-02-03"
    assert list(dated) == ["claw/MEMORY.md"] and not list(all_turns(store))
    assert (report.skipped, report.error) == (1, None) and "broken.pdf" in report.problems[0]


@pytest.mark.parametrize(
    "text",
    [
        '[Link](a.md)\n{"role": "user", "text": "Hi", "at": 1}',
        "Columns\n\nsubject,relation,value\n",
        "{{template}}",
    ],
)
def test_markdown_that_shows_another_format_is_still_a_document(store, bring, text):
    bring("a.md", text)
    assert documents(store) == {"a.md": text.strip()}


@pytest.mark.parametrize(
    "again",
    [
        MANUAL,
        f"A new first line.\n{MANUAL}",
        MANUAL.replace("opens with", "now unlocks with"),
        "The panel opens with tamarind.\n" + MANUAL.replace("The panel opens with tamarind.\n", ""),
    ],
)
def test_no_version_brings_back_a_forgotten_part(store, bring, forget, files_holding, again):
    bring("boiler.md", MANUAL)
    forget("tamarind")
    bring("boiler.md", again)
    assert "Bleed it yearly." in documents(store)["boiler.md"]
    assert not files_holding("tamarind")


def test_nor_does_an_undo_in_between(store, bring, forget, files_holding):
    report = bring("boiler.md", MANUAL)
    forget("tamarind")
    undo_import(store, report.batch)
    assert "was forgotten" in bring("boiler.md", f"Changed.\n{MANUAL}").problems[0]
    assert bring("renamed.md", MANUAL).added == {"document": 1}
    assert not files_holding("tamarind")


def test_a_forgotten_document_stays_out(store, bring, forget):
    bring("boiler.md", MANUAL)
    forget("boiler")
    for name, text in (("boiler.md", MANUAL), ("boiler.md", f"{MANUAL}!"), ("copy.md", MANUAL)):
        assert bring(name, text).forgotten == 1
    assert documents(store) == {}


@given(st.permutations(["Alpha one.", "Beta, SECRET", "", "Gamma three.", "SECRET", "New line"]))
def test_forgotten_parts_are_found_wherever_lines_move(lines):
    old = "Alpha one.\nBeta, SECRET\n\nGamma three.\nSECRET".replace("SECRET", MASK * 6)
    new = "\n".join(lines)
    kept = masked(new, sorted(forgotten_in(new, old)))
    assert "SECRET" not in kept and "Beta," in kept


def test_a_large_document_is_refused(bring):
    assert "over 10 MB" in bring("big.txt", "word " * 2_000_001).error


def test_a_calendar_is_imported_and_undone(store, bring):
    event = "BEGIN:VEVENT\nUID:1\nSUMMARY:Choir\nDTSTART:20270701T180000Z\nEND:VEVENT"
    calendar = f"BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n"
    both = {"event": 1, "document": 1}  # the document is what search finds
    assert undo_import(store, bring("a.ics", calendar).batch).removed == both
    assert not list_records(store, "event")
    assert bring("a.ics", calendar).added == both
    assert "Choir" in store.value("select text from documents")


def test_front_matter_may_have_trailing_spaces(store, bring):
    bring("kiln.md", '--- \ntitle: "Firing" \ndate: 2026-05-17 \n--- \nGo slowly.')
    assert tuple(store.query("select title, substr(at, 1, 10) from documents")[0]) == (
        "Firing",
        "2026-05-17",
    )


def test_a_zip_with_a_garbled_name_is_called_damaged(bring):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("窑.md", "Go slowly.")
    assert "damaged" in bring("a.zip", packed.getvalue().replace("窑".encode(), b"\xff" * 3)).error
