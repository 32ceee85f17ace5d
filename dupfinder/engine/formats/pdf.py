"""PDF, through PDFium, which is not thread-safe."""

from typing import Any

import pypdfium2 as pdfium

from ..records import NoText, Status

# A page with fewer words than this over a picture of half its area is a scan with a stamp on it.
_FEW_WORDS = 30
_PICTURE_SHARE = 0.5


def read(data: bytes) -> str:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise NoText(Status.PROTECTED) from None
        raise
    pages, scans = [], 0
    with document:
        for page in document:
            # U+FFFE stands for a hyphen at the end of a line.
            text = page.get_textpage().get_text_range().replace("\ufffe", "")
            scans += len(text) < 6 * _FEW_WORDS and _is_picture(page)
            pages.append(text)
            page.close()
    if 2 * scans >= len(pages):
        # What little text such a file has (a watermark, a cover sheet) says nothing of its content.
        lines = {line.strip() for text in pages for line in text.splitlines()}
        if scans > 1 or sum(map(len, lines)) < 60 * _FEW_WORDS:
            raise NoText(Status.NO_TEXT)
    return "\n\n".join(pages)


def _is_picture(page: Any) -> bool:
    area = 0.0
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    width, height = page.get_size()
    return bool(area >= _PICTURE_SHARE * width * height)
