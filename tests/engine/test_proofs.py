"""Two files of one format are the same only if that is proved."""

import io
import random
import re
import struct
import zipfile

import containers
import making
import pypdf
import pypdf.annotations
import pytest
from containers import changed, paragraph, parts_of
from making import prose, write
from pypdf.generic import NameObject, TextStringObject

import dupfinder
from dupfinder.engine import Library, Progress, Stage, advised, loss_of, make_groups, proving
from dupfinder.engine.formats import extract
from dupfinder.engine.proof import pdf as pdf_proof

TEXT = prose(1, 150)
BODY = paragraph(TEXT)
DOCX, XLSX = making.docx(TEXT), making.xlsx([["Item", "Cost"], [TEXT, 24]])
PPTX = containers.pptx(TEXT)
SHEET, WORD = "xl/worksheets/sheet1.xml", "word/document.xml"
ZIPS = {
    "docx": DOCX,
    "xlsx": XLSX,
    "pptx": PPTX,
    "odt": containers.opendocument("text", BODY),
    "odp": containers.odp(BODY),
    "ods": containers.ods([[TEXT]]),
}
LINK = '<Relationship Id="x" Type="t" Target="https://example.org/{}" TargetMode="External"/>'
DELETED = '<w:del w:id="1"><w:r><w:delText>{}</w:delText></w:r></w:del></w:p>'
REGION = "<text:tracked-changes><text:changed-region text:id='a'>{}</text:changed-region>"
REGION += "</text:tracked-changes>"
ATTACHED = b"/Names <</EmbeddedFiles <</Names [(a) <</F (a.bin) /EF <</F 8 0 R>>>>]>>>>"


def part(kind, name):
    return lambda x: changed(ZIPS[kind], name, "", x)


def pdf(**where):
    return lambda x: making.pdf(TEXT, **{k: v.replace(b"@", x.encode()) for k, v in where.items()})


def rtf(group):
    return lambda x: making.rtf(TEXT + group.replace("@", x))


def html(element):
    return lambda x: making.html(TEXT).replace(b"</body>", element.replace("@", x).encode())


def mail(kind):
    return lambda x: making.mail(TEXT, attachment=x.encode()).replace(
        b"application/octet-stream", kind
    )


