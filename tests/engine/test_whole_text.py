"""All the words that a person can see are text, and nothing else is."""

import io
import struct

import containers
import making
import msoffcrypto
import openpyxl
import pytest
from containers import changed, paragraph
from looking import kinds, statuses, text_in
from making import prose, write
from openpyxl.comments import Comment

import dupfinder
from dupfinder.engine import Status, diff_files
from dupfinder.engine.formats import microsoft, pdf_words
from dupfinder.engine.formats.labels import LABEL, unlabelled

TEXT = prose(1, 120)
BODY = paragraph(TEXT)
NOTE = "<office:annotation><text:p>{}</text:p></office:annotation>"
FIELD = b"/Annots [<</Subtype /Widget /Rect [9 9 99 29] /T (fee) %b>>]"


def workbook(change):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append([TEXT])
    change(book.active)
    book.save(data)
    return data.getvalue()


def odt(more="", page=""):
    return containers.opendocument("text", BODY + more, page)


def rtf(group):
    return making.rtf(f"{{{group}}}{TEXT}")


def mail(kind, text):
    head = b"To: a\nMIME-Version: 1.0\nContent-Type: multipart/alternative; boundary=B\n\n"
    return head + f"--B\n\n{TEXT}\n--B\nContent-Type: {kind}\n\n{text}\n--B--\n".encode()


# A document with some words in one place, and the label that the place has.
PLACES = {
    "docx header": (lambda x: making.docx(TEXT, header=x), "Header"),
    "odt header": (lambda x: odt(page=f"<style:header>{paragraph(x)}</style:header>"), "Header"),
    "odt footer": (lambda x: odt(page=f"<style:footer>{paragraph(x)}</style:footer>"), "Footer"),
    "odt comment": (lambda x: odt(f"<text:p>{NOTE.format(x)}</text:p>"), "Comment"),
    "odt form": (
        lambda x: odt(f'<office:forms><form:text form:current-value="{x}"/></office:forms>'),
        "Form",
    ),
    "rtf header": (lambda x: rtf(f"\\header {{\\b {x}}}"), "Header"),
    "rtf footer": (lambda x: rtf(f"\\footerr {x}"), "Footer"),
    "rtf comment": (lambda x: rtf(f"\\*\\annotation {x}"), "Comment"),
    "rtf choice": (
        lambda x: rtf(f"\\*\\formfield\\fftype2\\ffres1{{\\*\\ffl no}}{{\\*\\ffl {x}}}"),
        "Form",
    ),
    "pptx slide": (lambda x: containers.pptx(TEXT, x), "Slide 2"),
    "pptx notes": (lambda x: containers.pptx(TEXT, notes=x), "Speaker notes"),
    "odp slide": (lambda x: containers.odp(BODY, paragraph(x)), "Slide 2"),
    "odp comment": (lambda x: containers.odp(BODY + NOTE.format(x)), "Comment"),
    "odp notes": (
        lambda x: containers.odp(f"{BODY}<presentation:notes>{paragraph(x)}</presentation:notes>"),
        "Speaker notes",
    ),
    "xlsx header": (lambda x: workbook(lambda s: setattr(s.oddHeader.left, "text", x)), "Header"),
    "xlsx comment": (
        lambda x: workbook(lambda s: setattr(s["A1"], "comment", Comment(x, "Ada"))),
        "Comment on A1",
    ),
    "xlsx sheet": (
        lambda x: workbook(lambda s: s.parent.create_sheet("Fees").append([x])),
        "Sheet: Fees",
    ),
    "xls footer": (
        lambda x: containers.xls(TEXT, (0x15, containers.xls_string(f"&C{x}"))),
        "Footer",
    ),
    "xls comment": (
        lambda x: containers.xls(
            TEXT, (0x1B6, struct.pack("<10xH6x", len(x))), (0x3C, b"\0" + x.encode())
        ),
        "Comment",
    ),
    "ods comment": (lambda x: containers.ods([[TEXT]], in_first=NOTE.format(x)), "Comment"),
    "ods footer": (
        lambda x: containers.ods([[TEXT]], page=f"<style:footer>{paragraph(x)}</style:footer>"),
        "Footer",
    ),
    "pdf note": (
        lambda x: making.pdf(
            TEXT, page=b"/Annots [<</Subtype /Text /Rect [0 0 9 9] /Contents (%b)>>]" % x.encode()
        ),
        "Comment on page 1",
    ),
    "pdf field": (
        lambda x: making.pdf(
            TEXT, page=FIELD % b"/FT /Tx /V (%b)" % x.encode(), catalog=b"/AcroForm <</Fields []>>"
        ),
        "Form field fee on page 1",
    ),
    "mail html": (lambda x: mail("text/html", f"<p>{x}"), "Part: text/html"),
    "mail attachment": (lambda x: mail("text/plain; name=a.txt", x), "Attachment"),
    "mail enclosed": (lambda x: mail("message/rfc822", f"Subject: {x}\n\n"), "Enclosed mail"),
}


