"""Reading documents."""

import csv
import datetime
import os
import tracemalloc
from pathlib import Path

import making
import pytest
from looking import kinds, names, statuses, text_in
from making import edited, prose, write

import dupfinder
from dupfinder.engine import NoText, SettingsError, Status, parse_word_weights, read_word_weights
from dupfinder.engine.formats import extract
from dupfinder.engine.sketch.words import split_words

TEXT = "\n".join(prose(at, 60) for at in range(5))
MAKERS = {name: getattr(making, name) for name in ("pdf", "docx", "odt", "rtf", "html")}

# Public sample files, which are not part of the project.
SAMPLES = Path(os.environ.get("DUPFINDER_SAMPLES", Path(__file__).parents[3] / "shared/formats"))
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="DUPFINDER_SAMPLES is not there")


@pytest.mark.parametrize("name", ["a.{}", "A.{}", "a.txt", "a", "a.xls"])
def test_one_text_in_every_format_under_any_name(root, name):
    for kind, make in MAKERS.items():
        write(
            root, {f"{kind}/" + name.format(kind.upper() if name[0] == "A" else kind): make(TEXT)}
        )
    write(root, {"plain.doc": TEXT})
    assert kinds(dupfinder.scan(root)) == ["same-text"] * len(MAKERS)


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "html"])
def test_paragraphs_are_kept(root, kind):
    (path,) = write(root, {f"a.{kind}": MAKERS[kind](TEXT)})
    assert text_in(path).strip().split("\n\n") == TEXT.split("\n")


def test_html_is_what_a_reader_sees(root):
    page = (
        "<p>un<b>believ</b>able\n &amp; true</p><script>code()</script><ul><li>a<li>b</ul>"
        "<table><tr><td>1<td>2</table><pre>x\ny</pre>"
    )
    (path,) = write(root, {"a.htm": page})
    assert text_in(path) == "unbelievable & true\na\nb\n1\t2\nx\ny"


def test_a_spreadsheet_is_its_values(root):
    rows = [["item", "price"], ["tea", 3.0, None, 0.1 + 0.2], [datetime.date(2026, 5, 3)]]
    (path,) = write(root, {"a.xlsx": making.xlsx(rows)})
    assert text_in(path).partition("\n")[2] == "item\tprice\ntea\t3\t\t0.3\n2026-05-03"


def test_what_is_only_in_a_header_counts(root):
    write(root, {f"{at}.docx": making.docx(TEXT, header=f"Invoice {at}") for at in (1, 2)})
    assert kinds(dupfinder.scan(root)) == ["numbers-differ"]


def test_mails_with_one_body_are_not_the_same_text(root):
    mails = {"a.eml": making.mail(TEXT), "b": making.mail(TEXT, to="bo@example.org")}
    mails |= {f"{at}.eml": making.mail(TEXT, attachment=making.png(at)) for at in range(2)}
    write(root, mails | {"plain.txt": TEXT})
    assert kinds(dupfinder.scan(root)) == ["similar"] * 4


def test_scans_with_one_watermark_match_only_their_copies(root):
    mark = "Scanned with a free app, get yours today from any good store near you"
    scans = {"scan.pdf": making.pdf(mark, 1), "copy.pdf": making.pdf(mark, 1)}
    photos = {
        f"{at}.docx": making.docx(mark, extra={"word/media/a.png": making.png(at, 99)})
        for at in (1, 2)
    }
    write(
        root, scans | photos | {"other.pdf": making.pdf(mark, 2), "read.pdf": making.pdf(TEXT, 3)}
    )
    groups = dupfinder.scan(root)
    assert names(groups) == [["copy.pdf", "scan.pdf"]]
    assert groups.snapshot.counts == {Status.TEXT: 1, Status.NO_TEXT: 5}


def test_broken_documents_are_named_and_still_match_their_copies(root):
    cut, archive = making.docx(TEXT)[:900], making.archive({"mimetype": "x", "a": TEXT})
    write(
        root,
        {"cut.docx": cut, "copy.docx": cut, "cut.pdf": making.pdf(TEXT)[:200], "a.zip": archive},
    )
    groups = dupfinder.scan(root)
    assert names(groups) == [["copy.docx", "cut.docx"]]
    assert groups.snapshot.counts == {Status.BINARY: 1, Status.DAMAGED: 3}


