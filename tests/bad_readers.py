"""A reader that does what a document tells it to, as a parser with a bug would."""

import ctypes
import os
from pathlib import Path

from dupfinder.engine.formats.document import Document
from dupfinder.engine.formats.table import FORMATS


def read(data):
    order, _, rest = data.decode().partition("\n")[2].partition(" ")
    if order == "crash":
        ctypes.string_at(0)
    elif order == "hang":
        Path(rest).write_text(str(os.getpid()))
        # Native code that never lets go of the GIL.
        ctypes.PyDLL(None).sleep(600)
    elif order == "swell":
        return "x" * (64 << 30)
    return Document(rest)


def mended(data):
    return Document("read this time")


def use(monkeypatch, reader="bad_readers.read"):
    """Have PDFs read by a function above."""
    formats = [row._replace(reader=reader) if row.extensions == "pdf" else row for row in FORMATS]
    monkeypatch.setattr("dupfinder.engine.formats.table.FORMATS", formats)


def document(order):
    return f"%PDF-1.4\n{order}".encode()
