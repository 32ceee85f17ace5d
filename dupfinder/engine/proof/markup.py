"""HTML and RTF, by their source."""

import re

from ..formats import rtf
from ..formats.plain import decode
from ..outcomes import Extra
from .inventory import Inventory
from .plain import of_text

_CHARSET = re.compile(r"""(<(?:meta|\?xml)\b[^<>]*?(?:charset|encoding)\s*=\s*["']?)[\w-]+""", re.I)
_IN_HTML = {
    Extra.PICTURES: r"<img\b[^<>]*>|<svg\b[^<>]*>",
    Extra.LINKS: r"<a\s[^<>]*>",
    Extra.MACROS: r"<script\b[^<>]*>(?:[^<]|<(?!/?script))*+",
    Extra.FORM: r"<input\b[^<>]*>",
}
_IN_RTF = {Extra.PICTURES: "pict", Extra.ATTACHMENTS: "objdata", Extra.FORM: "formfield"}


def of_html(data: bytes) -> Inventory:
    source = decode(data, is_html=True).replace("\r\n", "\n").replace("\r", "\n")
    inventory = Inventory(of_text(_CHARSET.sub(r"\1", source), may_be_prose=False).whole)
    if "\ufffd" in source:
        inventory.count(data)  # different bytes may have been decoded alike
    for extra, pattern in _IN_HTML.items():
        inventory.name(extra, re.findall(pattern, source, re.IGNORECASE))
    return inventory


def of_rtf(data: bytes) -> Inventory:
    inventory, start, kept = Inventory(), 0, []
    if b"\\bin" in data:
        kept.append(data)  # braces and line ends may be binary data
    else:
        data = data.replace(b"\r\n", b"\n").rstrip(b"\0 \n")
        for opening, _, closing in rtf.spans(data, "info|generator"):
            kept.append(data[start:opening])
            start = closing + 1
        kept.append(data[start:])
    inventory.count(b"".join(kept))
    for extra, word in _IN_RTF.items():
        inventory.name(extra, rtf.groups(data, word))
    inventory.name(Extra.LINKS, re.findall(rb'HYPERLINK\s+"?([^"{}]*)', data))
    inventory.name(Extra.TRACKED_CHANGES, re.findall(rb"\\(?:deleted|revised)\b[^{}]*", data))
    return inventory
