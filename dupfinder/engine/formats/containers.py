"""Reading the parts of zip and OLE files."""

import io
import zipfile

lazy import olefile

from ..outcomes import NoText, Status

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
MAX_PART_BYTES = 256 << 20


def open_zip(data: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(data))


def zip_part(archive: zipfile.ZipFile, name: str) -> bytes:
    """Empty if there is none."""
    try:
        part = archive.getinfo(name)
    except KeyError:
        return b""
    if part.file_size > MAX_PART_BYTES:
        raise NoText(Status.TOO_LARGE)
    return archive.read(part)


def open_ole(data: bytes) -> olefile.OleFileIO:
    return olefile.OleFileIO(io.BytesIO(data))


def ole_stream(data: bytes, name: str) -> bytes:
    """Empty if there is none."""
    if not data.startswith(OLE):
        return b""
    with open_ole(data) as container:
        return bytes(container.openstream(name).read()) if container.exists(name) else b""


def code_page(data: bytes) -> str:
    """The Windows code page that an OLE file's properties name, if they name one."""
    with open_ole(data) as container:
        number = container.get_metadata().codepage or 0
    return f"cp{number}" if 874 <= number <= 950 or 1250 <= number <= 1258 else ""
