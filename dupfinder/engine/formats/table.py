"""The table of formats, and telling which one a file is from its first bytes and its name."""

import re
from dataclasses import dataclass

HEAD_BYTES = 4096
_SAMPLE_BYTES = 1024

# Raise this whenever the same bytes could give another text or fingerprint. It keys the cache.
READERS_VERSION = 1


@dataclass(frozen=True)
class Format:
    """`reader` names a function in this package from bytes to text. It runs in a worker process.

    A file is of this format if it starts with `signature`, or else has one of `extensions` and
    is text or not as `textual` says.
    """

    reader: str = ""
    extensions: str = ""
    signature: bytes = b"(?!)"
    textual: bool = False


_OFFICE = (
    "doc docx docm dot dotx odt ott rtf ppt pps pptx pptm ppsx odp xls xlsx xlsm xlsb ods epub"
)
_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OFFICE_ZIP = rb"PK\x03\x04.{26}(?:mimetype|\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
_HTML = rb"(?i:(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>]))"
_MAIL = rb"(?:[A-Z][\w-]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)+?(?i:mime-version|message-id):"

FORMATS = (
    Format(),  # BINARY
    Format(textual=True),  # PLAIN
    Format("pdf:read", "pdf", rb"\s*%PDF-\d"),
    Format("office:read", _OFFICE, rb"\{\\rtf"),
    Format("office:read_if_document", "", _OLE + b"|" + _OFFICE_ZIP),
    Format("web:read", "html htm xhtml", _HTML, textual=True),
    Format("mail:read", "eml", _MAIL, textual=True),
)
BINARY, PLAIN = 0, 1

# These may start like a web page or a mail, but their markup and code are their content.
_SOURCE_CODE = "php vue svelte jsp asp aspx erb ejs hbs j2 jinja tmpl tpl cshtml patch diff mbox"

_BY_EXTENSION = {name: at for at, kind in enumerate(FORMATS) for name in kind.extensions.split()}
_BY_EXTENSION |= dict.fromkeys(_SOURCE_CODE.split(), PLAIN)
_signature = re.compile(b"|".join(b"(%b)" % kind.signature for kind in FORMATS), re.DOTALL).match

_PRINTABLE = bytes([*range(7, 14), 26, 27, *range(32, 256)])
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
# UTF-16 without a mark: nearly every other byte is that of one alphabet.
_wide = re.compile(rb"\0?(?:[\t\n\r -\xff]\0|[\0-\xff][\x01-\x06\x20])++.?", re.DOTALL).fullmatch


def identify(path: str, head: bytes) -> int:
    """The file's row in FORMATS. Content outranks the name, so a misnamed file is still read."""
    named = _BY_EXTENSION.get(path.rpartition(".")[2].lower())
    found = _signature(head, 0, HEAD_BYTES)
    signed = found.lastindex - 1 if found and found.lastindex else None
    if signed is not None and not FORMATS[signed].textual:
        # An office file with an office name is damaged if it cannot be read, not just binary.
        return named if named and FORMATS[signed].reader.startswith(_reader(named)) else signed
    if not _is_text(head[:_SAMPLE_BYTES]):
        return named if named and not FORMATS[named].textual else BINARY
    return named if named and FORMATS[named].textual else signed or PLAIN


def is_named_document(path: str) -> bool:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), PLAIN) != PLAIN


def _reader(kind: int) -> str:
    return FORMATS[kind].reader or "?"


def _is_text(head: bytes) -> bool:
    controls = len(head.translate(None, _PRINTABLE))
    if controls * 64 <= len(head):
        return True
    return head.startswith(_BYTE_ORDER_MARKS) or (len(set(head)) > 4 and bool(_wide(head)))
