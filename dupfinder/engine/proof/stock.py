"""Taking stock of any file that has text."""

import pkgutil
import re

from ..formats.labels import LABEL, SHEET, unlabelled
from ..formats.parse import document_in, passing_failures
from ..formats.table import Family, Format, formats_of
from ..outcomes import Extra, NoText, Status
from ..runtime.progress import Progress
from ..sources.digest import verified_blocks
from .inventory import Inventory


def of_document(path: str, digest: int, family: Family, with_pages: bool = True) -> Inventory:
    """For a worker. Without the pages it is quick, and can name things but prove nothing."""
    with passing_failures():
        data, formats = b"".join(verified_blocks(path, digest, Progress())), formats_of(family)
        if family == Family.PDF:
            return _taken(formats[min(formats)], data, with_pages)
        document = document_in(data, family, formats)
        inventory = _taken(formats[document.format], data)
    _name_in_text("".join(document.parts), inventory)
    return inventory


def _taken(row: Format, *arguments: object) -> Inventory:
    take_stock = pkgutil.resolve_name(f"{__package__}.{row.inventory}")
    try:
        inventory: Inventory = take_stock(*arguments)
    except NoText, MemoryError, ImportError:
        raise
    except Exception:
        raise NoText(Status.DAMAGED) from None
    return inventory


def _name_in_text(text: str, inventory: Inventory) -> None:
    _, *pieces = LABEL.split(text)
    for label, passage in zip(pieces[::2], pieces[1::2], strict=True):
        if label.startswith("Comment"):
            inventory.name(Extra.COMMENTS, [" ".join(passage.split())])
        elif label.startswith(SHEET):
            inventory.name(Extra.SHEET_NAMES, [label])
    rows = (line for line in unlabelled(text).split("\n") if "\t" in line)
    if shape := re.sub(r"[^\t\n]+", "x", "\n".join(rows)):
        inventory.name(Extra.CELLS, [shape])
