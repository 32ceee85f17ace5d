"""What an office document's packaging tells: its dates and author, its extras and its members."""

import re
import zipfile
from datetime import UTC
from xml.etree import ElementTree

from ..outcomes import Extra
from .containers import open_ole, open_zip
from .document import Document, Member, date_from
from .plain import decode

_PROPERTY_PARTS = ("docProps/core.xml", "meta.xml")
_AUTHORS = ("lastModifiedBy", "creator", "initial-creator")
_PROPERTY_BYTES = 1 << 20
_BLOCK = 1 << 20

# By the name of a zip's part or an OLE file's stream.
_PARTS = {
    Extra.PICTURES: r"/media/.|^Pictures/.|^(?!docProps|Thumbnails).*\.(?:png|jpe?g|gif|svg)$",
    Extra.CHARTS: r"/charts/chart[^/]*\.xml$",
    Extra.MACROS: r"vbaProject\.bin$|(?:^|/)VBA/dir$|^Basic/.*/(?!script-l)",
    Extra.SIGNATURE: r"^_xmlsignatures/sig[^/]*$|^_signatures|documentsignatures",
}
_COMMENT_PARTS = re.compile(r"^(?:word|xl|ppt)/(?:comments/)?\w*[cC]omments?[\w-]*\.xml")
_COMMENT = re.compile(rb"<(?:\w+:)?(?:comment|cm)[ >]")
_RTF_BYTE = re.compile(rb"\\'([0-9a-fA-F]{2})")
MEMBER_PARTS = re.compile(r"^\w+/embeddings/.")


def described(data: bytes) -> Document:
    """The document without its text."""
    if data.startswith(b"PK"):
        return _of_zip(data)
    return _of_rtf(data) if data.startswith(b"{") else _of_ole(data)


def is_mostly_pictures(data: bytes) -> bool:
    try:
        parts = open_zip(data).infolist()
    except zipfile.BadZipFile:
        return False
    folders = ("word/media/", "ppt/media/", "xl/media/", "Pictures/")
    packed = sum(part.compress_size for part in parts if part.filename.startswith(folders))
    return 2 * packed > len(data)


def _of_zip(data: bytes) -> Document:
    def start_of(name: str) -> bytes:
        with archive.open(name) as part:
            return part.read(_PROPERTY_BYTES)

    def member(name: str) -> Member:
        with archive.open(name) as part:
            return Member.of(name.rpartition("/")[2], iter(lambda: part.read(_BLOCK), b""))

    with open_zip(data) as archive:
        names = archive.namelist()
        extras = extras_of(names)
        extras |= Extra.FORMULAS if "xl/calcChain.xml" in names else Extra.NONE
        # Some programs write an empty list of comments into every file.
        if any(_COMMENT.search(start_of(name)) for name in filter(_COMMENT_PARTS.match, names)):
            extras |= Extra.COMMENTS
        found = {
            element.tag.rpartition("}")[2]: element.text
            for name in _PROPERTY_PARTS
            if name in names
            for element in ElementTree.fromstring(start_of(name)).iter()
        }
        return Document(
            created=date_from(found.get("created") or found.get("creation-date")),
            edited=date_from(found.get("modified") or found.get("date")),
            author=next(filter(None, map(found.get, _AUTHORS)), ""),
            extras=extras,
            members=tuple(map(member, filter(MEMBER_PARTS.match, names))),
        )


def _of_ole(data: bytes) -> Document:
    with open_ole(data) as container:
        names = ["/".join(stream) for stream in container.listdir()]
        summary = container.get_metadata()
    # An unset date is the start of 1601.
    dates = summary.create_time, summary.last_saved_time
    created, edited = (
        one.replace(tzinfo=UTC) if one and one.year > 1601 else None for one in dates
    )
    author = _decoded(summary.last_saved_by or summary.author or b"", summary.codepage)
    return Document(created=created, edited=edited, author=author, extras=extras_of(names))


def _decoded(name: bytes | str, code_page: int | str | None) -> str:
    # A summary's code page is a signed 16-bit number.
    encoding = f"cp{int(code_page or 1252) & 0xFFFF}"
    return name if isinstance(name, str) else decode(name, declared=encoding)


def _of_rtf(data: bytes) -> Document:
    def stamp(word: bytes) -> str:
        found = re.search(rb"\\%b\\yr(\d+)\\mo(\d+)\\dy(\d+)\\hr(\d+)\\min(\d+)" % word, data)
        return "{:04}-{:02}-{:02}T{:02}:{:02}".format(*map(int, found.groups())) if found else ""

    def person(word: bytes) -> str:
        found = re.search(rb"\{\\%b ([^{}]{1,500})\}" % word, data)
        name = _RTF_BYTE.sub(
            lambda byte: bytes.fromhex(byte[1].decode()), found[1] if found else b""
        )
        page = re.search(rb"\\ansicpg(\d{1,5})", data[:_BLOCK])
        return _decoded(re.sub(rb"\\[a-z]+-?\d* ?", b"", name), page[1].decode() if page else None)

    created, edited = date_from(stamp(b"creatim")), date_from(stamp(b"revtim"))
    document = Document("", created, edited, author=person(b"operator") or person(b"author"))
    for extra, group in ((Extra.PICTURES, rb"{\pict"), (Extra.COMMENTS, rb"{\*\annotation")):
        if group in data:
            document = document._replace(extras=document.extras | extra)
    return document


def extras_of(names: list[str]) -> Extra:
    listing = "\n".join(names)
    return Extra(sum(extra for extra, name in _PARTS.items() if re.search(name, listing, re.M)))