@pytest.mark.parametrize("place", PLACES)
def test_words_in_any_place_are_labelled_text_and_show_in_the_diff(root, place):
    make, label = PLACES[place]
    paths = write(root, {"a": make("Alice owes nothing"), "b": make("Robert owes nothing")})
    before = text_in(paths[0]).partition("Alice owes nothing")
    assert before[1] and LABEL.findall(before[0])[-1] == label
    diff = diff_files(*paths)
    assert (diff.words_only, diff.change_count) == ((1, 1), 1)


def test_ticks_and_entries_in_forms(root):
    box = b"/FT /Btn /V /%b /AS /%b /AP <</N <</Yes 8 0 R /Off 8 0 R>>>>"
    for is_set, state in enumerate((b"Off", b"Yes")):
        form = {"page": FIELD % (box % (state, state)), "catalog": b"/AcroForm <</Fields []>>"}
        control = f'<form:checkbox form:current-state="{"un" * (not is_set)}checked"/>'
        files = {
            "a.pdf": making.pdf(TEXT, **form),
            "a.html": f"<p>I agree <input type=checkbox {'checked' * is_set}>",
            "a.rtf": rtf(f"\\*\\formfield\\fftype1\\ffres{is_set}"),
            "a.odt": odt(f"<office:forms>{control}</office:forms>"),
        }
        for path in write(root, files):
            assert [sign in text_in(path) for sign in "☐☒"] == [not is_set, is_set], path
        field = b"\x44" + bytes(63) + b"\xff" * 4 + bytes([1 + 4 * is_set]) + bytes(20)
        assert microsoft.form_answers(containers.ole({"Data": field})) == ["☐☒"[is_set]]
    (path,) = write(root, {"b.html": "<input value=Odile><input type=password value=secret>"})
    assert text_in(path) == "Odile"


def test_labels_page_numbers_and_usual_headers_are_no_difference(root):
    usual = (
        "<style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>"
    )
    files = {
        "a.txt": TEXT,
        "a.pptx": containers.pptx(*TEXT.split(" ", 1)),
        "a.odt": odt(page=f"<style:footer>{paragraph('- 1 -')}</style:footer>"),
        "a.ods": containers.ods([[TEXT]], page=usual),
        "a.xlsx": workbook(lambda sheet: setattr(sheet.oddFooter.center, "text", "Page &P")),
    }
    first, *others = write(root, files)
    assert kinds(dupfinder.scan(root)) == ["same-text"] * 4
    assert [diff_files(first, other).change_count for other in others] == [0] * 4


@pytest.mark.parametrize(
    "make", [making.xlsx, containers.ods, lambda rows: "\n".join(map("\t".join, rows))]
)
def test_an_empty_cell_keeps_its_place(root, make):
    head = ["Entry", "Debit", "Credit"]
    paths = write(
        root, {"a": make([head, ["Loan", "250", ""]]), "b": make([head, ["Loan", "", "250"]])}
    )
    diff = diff_files(*paths)
    assert (diff.change_count, diff.words_only) == (1, (0, 0)) and diff.percent_same < 100


@pytest.mark.parametrize("separator", ",;")
def test_a_csv_file_has_the_text_of_its_workbook(root, separator):
    rows = [["Item", "Note"], ["tea", f'a "b"{separator} {TEXT}']]
    table = f'Item{separator}Note\r\ntea{separator}"a ""b""{separator} {TEXT}"\r\n'
    write(root, {"a.csv": table, "a.xlsx": making.xlsx(rows)})
    assert kinds(dupfinder.scan(root)) == ["same-text"]


