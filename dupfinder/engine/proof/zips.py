"""Documents that are zip files: every part, but for the properties and the thumbnail."""

import re
import zipfile

import xxhash

from ..formats.containers import MAX_PART_BYTES, OLE, open_zip
from ..formats.package import MEMBER_PARTS, extras_of
from ..outcomes import Extra, NoText, Status
from .inventory import Inventory, digest
lazy from ..formats.sheets import unlocked

MAX_UNPACKED_BYTES = 4 << 30
_BLOCK = 1 << 20
_END_BYTES = 22  # of the record that ends a zip file, without its comment

_FREE = (
    r"docProps/(?:(?:core|app|custom)\.xml|thumbnail\.\w+)|meta\.xml|Thumbnails/(?:thumbnail\.png)?"
)
_LISTS_OF_PARTS = ("[Content_Types].xml", "_rels/.rels", "META-INF/manifest.xml")
_FREE_ENTRY = re.compile(
    rf'\s*<[^<>]*(?:PartName|Target|full-path)="/?(?:{_FREE})"[^<>]*/>'.encode()
)

_TRACKED = rb"w:(?:ins|del|moveFrom|moveTo|\w{1,3}PrChange)|text:changed-region"
_IN_XML = {
    Extra.FORMULAS: rb'<(?:\w+:)?f[ >][^<]*(?:</(?:\w+:)?f>)?|table:formula="[^"]*"',
    Extra.TRACKED_CHANGES: rb"<(%b) [^<>]*>(?:(?s:.{0,4000}?)</\1>)?" % _TRACKED,
    Extra.LINKS: rb'(?<=Target=")\w+:[^"]*|<(?:text:|draw:)?a [^<>]*href="[^"]*|HYPERLINK [^<]*',
}


def of_zip(data: bytes) -> Inventory:
    inventory = Inventory()
    if data.startswith(OLE):
        inventory.count("protected")
        data = unlocked(data)
    with open_zip(data) as archive:
        parts = sorted(archive.infolist(), key=lambda part: part.orig_filename)
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise NoText(Status.TOO_LARGE)
        for part in parts:
            if not (re.fullmatch(_FREE, part.filename) or (part.is_dir() and not part.file_size)):
                _take_stock(archive, part, inventory)
        # What lies before the first part, or after the list of parts.
        inventory.count(data[: min(part.header_offset for part in parts)])
        inventory.count(data[data.rindex(b"PK\5\6") + _END_BYTES :])
    if Extra.SIGNATURE in inventory.things:
        inventory.count(data)  # it may sign the properties too, and so hold in only one of the two
    return inventory


def _take_stock(archive: zipfile.ZipFile, part: zipfile.ZipInfo, inventory: Inventory) -> None:
    name = part.filename
    if name.endswith((".xml", ".rels", "html")) and part.file_size <= MAX_PART_BYTES:
        content = archive.read(part)
        own = digest(_FREE_ENTRY.sub(b"", content) if name in _LISTS_OF_PARTS else content)
        for extra, pattern in _IN_XML.items():
            inventory.name(extra, (found[0] for found in re.finditer(pattern, content)))
    else:
        running = xxhash.xxh3_64()
        with archive.open(part) as stream:
            while block := stream.read(_BLOCK):
                running.update(block)
        own = running.intdigest()
    inventory.count(part.orig_filename, own)
    for extra in Extra.ATTACHMENTS if MEMBER_PARTS.match(name) else extras_of([name]):
        inventory.name(extra, [own])