# Two documents with the same words, made by giving these "11" and "22", and what then differs.
DIFFERENCES = {
    "pictures": [
        part("docx", "word/media/a.png"),
        part("xlsx", "xl/media/a.png"),
        part("pptx", "ppt/media/a.emf"),
        *(part(kind, "Pictures/a.png") for kind in ("odt", "odp", "ods")),
        lambda x: containers.xls(TEXT, streams={"Data": making.png(x)}),
        rtf(r"{\pict\pngblip @}"),
        html("<img src=@.png>"),
        mail(b"image/png"),
    ],
    "charts": [
        part(kind, f"{top}/charts/chart1.xml")
        for kind, top in (("xlsx", "xl"), ("pptx", "ppt"), ("docx", "word"))
    ],
    "formulas": [
        lambda x: changed(XLSX, SHEET, "<v>24", f"<f>{x}</f><v>24"),
        lambda x: changed(
            ZIPS["ods"], "content.xml", "table-cell ", f'table-cell table:formula="={x}" '
        ),
        lambda x: containers.xls(
            TEXT, (0x06, struct.pack("<HH2xd6xHBH", 1, 0, 24, 3, 0x1E, int(x)))
        ),
    ],
    "tracked changes": [
        lambda x: changed(DOCX, WORD, "</w:p>", DELETED.format(x)),
        lambda x: containers.opendocument("text", REGION.format(paragraph(x)) + BODY),
    ],
    "links": [
        lambda x: changed(DOCX, "word/_rels/document.xml.rels", "</R", LINK.format(x) + "</R"),
        lambda x: changed(PPTX, "ppt/slides/_rels/slide0.xml.rels", "</R", LINK.format(x) + "</R"),
        lambda x: containers.opendocument(
            "text", f'<text:p><text:a href="{x}">{TEXT}</text:a></text:p>'
        ),
        rtf(r'{\field{\*\fldinst HYPERLINK "http://@"}{\fldrslt here}}'),
        html("<a href=@>here</a>"),
        pdf(page=b"/Annots [<</Subtype /Link /Rect [0 0 0 0] /A <</S /URI /URI (@)>>>>]"),
    ],
    "attachments": [
        part("docx", "word/embeddings/a.bin"),
        lambda x: making.pdf(TEXT, catalog=ATTACHED).replace(b"attached", b"attach" + x.encode()),
        mail(b"application/pdf"),
    ],
    "macros or scripts": [
        part("xlsx", "xl/vbaProject.bin"),
        part("odt", "Basic/Standard/Module1.xml"),
        html("<script>@</script>"),
        pdf(catalog=b"/Names <</JavaScript <</Names [(a) <</S /JavaScript /JS (@)>>]>>>>"),
    ],
    "a signature": [
        part("docx", "_xmlsignatures/sig1.xml"),
        part("odt", "META-INF/documentsignatures.xml"),
        pdf(catalog=b"/AcroForm <</Fields [<</FT /Sig /T (s) /V <</Contents <@>>>>>]>>"),
        mail(b"application/pgp-signature"),
    ],
    "bookmarks": [pdf(catalog=b"/Outlines <</First <</Title (@)>>>>")],
    "comments": [pdf(page=b"/Annots [<</Subtype /Ink /F 2 /Rect [0 0 9 9] /InkList [[@ 1]]>>]")],
    "sheet names": [
        lambda x: changed(XLSX, "xl/workbook.xml", '"Sheet"', f'"{x}"'),
        lambda x: containers.ods([[TEXT]], name=x),
    ],
    "places of cells": [
        lambda x, make=make: make([[TEXT, "Debit", "Credit"], ["Loan", *[""] * (x > "2"), "250"]])
        for make in (making.xlsx, containers.ods)
    ],
    "page 1": [lambda x: making.pdf(TEXT).replace(b"30 800 Td", f"{x} 800 Td".encode())],
    "spacing": [lambda x: f"{TEXT}\nLoan" + "\t" * int(x[0]) + "250"],
    "formatting or other content": [
        *(part(kind, "unheard/of.bin") for kind in ZIPS),
        part("docx", "docProps/unheard-of.xml"),
        lambda x: DOCX + x.encode(),
        lambda x: containers.xls(TEXT, streams={"Unheard": x.encode()}),
        rtf(r"{\*\unheard @}"),
        html("<!-- @ -->"),
        pdf(catalog=b"/Unheard (@)"),
        pdf(page=b"/PieceInfo <</Unheard <</Private (@)>>>>"),
        lambda x: making.mail(TEXT, attachment=b"a") + x.encode(),
        lambda x: f"Amount-Due: {x}\n".encode() + making.mail(TEXT),
    ],
}


def scanned(root, one, other):
    """The two rows, and which are spare."""
    write(root, {"a": one, "b": other})
    (group,) = dupfinder.scan(root)
    return group[1], [file.name for file in group if file.spare]


@pytest.mark.parametrize("differs", DIFFERENCES)
def test_a_difference_besides_words_is_named_and_nothing_is_spare(root, differs):
    makers = DIFFERENCES[differs]
    write(root, {f"{at}/{x}": make(x) for at, make in enumerate(makers) for x in ("11", "22")})
    groups = dupfinder.scan(root)
    assert not any(file.spare for group in groups for file in group)
    for at in range(len(makers)):
        pair = (groups.snapshot.files.find(str(root / str(at) / x)) for x in ("11", "22"))
        relation = groups.snapshot.relation(*pair)
        assert (relation.match.label, relation.similarity, relation.differs) == (
            "similar",
            99,
            (differs,),
        ), at


def repacked(parts, rng):
    data, names = io.BytesIO(), rng.sample(list(parts), len(parts))
    with zipfile.ZipFile(data, "w") as packed:
        for name in sorted(names, key=lambda name: name != "mimetype"):
            how = rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]) * (name != "mimetype")
            packed.writestr(
                zipfile.ZipInfo(name, (rng.randint(1990, 2030), 1, 1, 0, 0, 0)), parts[name], how
            )
    return data.getvalue()