def test_one_mail_in_every_wrapping(root):
    message = making.mail(TEXT)
    flags = b'<?xml version="1.0"?><plist><dict/></plist>\n'
    box = b"From 1@x Tue Mar 05 08:15:00 2024\nX-Gmail-Labels: Inbox\n%b\n" % message
    texts = {"0037": "Notes", "1000": TEXT, "007D": "To: ada@example.org"}
    streams = {f"__substg1.0_{tag}001F": text.encode("utf-16-le") for tag, text in texts.items()}
    listed = b"".join(struct.pack("<HH12x", 0x1F, int(tag, 16)) for tag in texts)
    files = {
        "a.eml": message,
        "1.emlx": b"%d    \n%b%b" % (len(message), message, flags),
        "a.mbox": box,
        "Inbox": box + b"\n",
        "a.msg": containers.ole(streams | {"__properties_version1.0": bytes(32) + listed}),
    }
    assert {text_in(path).strip() for path in write(root, files)} == {
        f"To: ada@example.org\nSubject: Notes\n\n{TEXT}"
    }
    (path,) = write(root, {"two.mbox": box * 2 + b"From me to you\nStatus: paid\n"})
    assert LABEL.findall(text_in(path)) == ["Mail 1", "Mail 2"]


def test_a_workbook_that_opens_without_a_password(root):
    for name, password in (("open.xlsx", "VelvetSweatshop"), ("shut.xlsx", "secret")):
        with open(root / name, "wb") as file:
            msoffcrypto.OfficeFile(io.BytesIO(making.xlsx([[TEXT]]))).encrypt(password, file)
    found = statuses(dupfinder.scan(root).snapshot)
    assert found == {"open.xlsx": Status.TEXT, "shut.xlsx": Status.PROTECTED}


def test_what_one_reader_refuses_the_other_reads(root, monkeypatch):
    (path,) = write(root, {"a.docx": making.docx(TEXT)})
    monkeypatch.setattr(microsoft, "office_oxide", None)
    assert text_in(path).strip() == TEXT


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.eml", b"To: Team:; bob@example.org\n\nhello", "To: Team:; bob@example.org\n\nhello"),
        ("a.eml", "Subject: Grüße\n\nhello".encode(), "Subject: Grüße\n\nhello"),
        ("a.html", b'<meta charset="ISO-8859-1"><p>It\x92s 5\x80', "It’s 5€"),
        ("a.xhtml", b'<html><p>one</p><script src="x"/><p>two</p></html>', "one\ntwo"),
        (
            "a.txt",
            "借主は物件を良好な状態に保ちます".encode("iso2022_jp"),
            "借主は物件を良好な状態に保ちます",
        ),
        ("a.pdf", b"HTTP/1.1 200 OK\r\n\r\n" + making.pdf("one two"), "one two"),
        ("a", b"\xef\xbb\xbf" + making.pdf("one two"), "one two"),
    ],
    ids=range(7),
)
def test_odd_files_are_read_right(root, name, data, text):
    assert text_in(write(root, {name: data})[0]) == text


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("a well|known fact", "a well-known fact"),
        (
            "pro|gram com|piler, program low|level low-level",
            "program compiler, program low-level low-level",
        ),
        ("pro|gram program anti|Stokes", "program program anti-Stokes"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(broken, mended):
    assert pdf_words.with_hyphens(broken.replace("|", "\ufffe")) == mended


def test_the_letters_of_an_arabic_ligature_keep_their_order(root):
    # Drawn from left to right: meem, the one glyph of lam and alef, seen.
    glyphs = b"3 beginbfchar <41> <0645> <42> <06440627> <43> <0633> endbfchar"
    font = b"/Subtype /Type1 /BaseFont /Helvetica"
    data = (
        making.pdf("ABC")
        .replace(b"attached", glyphs)
        .replace(b"/Length 8>>", b"/Length %d>>" % len(glyphs))
    )
    (path,) = write(root, {"a.pdf": data.replace(font, font + b" /ToUnicode 8 0 R")})
    assert text_in(path) == "سلام"


def test_a_placeholder_or_one_word_matches_nothing(root):
    for at, text in enumerate(["[Embedded OLE Object]", "Chart"] * 2):
        write(root, {f"{at}.docx": changed(making.docx(text), "word/a.bin", "", str(at))})
    groups = dupfinder.scan(root)
    assert not groups and groups.snapshot.counts == {Status.NO_TEXT: 4}


def test_a_label_is_only_a_whole_line_of_its_own_form():
    assert unlabelled("⟦x⟧\n⟦ x ⟧\n⟦\u00a0Slide 1\u00a0⟧\ny") == "⟦x⟧\n⟦ x ⟧\n\ny"
