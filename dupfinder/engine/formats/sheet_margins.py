"""A workbook's headers, footers, comments and text boxes, which calamine leaves out."""

import html
import re
import struct
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from . import opendocument
from .containers import OLE, ole_stream, open_zip, zip_part
from .labels import Margins

# The records of an .xls that matter here. See MS-XLS.
HEADER, FOOTER, FORMULA, AUTHOR, TEXT_BOX, CONTINUED = 0x14, 0x15, 0x06, 0x5C, 0x1B6, 0x3C

_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(Header|Footer)\b[^>]*>([^<]*)")
_COMMENTS = re.compile(r"xl/(?:comments/)?comments?\d*\.xml")
_DRAWINGS = re.compile(r"xl/drawings/[^/]*\.xml")
# In a header: a field such as the page number, and a code for the font or the position.
_FIELD = re.compile("&[PNDTAFZG]")
_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|[BIUESXYOH])')


def margins_of(data: bytes) -> Margins:
    try:
        if data.startswith(OLE):
            return _of_xls(ole_stream(data, "Workbook"))
        with open_zip(data) as archive:
            return _of_ods(archive) if "content.xml" in archive.namelist() else _of_xlsx(archive)
    except MemoryError:
        raise
    except Exception:
        # Damage here does not cost a workbook its cells.
        return Margins()


def records_of(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _of_xlsx(archive: zipfile.ZipFile) -> Margins:
    margins = Margins()
    for name in sorted(archive.namelist(), key=lambda name: (len(name), name)):
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            sheet = zip_part(archive, name)
            for kind, text in _MARGIN.findall(sheet, max(sheet.rfind(b"sheetData"), 0)):
                lines = margins.headers if kind == b"Header" else margins.footers
                lines.append(_printed(html.unescape(text.decode())))
        elif _COMMENTS.fullmatch(name):
            comments = fromstring(zip_part(archive, name)).iterfind(".//{*}comment")
            margins.comments += ((f"on {one.get('ref')}", _runs(one)) for one in comments)
        elif _DRAWINGS.fullmatch(name):
            margins.notes += map(_runs, fromstring(zip_part(archive, name)).iterfind(".//{*}p"))
    return margins


def _of_ods(archive: zipfile.ZipFile) -> Margins:
    content = zip_part(archive, "content.xml")
    used = {name.decode() for name in re.findall(rb'master-page-name="([^"]*)"', content)}
    margins = opendocument.page_margins(archive, used)
    if b":annotation" in content:
        margins.comments = opendocument.comments_in(content, archive)
    return margins


def _of_xls(stream: bytes) -> Margins:
    margins, missing = Margins(), 0
    for kind, record in records_of(stream):
        if kind in (HEADER, FOOTER) and record:
            lines = margins.headers if kind == HEADER else margins.footers
            lines.append(_printed(_string(record[2:])))
        elif kind == TEXT_BOX and (missing := int.from_bytes(record[10:12], "little")):
            margins.comments.append(("", ""))
        elif kind == CONTINUED and missing > 0:
            part = _string(record)
            margins.comments[-1] = "", margins.comments[-1][1] + part
            missing -= len(part)
    return margins


def _runs(element: Element) -> str:
    return "".join(run.text or "" for run in element.iterfind(".//{*}t"))


def _string(record: bytes) -> str:
    return record[1:].decode("utf-16-le" if record[0] % 2 else "latin-1", "replace")


def _printed(header: str) -> str:
    """The usual header and footer are only the sheet's name and "Page 1", which nobody wrote."""
    pieces = re.split("&[LCR]", _CODE.sub("", header.replace("&&", "\0")))
    written = (
        one for one in pieces if not _FIELD.search(one) or len(_FIELD.sub("", one).split()) > 1
    )
    return _FIELD.sub("", "\n".join(filter(None, written))).replace("\0", "&")