def zip_variant(kind, rng, is_changed):
    parts = parts_of(ZIPS[kind])
    if is_changed:
        name = rng.choice(
            [
                *(
                    one
                    for one in parts
                    if one.endswith((".xml", ".rels")) and "docProps" not in one
                ),
                "new",
            ]
        )
        parts[name] = parts.get(name, b"") + b"<!--%d-->" % rng.getrandbits(40)
    free = (
        ["meta.xml", "Thumbnails/thumbnail.png"]
        if kind[0] == "o"
        else ["docProps/core.xml", "docProps/custom.xml", "docProps/thumbnail.jpeg"]
    )
    for name in rng.sample(free, rng.randint(1, len(free))):
        parts[name] = b"<p><creator>%d</creator></p>" % rng.getrandbits(40)
        if "[Content_Types].xml" in parts:
            entry = f'<Override PartName="/{name}" ContentType="x/y"/></Types>'.encode()
            parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", entry)
    return repacked(parts, rng)


def pdf_variant(kind, rng, is_changed):
    data, mark = making.pdf(TEXT, catalog=ATTACHED), rng.getrandbits(40)
    how = rng.choice(["page", "catalog", "drawing", "note"]) if is_changed else ""
    if how == "drawing":
        data = data.replace(
            b"/F 9 Tf 11 TL 30 800", b"/F 9 Tf 11 TL %d %d" % (31 + mark % 60, 700 + mark % 97)
        )
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    if how in ("page", "catalog"):
        where = writer.pages[0] if how == "page" else writer.root_object
        where[NameObject("/Unheard")] = TextStringObject(str(mark))
    elif how == "note":
        writer.add_annotation(
            0, pypdf.annotations.Link(rect=(0, 0, 0, 0), url=f"https://{mark}.example")
        )
    writer.add_metadata({"/Title": str(rng.random()), "/ModDate": "D:20260101"})
    if rng.random() < 0.5:
        writer.pages[0].compress_content_streams()
    writer.write(out := io.BytesIO())
    return out.getvalue()


def mail_variant(kind, rng, is_changed):
    message, mark = (
        making.message(TEXT, attachment=b"a", cte=rng.choice(["base64", "quoted-printable"])),
        str(rng.getrandbits(40)),
    )
    message["Date"] = rng.choice(["Tue, 05 Mar 2024 09:15:00 +0100", "5 Mar 2024 08:15 GMT"])
    message[rng.choice(["Received", "X-Mozilla-Status", "X-Spam-Score"])] = mark
    how = rng.choice(["Bcc", "Reply-To", "Importance", "content", "part"]) if is_changed else ""
    if how == "content":
        message.get_payload(1).set_content(
            mark.encode(), "application", "octet-stream", filename="a.bin"
        )
    elif how == "part":
        message.add_attachment(mark.encode(), "image", "png")
    elif how:
        message[how] = mark
    return bytes(message).replace(b"\n", rng.choice([b"\n", b"\r\n"]))


@pytest.mark.parametrize("kind", [*ZIPS, "pdf", "eml"])
def test_a_changed_part_is_never_spare_and_other_properties_or_packing_always_are(root, kind):
    rng, variant = (
        random.Random(kind),
        {"pdf": pdf_variant, "eml": mail_variant}.get(kind, zip_variant),
    )
    write(root, {f"same {at}.{kind}": variant(kind, rng, False) for at in range(12)})
    write(root, {f"changed {at}.{kind}": variant(kind, rng, True) for at in range(24)})
    files = [file for group in dupfinder.scan(root) for file in group]
    spare = [file for file in files if file.spare]
    assert len(files) == 36 and len(spare) == 11
    assert all(
        file.name.startswith("same") and "same" in file.kept.rpartition("root")[2] for file in spare
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda x: making.rtf(rf"{{\info{{\author {x}}}}}{TEXT}"),
        lambda x: containers.xls(
            TEXT, (0x5C, x.encode()), streams={"\5SummaryInformation": x.encode()}
        ),
        lambda x: f'<html><meta charset="{x}"><p>é {TEXT}'.encode(x),
        lambda x: f"{TEXT} à côté de l'été, déjà".encode(x),
    ],
    ids=["rtf", "xls", "html", "text"],
)
def test_properties_and_encodings_do_not_count_in_the_other_formats(root, make):
    write(root, {"a": make("latin"), "b": make("utf-8")})
    (group,) = dupfinder.scan(root)
    assert (group[1].match, sum(file.spare for file in group)) == ("same-text", 1)


