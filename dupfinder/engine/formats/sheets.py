"""Spreadsheets: a line for each row, with tabs between the cells' values."""

import contextlib
import io
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum
lazy import msoffcrypto
lazy import office_oxide

from .containers import OLE
from .labels import SHEET, joined, labelled
from .sheet_margins import margins_of

# Excel encrypts with this when a workbook is only protected from changes, and tries it unasked.
_USUAL_PASSWORD = "VelvetSweatshop"


def text_of(data: bytes) -> str:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        names = [one.name for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        body = joined(labelled(SHEET + sheet.name, _rows(sheet)) for sheet in sheets)
    return margins_of(data).around(body)


def unlocked_text_of(data: bytes) -> str:
    return text_of(unlocked(data))


def other_text_of(data: bytes) -> str:
    """office_oxide reads some workbooks that calamine refuses."""
    kind: Any = "xlsx" if data.startswith(b"PK") else "xls"
    document = office_oxide.Document.from_bytes(data, kind)
    names = {section.get("title") for section in document.to_ir()["sections"]}
    lines = filter(None, (line.rstrip("\t") for line in document.plain_text().splitlines()))
    sheets: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if line in names:
            names.remove(line)
            sheets.append((line, []))
        else:
            sheets[-1][1].append(line)
    return joined(labelled(SHEET + name, "\n".join(rows)) for name, rows in sheets)


def unlocked(data: bytes) -> bytes:
    """The workbook decrypted, if Excel would open it without asking. Otherwise as it is."""
    if data.startswith(OLE):
        with contextlib.suppress(Exception):
            locked, plain = msoffcrypto.OfficeFile(io.BytesIO(data)), io.BytesIO()
            locked.load_key(password=_USUAL_PASSWORD)
            locked.decrypt(plain)
            return plain.getvalue()
    return data


def _rows(sheet: Any) -> str:
    indent = "\t" * sheet.start[1] if sheet.start else ""
    rows = (
        "\t".join(map(_cell, row)).rstrip("\t") for row in sheet.to_python(preserve_errors=True)
    )
    return "\n".join(indent + row for row in rows if row)


def _cell(value: object) -> str:
    # Spreadsheets show 15 digits, and no ".0" after a whole number.
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.value if isinstance(value, CellError) else str(value)
