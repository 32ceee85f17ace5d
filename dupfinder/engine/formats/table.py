"""The one table that says which reader a file gets.

A file's first bytes and name give its family. Office formats can be told apart only by parsing
them, which is left to the worker.
"""

import re
from enum import IntEnum
from typing import NamedTuple

HEAD_BYTES = 4096
_SAMPLE_BYTES = 1024

# Raise this whenever the same bytes could give another document or sketch. It keys the cache, as
# do the versions of these libraries.
READERS_VERSION = 2
PARSERS = (
    *("beautifulsoup4", "chardet", "firecrawl-anydoc", "office-oxide", "olefile", "pypdfium2"),
    *("python-calamine", "selectolax"),
)


class Family(IntEnum):
    """The later ones are the more specific."""

    BINARY = 0
    PLAIN = 1
    PDF = 2
    OFFICE = 3
    CONTAINER = 4  # may be an office document, but installers and archives look the same
    WEB = 5
    MAIL = 6


class Format(NamedTuple):
    family: Family
    reader: str  # a function in this package from bytes to a Document, which runs in a worker
    extensions: str
    detected: tuple[str | None, ...] = ()  # what anydoc takes it for, if its family has several


FORMATS = (
    Format(Family.PDF, "pdf:read", "pdf"),
    # anydoc does not know some old Word files.
    Format(Family.OFFICE, "office:read_doc", "doc dot", ("doc", None)),
    Format(Family.OFFICE, "office:read_docx", "docx docm dotx", ("docx",)),
    Format(Family.OFFICE, "office:read_ppt", "ppt pps", ("ppt",)),
    Format(Family.OFFICE, "office:read_pptx", "pptx pptm ppsx", ("pptx",)),
    Format(Family.OFFICE, "office:read_blocks", "odt ott odp", ("odt", "odp")),
    Format(Family.OFFICE, "office:read_blocks", "rtf epub", ("rtf", "epub")),
    Format(Family.OFFICE, "office:read_sheets", "xls xlsx xlsm xlsb ods", ("xlsx", "ods")),
    Format(Family.WEB, "web:read", "html htm xhtml"),
    Format(Family.MAIL, "mail:read", "eml"),
)

_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OFFICE_ZIP = rb"PK\x03\x04.{26}(?:mimetype|\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
_SIGNATURES = {
    Family.PDF: rb"\s*%PDF-\d",
    Family.OFFICE: rb"\{\\rtf",
    Family.CONTAINER: _OLE + b"|" + _OFFICE_ZIP,
    Family.WEB: rb"(?i:(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>]))",
    Family.MAIL: rb"(?:[A-Z][\w-]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)+?(?i:mime-version|message-id):",
}
_TEXTUAL = frozenset([Family.PLAIN, Family.WEB, Family.MAIL])

# These may start like a web page or a mail, but their markup and code are their content.
_SOURCE_CODE = "php vue svelte jsp asp aspx erb ejs hbs j2 jinja tmpl tpl cshtml patch diff mbox"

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
    if not _is_text(head[:_SAMPLE_BYTES]):
        return named if named and named not in _TEXTUAL else Family.BINARY
    return named if named and named in _TEXTUAL else signed or Family.PLAIN


def formats_of(family: Family) -> tuple[Format, ...]:
    family = Family.OFFICE if family == Family.CONTAINER else family
    return tuple(row for row in FORMATS if row.family == family)


def is_named_document(path: str) -> bool:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), 0) > Family.PLAIN


def _is_text(head: bytes) -> bool:
    controls = len(head.translate(None, _PRINTABLE))
    if controls * 64 <= len(head):
        return True
    return head.startswith(_BYTE_ORDER_MARKS) or (len(set(head)) > 4 and bool(_wide(head)))