def test_a_signed_file_is_the_same_only_as_its_very_bytes(root):
    signed = changed(DOCX, "_xmlsignatures/sig1.xml", "", "<signature/>")
    row, spare = scanned(root, signed, changed(signed, "docProps/core.xml", "", "<p/>"))
    assert (row.match, spare) == ("similar", [])


def test_nothing_is_spare_across_formats(root):
    write(root, ZIPS | {"pdf": making.pdf(TEXT), "txt": TEXT, "html": making.html(TEXT)})
    (root / "xlsx").unlink()
    (group,) = dupfinder.scan(root)
    assert [(file.match, file.spare, file.differs) for file in group[1:]] == [
        ("same-text", False, ())
    ] * 7


def test_the_name_of_code_keeps_its_lines_from_counting_as_prose(root):
    texts = TEXT, re.sub(r"(.{60,}?) ", r"\1\n", TEXT)
    for extension, match in (("txt", "same-text"), ("py", "similar"), ("md", "same-text")):
        write(root, {f"{extension}/{at}.{extension}": text for at, text in enumerate(texts)})
        assert dupfinder.scan(root / extension)[0][1].match == match


def test_a_proof_that_cannot_be_finished_says_why_and_a_passing_failure_is_retried(
    root, monkeypatch
):
    write(root, {f"{at}.pdf": making.pdf(TEXT, info=b"/Title (%d)" % at) for at in range(2)})
    library = Library([root])

    def row(paths, seconds=60):
        def limit(step):
            monkeypatch.setattr(
                extract, "PARSE_SECONDS", seconds if step.stage == Stage.PROVING else 60
            )

        return advised(make_groups(library.refresh(paths, Progress(limit))))[0][1]

    first = row(None, seconds=0.001)
    assert (first.match, first.differs) == ("similar", ("not checked (the check did not finish)",))
    assert row(write(root, {"other": "file"})).match == "similar"
    assert row(None).match == "same-text"


def test_a_page_or_a_document_past_the_limit_is_not_drawn(root, monkeypatch):
    huge = [
        making.pdf(TEXT, info=b"/Title (%d)" % at).replace(b"595 842]", b"9595 9842]")
        for at in range(2)
    ]
    row, spare = scanned(root, *huge)
    assert (row.differs, spare) == (("not checked (too large)",), [])
    monkeypatch.setattr(pdf_proof, "MAX_PAGES", 0)
    with pytest.raises(Exception, match="too large"):
        pdf_proof.of_pdf(making.pdf(TEXT))


def test_only_files_with_equal_words_and_format_are_proved_and_only_once(root, monkeypatch):
    files = {"a.docx": DOCX, "b.docx": changed(DOCX, "x", "", "x")}
    write(root, files | {"c.pdf": making.pdf(TEXT), "d.docx": making.docx(TEXT + " more")})
    (root / "b copy.docx").write_bytes(files["b.docx"])
    proved, batch = [], proving.prove_batch
    monkeypatch.setattr(
        proving, "prove_batch", lambda some, *rest: proved.extend(some) or batch(some, *rest)
    )
    first = [*dupfinder.scan(root, progress=Progress())]
    assert len(proved) == 2
    assert ([*dupfinder.scan(root)], len(proved)) == (first, 2)


def test_the_loss_names_all_that_only_one_file_has(root):
    notes = b"".join(
        b"<</Subtype /Text /Rect [0 0 9 9] /Contents (note %d)>>" % at for at in range(13)
    )
    signed = b"/AcroForm <</Fields [<</FT /Sig /T (s) /V <</Contents <11>>>>>]>>"
    full, bare = write(
        root,
        {
            "a": making.pdf(TEXT, page=b"/Annots [%b]" % notes, catalog=signed),
            "b": making.pdf(TEXT),
        },
    )
    loss, none = loss_of(full, bare), loss_of(bare, full)
    assert (loss.things, loss.words) == (("13 notes", "a signature"), 26)
    assert (none.things, none.words, none.unchecked) == ((), 0, None)
    source, export = write(
        root,
        {"c": changed(XLSX, SHEET, "<v>24", "<f>4*6</f><v>24"), "d.csv": f"Item,Cost\n{TEXT},24"},
    )
    assert loss_of(source, export).things == ("a formula", "a sheet name")
