"""PDF: how each page looks, and every object besides those that draw the pages."""

import io
import math
from typing import Any

import pypdf
import pypdfium2 as pdfium
import xxhash
from pypdf.generic import IndirectObject, NullObject, StreamObject

from ..outcomes import Extra, NoText, Status
from .inventory import Inventory, digest

MAX_PAGES = 3000
MAX_PIXELS = 64 << 20  # of one page
_SCALE = 1  # pixels to a point; smoothing lets even a hairline show in them

# Properties, a viewer's settings, the way that a stream is packed, and links back up a tree.
_FREE = frozenset(
    [
        "/Metadata",
        "/Version",
        "/Extensions",
        "/PageMode",
        "/PageLayout",
        "/ViewerPreferences",
        "/LastModified",
        "/Thumb",
        "/Length",
        "/Filter",
        "/DecodeParms",
        "/DL",
        "/Parent",
    ]
)
# These show in how a page looks.
_DRAWING = frozenset(
    ["/Contents", "/Resources", "/MediaBox", "/CropBox", "/Rotate", "/Group", "/Type"]
)
_BY_SUBTYPE = {"/Link": Extra.LINKS, "/FileAttachment": Extra.ATTACHMENTS, "/Widget": Extra.FORM}


def of_pdf(data: bytes, with_pages: bool = True) -> Inventory:
    inventory = Inventory()
    with pdfium.PdfDocument(data) as document:
        if with_pages and len(document) > MAX_PAGES:
            raise NoText(Status.TOO_LARGE)
        document.init_forms()
        for page in document:
            pictures = [
                digest(bytes(picture.get_data(decode_simple=True)))
                for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
            ]
            # A picture has more detail than its place on the page shows, and may be covered.
            inventory.name(Extra.PICTURES, pictures)
            if with_pages:
                inventory.pages.append(_look_of(page))
                inventory.count(inventory.pages[-1], *pictures)
            page.close()
    _Objects(pypdf.PdfReader(io.BytesIO(data))).take_stock(inventory)
    if Extra.SIGNATURE in inventory.things:
        inventory.count(data)  # it holds only for the very bytes that were signed
    return inventory


def _look_of(page: Any) -> int:
    shown, whole = page.get_cropbox(), page.get_mediabox()
    if math.prod(page.get_size()) * _SCALE**2 > MAX_PIXELS:
        raise NoText(Status.TOO_LARGE)
    picture = page.render(scale=_SCALE, prefer_bgrx=True)
    return xxhash.xxh3_64_intdigest(picture.buffer, digest(str((shown, whole, picture.width))))


class _Objects:
    """Digests of a PDF's objects that do not depend on their numbers, order or packing."""

    def __init__(self, reader: pypdf.PdfReader) -> None:
        self._reader = reader
        self._pages = {
            page.indirect_reference.idnum: at
            for at, page in enumerate(reader.pages)
            if page.indirect_reference
        }

    def take_stock(self, inventory: Inventory) -> None:
        root: Any = self._reader.root_object
        pages: list[Any] = list(self._reader.pages)
        parts = [{key: value for key, value in root.items() if key != "/Pages"}]
        for page in pages:
            # What is drawn on a hidden layer, or is cropped away, does not show.
            has_unseen = "/OCProperties" in root or page.cropbox != page.mediabox
            parts.append({k: v for k, v in page.items() if has_unseen or k not in _DRAWING})
            for annotation in _resolved(page.get("/Annots")) or ():
                self._name_annotation(_resolved(annotation), inventory)
        inventory.count(self._digest(parts), self._reader.is_encrypted)

        names = _resolved(root.get("/Names")) or {}
        for extra, value in (
            (Extra.BOOKMARKS, (_resolved(root.get("/Outlines")) or {}).get("/First")),
            (Extra.MACROS, names.get("/JavaScript")),
        ):
            inventory.name(extra, [self._digest(value)] if value else [])
        inventory.name(Extra.ATTACHMENTS, (one.content for one in self._reader.attachment_list))
        for field in (self._reader.get_fields() or {}).values():
            if field.get("/FT") == "/Sig" and field.get("/V"):
                inventory.name(Extra.SIGNATURE, [self._digest(field["/V"])])

    def _name_annotation(self, annotation: Any, inventory: Inventory) -> None:
        if not isinstance(annotation, dict) or (kind := annotation.get("/Subtype")) == "/Popup":
            return
        extra = _BY_SUBTYPE.get(str(kind), Extra.COMMENTS)
        if extra == Extra.FORM:
            field = annotation if "/T" in annotation else _resolved(annotation.get("/Parent")) or {}
            if (
                (value := _resolved(field.get("/V")))
                and value != "/Off"
                and field.get("/FT") != "/Sig"
            ):
                inventory.name(extra, [self._digest([field.get("/T"), value])])
        elif extra == Extra.LINKS:
            inventory.name(extra, [self._digest([annotation.get("/A"), annotation.get("/Dest")])])
        else:
            inventory.name(extra, [self._digest(annotation)])

    def _digest(self, start: object) -> int:
        """Of all that can be reached from here, up to a page. Cycles and depth do not matter."""
        result, waiting = 0, [start]
        seen: dict[int, int] = {}
        while waiting:
            value = waiting.pop()
            if isinstance(value, IndirectObject):
                if value.idnum in self._pages:
                    value = f"page {self._pages[value.idnum]}"
                else:
                    value = value.get_object()
            if isinstance(value, dict | list):
                if id(value) in seen:
                    result = digest(f"again {seen[id(value)]}", result)
                    continue
                seen[id(value)] = len(seen)
            if isinstance(value, dict):
                keys = sorted(k for k, v in value.items() if k not in _FREE and not _is_empty(v))
                waiting += [dict.__getitem__(value, key) for key in keys]
                result = digest(_stream_of(value), digest(" ".join(keys), result))
            elif isinstance(value, list):
                waiting += value
                result = digest(f"{len(value)} values", result)
            else:
                result = digest(_spelled(value), result)
        return result


def _resolved(value: Any) -> Any:
    value = value.get_object() if isinstance(value, IndirectObject) else value
    return None if isinstance(value, NullObject) else value


def _is_empty(value: object) -> bool:
    """Programs differ in whether they write what is empty."""
    value = _resolved(value)
    if isinstance(value, dict) and not isinstance(value, StreamObject):
        return value.keys() <= {"/Type", "/Count"}
    return value is None or value == []


def _stream_of(value: object) -> bytes:
    return value.get_data() if isinstance(value, StreamObject) else b""


def _spelled(value: object) -> str:
    if isinstance(value, int | float):
        return f"{float(value):.7g}" if isinstance(value, float) else str(int(value))
    return f"{type(value).__name__} {value!r}"
