"""PDF, through PDFium, which is not thread-safe."""

import contextlib
import datetime
import re
from typing import Any

import pypdfium2 as pdfium

from ..outcomes import Extra, NoText, Status
from .document import Document, Member, date_from
from .labels import joined
from .pdf_notes import additions
from .pdf_words import page_text, with_hyphens
from .stamps import body_digest

# A page with fewer words than this over a picture of half its area is a scan with a stamp on it.
_FEW_WORDS = 30
_PICTURE_SHARE = 0.5

_IMAGE = re.compile(rb"/Subtype\s*/Image\b")


def read(data: bytes) -> Document:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise NoText(Status.PROTECTED) from None
        raise
    pages, added, with_notes, scans, extras = [], [], [], 0, Extra.NONE
    with document:
        described = _described(document, data)
        document.init_forms()
        for number, page in enumerate(document, 1):
            pages.append(text := page_text(page))
            scans += len(text) < 6 * _FEW_WORDS and _is_picture(page)
            texts, is_marked = additions(page, number, document.formenv)
            added += texts
            with_notes.append("\n".join([text, *texts]))
            extras |= Extra.COMMENTS if is_marked else Extra.NONE
            page.close()
    if 2 * scans >= len(pages):
        # What little text such a file has (a watermark, a cover sheet) says nothing of its content.
        lines = {line.strip() for text in pages for line in text.splitlines()}
        if scans > 1 or sum(map(len, lines)) < 60 * _FEW_WORDS:
            raise NoText(Status.NO_TEXT)
    text = joined([with_hyphens("\n\n".join(pages)), *added])
    return described._replace(
        text=text, extras=described.extras | extras, body=body_digest(with_notes)
    )


def _described(document: Any, data: bytes) -> Document:
    """All but the text, and what only the pages tell."""
    holds = {
        # A picture's dictionary is never compressed, so no page need be searched for it.
        Extra.PICTURES: _IMAGE.search(data),
        Extra.FORM: document.get_formtype() != pdfium.raw.FORMTYPE_NONE,
        Extra.SIGNATURE: pdfium.raw.FPDF_GetSignatureCount(document) > 0,
    }
    members = []
    for at in range(document.count_attachments()):
        with contextlib.suppress(pdfium.PdfiumError, UnicodeError):
            attachment = document.get_attachment(at)
            members.append(Member.of(attachment.get_name(), [bytes(attachment.get_data())]))
    return Document(
        created=_date(document, "CreationDate"),
        edited=_date(document, "ModDate"),
        author=_property(document, "Author"),
        extras=Extra(sum(extra for extra, is_held in holds.items() if is_held)),
        members=tuple(members),
    )


def _property(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _date(document: Any, key: str) -> datetime.datetime | None:
    """From the form D:20260503140000+02'00'."""
    text = _property(document, key).removeprefix("D:").replace("'", "")
    day, time = text[:8], text[8:].replace("Z0000", "Z")
    return date_from(f"{day}T{time}" if time else day)


def _is_picture(page: Any) -> bool:
    area = 0.0
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    width, height = page.get_size()
    return bool(area >= _PICTURE_SHARE * width * height)
