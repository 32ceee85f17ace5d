"""The older Office files and Outlook's mail: every stream, but for the properties."""

import re

from ..formats import sheet_margins
from ..formats.containers import open_ole
from ..formats.package import extras_of
from ..outcomes import Extra
from .inventory import Inventory

_FREE = ("\5SummaryInformation", "\5DocumentSummaryInformation")
_PICTURE = re.compile(rb"(?:\x89PNG\r\n|\xff\xd8\xff[\xdb\xe0\xe1]).{0,2048}", re.DOTALL)
_LINK = re.compile(rb"https?://[!#-~]+|h\0t\0t\0p\0(?:[!#-~]\0)+")
_MEMBER = re.compile(r"^(?:ObjectPool/[^/]+|MBD\w+)/\x01CompObj$|^__attach.*37010102$")


def of_ole(data: bytes) -> Inventory:
    inventory = Inventory()
    with open_ole(data) as container:
        for path in sorted(container.listdir()):
            if (name := "/".join(path)) not in _FREE:
                _take_stock(name, container.openstream(path).read(), inventory)
    if Extra.SIGNATURE in inventory.things:
        inventory.count(data)
    return inventory


def _take_stock(name: str, stream: bytes, inventory: Inventory) -> None:
    inventory.count(name)
    if name == "Workbook":
        _take_stock_of_workbook(stream, inventory)
    else:
        inventory.count(stream)
    for extra in Extra.ATTACHMENTS if _MEMBER.match(name) else extras_of([name]):
        inventory.name(extra, [stream])
    if not name.startswith("__attach"):
        inventory.name(Extra.PICTURES, _PICTURE.findall(stream))
    inventory.name(Extra.LINKS, {*_LINK.findall(stream)})


def _take_stock_of_workbook(stream: bytes, inventory: Inventory) -> None:
    """It has one property of its own, the name of who saved it last."""
    at, counted = 0, bytearray(stream)
    for kind, record in sheet_margins.records_of(stream):
        at += 4 + len(record)
        if kind == sheet_margins.AUTHOR:
            counted[at - len(record) : at] = bytes(len(record))
        elif kind == sheet_margins.FORMULA:
            inventory.name(Extra.FORMULAS, [record])
    inventory.count(bytes(counted))
