"""Seeded texts, and documents that hold them."""

import contextlib
import functools
import io
import os
import random
import tarfile
import zipfile
import zlib
from email.message import EmailMessage
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

LATIN = "abcdefghijklmnopqrstuvwxyz"


@functools.lru_cache(maxsize=1024, typed=True)
def prose(seed, words=300, letters=LATIN, space=" "):
    rng = random.Random(f"{seed}")
    return space.join("".join(rng.choices(letters, k=rng.randint(3, 8))) for _ in range(words))


def edited(text, changes=3, seed=0):
    """With so many words replaced."""
    rng, words = random.Random(f"edit {seed}"), text.split(" ")
    for at in rng.sample(range(len(words)), changes):
        words[at] = prose((seed, at), 1)
    return " ".join(words)


def invoice(number, amount, date="3 May 2026"):
    return f"Invoice {number} of {date}\n{prose('a', 150)}\nDue: {amount}\n{prose('b', 150)}\n"


def write(folder, files):
    """Write names to texts or bytes, and return the paths as strings."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [str(folder / name) for name in files]


def write_in_order(folder, files):
    """Each a day later than the one before."""
    for day, path in enumerate(paths := write(folder, files), 19000):
        os.utime(path, (day * 86400, day * 86400))
    return paths


def link(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target, target.is_dir())
    if not path.is_symlink():
        pytest.skip("may not make links")


def contents_of(folder):
    files = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return {path: (folder / path).read_bytes() for path in files}


def tree_of(folder):
    """All that is below it: each folder's mode, each link's target, and each file in full."""
    found = {}
    for top, folders, files in os.walk(folder):
        for path in (Path(top, name) for name in folders + files):
            info, name = path.lstat(), path.relative_to(folder).as_posix()
            if path.is_symlink():
                found[name] = os.readlink(path)
            else:
                found[name] = (
                    info.st_mode
                    if path.is_dir()
                    else (info.st_mode, info.st_mtime_ns, path.read_bytes())
                )
    return found


def tar(parts, compression=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as packed:
        for name, content in parts.items():
            member, content = tarfile.TarInfo(name), content.encode()
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
    return data.getvalue()


def files_in(folder, names):
    """Each with the text that its name gives. With "name=other", that which the other gives."""
    pairs = (name.partition("=") for name in names.split())
    return {
        f"{folder}/{name}".lstrip("/"): prose(like or name.rpartition("/")[2], 30)
        for name, _, like in pairs
    }


def left_in(folder):
    return sorted(Path(path).relative_to(folder).as_posix() for path in contents_of(folder))


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return data.getvalue()


def _each(text, pattern):
    return "".join(pattern.format(escape(line)) for line in text.splitlines())


def docx(text, header="", extra=None):
    formats = "http://schemas.openxmlformats.org"
    links = f"{formats}/officeDocument/2006/relationships"
    names = f'xmlns:w="{formats}/wordprocessingml/2006/main" xmlns:r="{links}"'
    paragraph = '<w:p><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>'
    section = '<w:sectPr><w:headerReference w:type="default" r:id="r1"/></w:sectPr>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"

    def link(to, target):
        return (
            f'<Relationships xmlns="{formats}/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{links}/{to}" Target="{target}"/></Relationships>'
        )

    body = f"<w:body>{_each(text, paragraph)}{section}</w:body>"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{formats}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
        "_rels/.rels": link("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": link("header", "header1.xml"),
        "word/header1.xml": f"<w:hdr {names}>{_each(header, paragraph)}</w:hdr>",
        "word/document.xml": f"<w:document {names}>{body}</w:document>",
    }
    return archive(parts | (extra or {}))


def odt(text):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:text="{space}:text:1.0">'
        f"<office:body><office:text>{_each(text, '<text:p>{}</text:p>')}</office:text>"
        "</office:body></office:document-content>"
    )
    return archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rtf(text):
    return ("{\\rtf1\\ansi " + text.replace("\n", "\\par ") + "}").encode()


def html(text):
    head = "<head><title>Not shown</title><style>p { color: red }</style></head>"
    return f"<!DOCTYPE html><html>{head}<body>{_each(text, '<p>{}</p>')}</body></html>".encode()


def message(text, to="ada@example.org", attachment=None, cte="base64"):
    made = EmailMessage()
    made["To"], made["Subject"] = to, "Notes"
    made.set_content(text, cte=cte)
    if attachment:
        made.add_attachment(attachment, "application", "octet-stream", filename="a.bin")
    return made


def mail(text, **parts):
    return bytes(message(text, **parts))


def xlsx(rows):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def pdf(text, picture=None, page=b"", catalog=b"", info=b""):
    """One page. `picture` seeds an image that covers it. The rest go into those dictionaries."""
    words = text.split()
    lines = (" ".join(words[at : at + 12]) for at in range(0, len(words), 12))
    drawing = "BT /F 9 Tf 11 TL 30 800 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET"
    if picture is not None:
        drawing = f"q 595 0 0 842 0 0 cm /I Do Q {drawing}"

    def stream(facts, data):
        return b"<<%b /Length %d>>\nstream\n%b\nendstream" % (facts, len(data), data)

    image = b"/Subtype /Image /Width 64 /Height 64 /ColorSpace /DeviceGray /BitsPerComponent 8"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R %b>>" % catalog,
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        b"<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        b"/Resources <</Font <</F 5 0 R>> /XObject <</I 6 0 R>>>> %b>>" % page,
        stream(b"", drawing.encode()),
        b"<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>",
        b"null" if picture is None else stream(image, random.Random(picture).randbytes(64 * 64)),
        b"<<%b>>" % info,
        stream(b"/Type /EmbeddedFile", b"attached"),
    ]
    data, table = b"%PDF-1.4\n", b"xref\n0 9\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Size 9 /Root 1 0 R /Info 7 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return data + table + trailer % len(data)


def paged_pdf(pages):
    """A page for each text."""
    import pypdfium2

    document, data = pypdfium2.PdfDocument.new(), io.BytesIO()
    for text in pages:
        document.import_pages(pypdfium2.PdfDocument(pdf(text)))
    document.save(data)
    return data.getvalue()


def png(seed, size=32):
    rng = random.Random(seed)

    def chunk(data):
        return (len(data) - 4).to_bytes(4) + data + zlib.crc32(data).to_bytes(4)

    rows = b"".join(b"\0" + rng.randbytes(size) for _ in range(size))
    header = b"IHDR" + size.to_bytes(4) * 2 + b"\x08\0\0\0\0"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, (header, b"IDAT" + zlib.compress(rows), b"IEND"))
    )
