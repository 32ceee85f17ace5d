"""Office files of the kinds that `making` lacks, each with room for what a test puts in."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape

from making import archive

_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_ODF = " ".join(
    f'xmlns:{prefix}="{_OASIS}:{name}:1.0"'
    for prefix, name in (
        *((one, one) for one in ("office", "text", "style", "table", "presentation", "form")),
        ("draw", "drawing"),
    )
)
_OOXML = "http://schemas.openxmlformats.org"
_LINKS = f"{_OOXML}/officeDocument/2006/relationships"


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def changed(data, part, old, new):
    """The zip with one replacement in one part. With no `old`, the part is added."""
    parts = parts_of(data)
    assert not old or old.encode() in parts[part]
    parts[part] = parts[part].replace(old.encode(), new.encode(), 1) if old else new
    return archive(parts)


def paragraph(text):
    return f"<text:p>{escape(text)}</text:p>"


def opendocument(kind, body, page=""):
    """`page` goes into the page style, as a header does."""
    master = f'<style:master-page style:name="Default">{page}</style:master-page>'
    used = '<style:style style:name="t" style:master-page-name="Default"/>'
    return archive(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {_ODF}><office:automatic-styles>{used}"
            f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
            "</office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {_ODF}><office:master-styles>{master}"
            "</office:master-styles></office:document-styles>",
            "META-INF/manifest.xml": f'<m:manifest xmlns:m="{_OASIS}:manifest:1.0"/>',
        }
    )


def odp(*slides):
    return opendocument("presentation", "".join(f"<draw:page>{one}</draw:page>" for one in slides))


def ods(rows, name="Sheet", page="", in_first=""):
    def cell(text, more):
        kind = ' office:value-type="string"' * bool(text)
        return f"<table:table-cell{kind}>{more}{paragraph(text) * bool(text)}</table:table-cell>"

    lines = "".join(
        "<table:table-row>"
        + "".join(cell(text, in_first * (y == x == 0)) for x, text in enumerate(row))
        + "</table:table-row>"
        for y, row in enumerate(rows)
    )
    table = f'<table:table table:name="{name}">{lines}</table:table>'
    return opendocument("spreadsheet", table, page)


def pptx(*slides, notes=""):
    """The first slide has the speaker's `notes`."""
    names = (
        f'xmlns:p="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main" '
        f'xmlns:r="{_LINKS}"'
    )

    def page(tag, text):
        role = '<p:nvSpPr><p:cNvPr id="2" name=""/><p:nvPr><p:ph type="body"/></p:nvPr></p:nvSpPr>'
        words = f"<p:txBody><a:p><a:r><a:t>{escape(text)}</a:t></a:r></a:p></p:txBody>"
        shapes = f"<p:cSld><p:spTree><p:sp>{role}{words}</p:sp></p:spTree></p:cSld>"
        return f"<p:{tag} {names}>{shapes}</p:{tag}>"

    def links(*targets):
        each = "".join(
            f'<Relationship Id="r{at}" Type="{_LINKS}/{kind}" Target="{target}"/>'
            for at, (kind, target) in enumerate(targets)
        )
        return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{each}</Relationships>'

    kind = "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"
    numbers = range(len(slides))
    listed = "".join(f'<p:sldId id="{256 + at}" r:id="r{at}"/>' for at in numbers)
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OOXML}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/ppt/presentation.xml" ContentType="{kind}"/></Types>',
            "_rels/.rels": links(("officeDocument", "ppt/presentation.xml")),
            "ppt/presentation.xml": f"<p:presentation {names}><p:sldIdLst>{listed}</p:sldIdLst>"
            "</p:presentation>",
            "ppt/_rels/presentation.xml.rels": links(
                *(("slide", f"slides/slide{at}.xml") for at in numbers)
            ),
            **{f"ppt/slides/slide{at}.xml": page("sld", slides[at]) for at in numbers},
            "ppt/slides/_rels/slide0.xml.rels": links(("notesSlide", "../notesSlides/n.xml")),
            "ppt/notesSlides/n.xml": page("notes", notes),
        }
    )


def ole(streams):
    """A compound file of these streams, each padded to the size from which it has sectors."""
    end, free, body, table, entries = 0xFFFFFFFE, 0xFFFFFFFF, b"", [], []

    def store(data):
        nonlocal body
        start, count = len(table), -(-len(data) // 512)
        table.extend([*range(start + 1, start + count), end])
        body += data.ljust(count * 512, b"\0")
        return start

    def entry(name, kind, right, child, start, size):
        coded = name.encode("utf-16-le") + b"\0\0"
        links = struct.pack("<HBB3I", len(coded), kind, 1, free, right, child)
        return coded.ljust(64, b"\0") + links + bytes(36) + struct.pack("<IQ", start, size)

    for at, name in enumerate(sorted(streams, key=lambda name: (len(name), name.upper())), 1):
        data, right = streams[name].ljust(4096, b"\0"), at + 1 if at < len(streams) else free
        entries.append(entry(name, 2, right, free, store(data), len(data)))
    folder = store(entry("Root Entry", 5, free, 1, end, 0) + b"".join(entries))
    sectors = [*table, 0xFFFFFFFD, *[free] * (127 - len(table))]
    head = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    head += struct.pack("<5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, folder, 0, 4096, end, 0, end, 0)
    head += struct.pack("<109I", len(table), *[free] * 108)
    return head + body + struct.pack("<128I", *sectors)


def xls(text, *records, streams=None):
    """One cell, and then these records: each a kind and its bytes."""

    def packed(*some):
        return b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in some)

    def start(kind):
        return 0x809, struct.pack("<HH12x", 0x600, kind)

    def book(sheet_at):
        sheet = 0x85, struct.pack("<IHBB", sheet_at, 0, 5, 0) + b"Sheet"
        return packed(start(5), (0x42, struct.pack("<H", 1200)), sheet, (0x0A, b""))

    sheet = packed(start(0x10), (0x204, bytes(6) + xls_string(text)), *records, (0x0A, b""))
    return ole({"Workbook": book(len(book(0))) + sheet} | (streams or {}))


def xls_string(text):
    return struct.pack("<HB", len(text), 1) + text.encode("utf-16-le")
