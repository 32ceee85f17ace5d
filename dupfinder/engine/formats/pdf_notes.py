"""What people add to a PDF's page: notes, and what they enter in its form."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as pdfium

from .labels import by, labelled, tick

_TICKED = pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON
# A pop-up only shows the note that it belongs to.
_WITHOUT_WORDS = pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP


def additions(page: Any, number: int, form: Any) -> tuple[list[str], bool]:
    """Their labelled texts, and whether any is a note or a marking."""
    texts, is_marked = [], False
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, at)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            texts.append(_field(annotation, number, form))
        elif kind not in _WITHOUT_WORDS:
            author, text = (_entry(annotation, key) for key in (b"T", b"Contents"))
            texts.append(labelled(f"Comment {by(author)} on page {number}", text))
            is_marked = True
        pdfium.FPDFPage_CloseAnnot(annotation)
    return texts, is_marked


def _field(widget: Any, number: int, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:
        # A widget that the form does not list still shows its value.
        name, value = _entry(widget, b"T"), _entry(widget, b"V")
    else:
        name = _string(pdfium.FPDFAnnot_GetFormFieldName, form, widget)
        value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in _TICKED:
        value = tick(bool(pdfium.FPDFAnnot_IsChecked(form, widget)))
    return labelled(f"Form field {name} on page {number}", value)


def _entry(annotation: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _string(get: Callable[..., int], *arguments: object) -> str:
    room = ctypes.create_string_buffer(size := get(*arguments, None, 0))
    get(*arguments, ctypes.cast(room, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return room.raw[:-2].decode("utf-16-le", "replace")
