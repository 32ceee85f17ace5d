"""What a reader tells of a document besides its text."""

from datetime import UTC, datetime

import making
import pytest
import xxhash
from making import prose, write

from dupfinder.engine import Progress
from dupfinder.engine.formats.document import Member
from dupfinder.engine.formats.extract import begin_reading, examine
from dupfinder.engine.outcomes import Extra

TEXT = prose(1)
MAY, JUNE = datetime(2026, 5, 3, 12, tzinfo=UTC), datetime(2026, 6, 1, 8, 30, tzinfo=UTC)
ATTACHED = 8, xxhash.xxh3_128_intdigest(b"attached")
PROPERTIES = '<p xmlns="urn:p"><created>{}</created><modified>2026-06-01T08:30:00Z</modified></p>'


@pytest.fixture
def read(root):
    def document(data):
        (path,) = write(root, {"file": data})
        return begin_reading(examine(path, len(data), Progress()), None, Progress())()

    return document


def facts(document):
    return document.created, document.edited, document.extras, document.members


@pytest.mark.parametrize("kind", ["pdf", "docx", "odt", "rtf", "html", "mail"])
def test_a_bare_document_claims_nothing(read, kind):
    assert facts(read(getattr(making, kind)(TEXT))) == (None, None, Extra.NONE, ())


def test_a_word_file(read):
    parts = {
        "docProps/core.xml": PROPERTIES.format("2026-05-03T12:00:00Z"),
        "docProps/thumbnail.png": making.png(1),
        "word/comments.xml": '<w:comments xmlns:w="urn:w"/>',
        "word/embeddings/sums.xlsx": "attached",
    }
    members = (Member("sums.xlsx", *ATTACHED),)
    assert facts(read(making.docx(TEXT, extra=parts))) == (MAY, JUNE, Extra.NONE, members)
    parts |= {"word/media/a.emf": "x", "word/vbaProject.bin": "x"}
    parts["word/comments.xml"] = '<w:comments xmlns:w="urn:w"><w:comment id="1"/></w:comments>'
    extras = Extra.PICTURES | Extra.MACROS | Extra.COMMENTS
    assert read(making.docx(TEXT, extra=parts)).extras == extras


def test_a_pdf(read):
    data = making.pdf(
        TEXT,
        picture=1,
        page=b"/Annots [<</Subtype /Text /Rect [0 0 9 9] /Contents (Note)>>]",
        catalog=b"/AcroForm <</Fields []>> /Names <</EmbeddedFiles "
        b"<</Names [(a) <</F (a.bin) /EF <</F 8 0 R>>>>]>>>>",
        info=b"/CreationDate (D:20260503140000+02'00') /ModDate (D:20260601083000Z00'00')",
    )
    extras = Extra.PICTURES | Extra.COMMENTS | Extra.FORM
    assert facts(read(data)) == (MAY, JUNE, extras, (Member("a.bin", *ATTACHED),))
    link = b"/Annots [<</Subtype /Link /Rect [0 0 9 9]>>]"
    assert read(making.pdf(TEXT, page=link)).extras == Extra.NONE


def test_a_mail(read):
    data = b"Date: Sun, 3 May 2026 14:00:00 +0200\n" + making.mail(TEXT, attachment=b"attached")
    assert facts(read(data)) == (MAY, None, Extra.NONE, (Member("a.bin", *ATTACHED),))


@pytest.mark.parametrize(
    "data",
    [
        making.docx(TEXT, extra={"docProps/core.xml": PROPERTIES.format("last spring")}),
        making.docx(TEXT, extra={"meta.xml": "<cut"}),
        making.pdf(TEXT, info=b"/CreationDate <FEFFD800> /ModDate (D:2026139)"),
        making.rtf(r"{\info{\creatim\yr0\mo0\dy0\hr0\min0}}" + TEXT),
        b"Date: never\n" + making.mail(TEXT),
    ],
    ids=["docx date", "docx part", "pdf", "rtf", "mail"],
)
def test_broken_properties_do_not_cost_the_text(read, data):
    document = read(data)
    assert TEXT.split()[-1] in document.text and document.created is None


@pytest.mark.parametrize(
    "data",
    [
        making.docx(
            TEXT,
            extra={"docProps/core.xml": "<p><lastModifiedBy>Zoë</lastModifiedBy></p>"},
        ),
        making.pdf(TEXT, info=b"/Author (Zo\xeb)"),
        making.rtf(r"\ansicpg1252{\info{\author Zo\'eb}}" + TEXT),
        b"From: =?utf-8?q?Zo=C3=AB?=\n" + making.mail(TEXT),
    ],
    ids=["docx", "pdf", "rtf", "mail"],
)
def test_the_author_is_who_saved_it_last(read, data):
    assert read(data).author.startswith("Zoë")


def test_only_what_stands_on_every_page_is_a_stamp(read):
    def body(*ends):
        pages = [f"{prose(at, 120)} {end}" for at, end in enumerate(ends)]
        return read(making.paged_pdf(pages)).body

    plain = body("", "", "")
    assert plain and plain == body(*["Downloaded by Ada on 2 March"] * 3)
    assert plain == body(*(f"For Bo only, page {page} of 3" for page in (1, 2, 3)))
    assert plain != body("Total 7 EUR", "Total 8 EUR", "Total 9 EUR")
    assert plain != body("For Bo", "For Bo", "")
    assert body("One page") == 0 == read(making.paged_pdf([TEXT, TEXT])).body
