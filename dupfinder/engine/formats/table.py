"""The one table that says which reader a file gets.

A file's first bytes and name give its family. Office formats can be told apart only by parsing
them, which is left to the worker.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from ..sources.sidecars import APPLE_DOUBLE

HEAD_BYTES = 4096
_SAMPLE_BYTES = 1024

# Raise this whenever the same bytes could give another document or sketch. It keys the cache, as
# do the versions of these libraries.
READERS_VERSION = 4
PARSERS = (
    *("beautifulsoup4", "chardet", "firecrawl-anydoc", "office-oxide", "olefile", "pypdfium2"),
    *("msoffcrypto-tool", "pypdf", "python-calamine", "python-oxmsg", "selectolax"),
)


class Family(IntEnum):
    """The later ones are the more specific."""

    BINARY = 0
    PLAIN = 1
    TABLE = 2
    PDF = 3
    OFFICE = 4
    CONTAINER = 5  # may be an office document, but installers and archives look the same
    WEB = 6
    MAIL = 7


class Use(IntEnum):
    """How well a format serves as the source that one goes on editing."""

    PRINT = 0
    BARE = 1
    EDITABLE = 2


class Format(NamedTuple):
    name: str
    family: Family
    extensions: str
    reader: str  # a function in this package from bytes to a Document, which runs in a worker
    inventory: str  # a function in `proof` from bytes to all that they hold
    use: Use = Use.EDITABLE


FORMATS = (
    Format("text", Family.PLAIN, "", "", "", Use.BARE),
    Format("csv", Family.TABLE, "csv", "", "", Use.BARE),
    Format("pdf", Family.PDF, "pdf", "pdf:read", "pdf:of_pdf", Use.PRINT),
    # The first of a family also gets what cannot be told, as some old Word files cannot.
    Format("doc", Family.OFFICE, "doc dot", "office:read_doc", "ole:of_ole"),
    Format("docx", Family.OFFICE, "docx docm dotx", "office:read_docx", "zips:of_zip"),
    Format("odt", Family.OFFICE, "odt ott", "office:read_odt", "zips:of_zip"),
    Format("rtf", Family.OFFICE, "rtf", "office:read_rtf", "markup:of_rtf"),
    Format("epub", Family.OFFICE, "epub", "office:read_epub", "zips:of_zip", Use.PRINT),
    Format("ppt", Family.OFFICE, "ppt pps", "office:read_ppt", "ole:of_ole"),
    Format("pptx", Family.OFFICE, "pptx pptm ppsx", "office:read_pptx", "zips:of_zip"),
    Format("odp", Family.OFFICE, "odp", "office:read_odp", "zips:of_zip"),
    Format("xls", Family.OFFICE, "xls", "office:read_sheets", "ole:of_ole"),
    Format("xlsx", Family.OFFICE, "xlsx xlsm", "office:read_sheets", "zips:of_zip"),
    Format("xlsb", Family.OFFICE, "xlsb", "office:read_sheets", "zips:of_zip"),
    Format("ods", Family.OFFICE, "ods", "office:read_sheets", "zips:of_zip"),
    Format("msg", Family.OFFICE, "msg", "outlook:read", "ole:of_ole"),
    Format("html", Family.WEB, "html htm xhtml", "web:read", "markup:of_html", Use.BARE),
    Format("eml", Family.MAIL, "eml", "mail:read", "mail:of_mail"),
    Format("emlx", Family.MAIL, "emlx", "mail:read", "mail:of_mail"),
    Format("mbox", Family.MAIL, "mbox", "mail:read", "mail:of_mail"),
)

# For a family of several formats: a function from bytes to the name of one.
DETECTORS = {Family.OFFICE: "office:detect", Family.MAIL: "mail:detect"}

# These need no parser, and so no worker.
UNPARSED = {Family.PLAIN: 0, Family.TABLE: 1}

_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OFFICE_ZIP = rb"PK\x03\x04.{26}(?:mimetype|\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
_SIGNATURES = {
    Family.PDF: rb"(?:\xef\xbb\xbf)?\s*%PDF-\d",
    Family.OFFICE: rb"\{\\rtf",
    Family.CONTAINER: _OLE + b"|" + _OFFICE_ZIP,
    Family.WEB: rb"(?i:(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>]))",
    # Not the first line of an mbox that git writes, whose patch is its content.
    Family.MAIL: rb"(?:From (?!\w{40} )[^\n]*+\n|\d++ *+\n)?"
    rb"(?:[A-Z][\w-]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)+?(?i:mime-version|message-id):",
}
_TEXTUAL = frozenset([Family.PLAIN, Family.TABLE, Family.WEB, Family.MAIL])

# These may start like a web page or a mail, but their markup and code are their content.
_SOURCE_CODE = "php vue svelte jsp asp aspx erb ejs hbs j2 jinja tmpl tpl cshtml patch diff"

_OTHER_CODE = """
    c h cc cpp hpp cs java kt go rs py pyi rb pl lua r js jsx ts tsx css scss sh bash ps1 bat sql
    swift m s asm json yaml yml toml ini cfg conf xml csv tsv log mk dts dtsi
"""
_CODE = frozenset([*_SOURCE_CODE.split(), *_OTHER_CODE.split()])

_BY_EXTENSION = {name: row.family for row in FORMATS for name in row.extensions.split()}
_BY_EXTENSION |= dict.fromkeys(_SOURCE_CODE.split(), Family.PLAIN)
_SIGNED = list(_SIGNATURES)
_signature = re.compile(b"|".join(b"(%b)" % one for one in _SIGNATURES.values()), re.DOTALL).match

_PRINTABLE = bytes([*range(7, 14), 26, 27, *range(32, 256)])
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
# UTF-16 without a mark: nearly every other byte is that of one alphabet.
_wide = re.compile(rb"\0?(?:[\t\n\r -\xff]\0|[\0-\xff][\x01-\x06\x20])++.?", re.DOTALL).fullmatch


def identify(path: str, head: bytes) -> Family:
    """Content outranks the name, so a misnamed file is still read."""
    named = _BY_EXTENSION.get(path.rpartition(".")[2].lower())
    found = _signature(head, 0, HEAD_BYTES)
    signed = _SIGNED[found.lastindex - 1] if found and found.lastindex else None
    if signed and signed not in _TEXTUAL:
        # An office file with an office name is damaged if it cannot be read, not just binary.
        return named if signed == Family.CONTAINER and named == Family.OFFICE else signed
    if named == Family.PDF and b"%PDF-" in head[:_SAMPLE_BYTES]:
        return named  # as viewers do, whatever comes before it
    if not _is_text(head[:_SAMPLE_BYTES]):
        is_document = named not in _TEXTUAL and not head.startswith(APPLE_DOUBLE)
        return named if named and is_document else Family.BINARY
    return named if named and named in _TEXTUAL else signed or Family.PLAIN


def formats_of(family: Family) -> dict[int, Format]:
    """By their rows."""
    family = Family.OFFICE if family == Family.CONTAINER else family
    return {at: row for at, row in enumerate(FORMATS) if row.family == family}


def is_code(path: str) -> bool:
    """Whether its name says that its lines and their indentation matter."""
    return path.rpartition(".")[2].lower() in _CODE


def is_named_document(path: str) -> bool:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), 0) > Family.TABLE


def _is_text(head: bytes) -> bool:
    controls = len(head.translate(None, _PRINTABLE))
    if controls * 64 <= len(head):
        return True
    return head.startswith(_BYTE_ORDER_MARKS) or (len(set(head)) > 4 and bool(_wide(head)))
