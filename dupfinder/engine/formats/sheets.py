"""Spreadsheets: a line for each row, with tabs between the cells' values."""

import io

from python_calamine import CalamineWorkbook, SheetTypeEnum


def text_of(data: bytes) -> str:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        names = [
            sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        sheets = (
            book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in names
        )
        lines = (("\t".join(map(_cell, row)).rstrip("\t") for row in rows) for rows in sheets)
        return "\n\n".join(filter(None, ("\n".join(filter(None, sheet)) for sheet in lines)))


def _cell(value: object) -> str:
    # Spreadsheets show 15 digits, and no ".0" after a whole number.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