def test_a_document_that_unpacks_to_gigabytes_costs_only_itself(root):
    import zipfile

    write(
        root, {"bomb.odt": making.archive({"mimetype": "application/vnd.oasis.opendocument.text"})}
    )
    with (
        zipfile.ZipFile(root / "bomb.odt", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("content.xml", "w") as part,
    ):
        for _ in range(120):
            part.write(b" " * 10_000_000)
    write(root, {"copy.odt": (root / "bomb.odt").read_bytes(), "fine.odt": making.odt(TEXT)})
    groups = dupfinder.scan(root)
    assert names(groups) == [["bomb.odt", "copy.odt"]]
    assert groups.snapshot.counts == {Status.TEXT: 1, Status.TOO_LARGE: 2}


def test_a_file_past_the_limit_still_matches_its_copies(root, monkeypatch):
    monkeypatch.setattr(extract, "MAX_PLAIN_BYTES", 200_000)
    write(root, {"a.log": TEXT * 200, "b.log": TEXT * 200, "c.log": TEXT * 199 + edited(TEXT)})
    groups = dupfinder.scan(root)
    assert names(groups) == [["a.log", "b.log"]]
    assert set(statuses(groups.snapshot).values()) == {Status.TOO_LARGE}


def test_a_long_log_is_compared_in_bounded_memory(root):
    lines = b"".join(
        b"request # %d served from cache %b\n" % (at, b"." * 70) for at in range(10_000)
    )
    for name, last in (("a.log", b"end"), ("b.log", b"stop")):
        with open(root / name, "wb") as log:
            log.writelines(lines.replace(b"#", b"%d" % block) for block in range(200))
            log.write(last)
    tracemalloc.start()
    try:
        assert kinds(dupfinder.scan(root)) == ["similar"]
        assert tracemalloc.get_traced_memory()[1] < (root / "a.log").stat().st_size * 1.5
    finally:
        tracemalloc.stop()
        for name in ("a.log", "b.log"):
            (root / name).unlink()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_streamed_text_equals_text_read_whole(root, monkeypatch, encoding):
    text = "Однажды в студёную пору мы вышли из дома и долго шли по дороге к реке.\r\n" * 3000
    (path,) = write(root, {"a.txt": text.encode(encoding)})
    monkeypatch.setattr(extract, "_WHOLE", 1000)
    monkeypatch.setattr(extract, "STREAM_BLOCK", 10_001)
    assert text_in(path) == text.replace("\r", "")


@pytest.mark.parametrize(
    "text",
    [
        "the 0\nKey 2.5",
        "word,weight\r\nthe,0\r\n\r\nkey,2.5,\r\n",
        '"the";"0"\nkey;2,5 # loud',
        "the=0\nkey:\t2.5",
        'My words;;\nWeight;Note;Word\n0;"dull; common";the\n2,5;;key',
    ],
)
def test_word_weights_as_people_write_them(root, text):
    (path,) = write(root, {"weights.csv": text.encode("utf-16")})
    assert read_word_weights(path) == (("key", 2.5), ("the", 0))


@pytest.mark.parametrize(
    "line", ["key", "key -1", "key nan", "key 1,000", "key 9999", "the 1", "a b 1"]
)
def test_bad_word_weights_name_their_line(line):
    with pytest.raises(SettingsError, match="line 2"):
        parse_word_weights(f"the 0\n{line}")


def test_the_first_row_of_a_table_is_not_taken_for_a_second_header():
    with pytest.raises(SettingsError, match="line 2"):
        parse_word_weights("word,weight\nkey,n/a\nthe,0")


@needs_samples
@pytest.mark.parametrize("samples", [SAMPLES, SAMPLES.with_name("more-formats")], ids=["", "more"])
def test_public_samples_give_their_listed_outcome(samples):
    if not samples.is_dir():
        pytest.skip("they are not there")
    outcomes = {"encrypted": Status.PROTECTED, "no-text": Status.NO_TEXT, "text": Status.TEXT}
    with open(samples / "manifest.tsv", encoding="utf-8") as manifest:
        listed = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    groups = dupfinder.scan(samples, exclude="manifest.tsv")
    found = statuses(groups.snapshot)
    for sample in listed:
        assert found[sample["file"]] == outcomes[sample["expect"]], sample["file"]
        if sample["expect"] == "text":
            texts = sample["phrase"], text_in(samples / sample["file"])
            phrase, text = (" ".join(split_words([one]).spelled()) for one in texts)
            assert phrase in text, sample["file"]
        else:
            with pytest.raises(NoText):
                text_in(samples / sample["file"])
    book = sorted(name for name in found if name.startswith("book_ch00"))
    assert samples != SAMPLES or (len(book) == 9 and book in names(groups))
