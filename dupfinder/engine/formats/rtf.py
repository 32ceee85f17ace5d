"""RTF. anydoc gives the body, and each header, footer and comment when it is handed that alone."""

import re
from collections.abc import Iterator

from . import blocks
from .labels import Margins, by, tick

_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_AS_BY_DEFAULT = b"25"


def text_of(data: bytes) -> str:
    def text(group: bytes) -> str:
        return blocks.text_of(b"{\\rtf1%b {%b}}" % (prologue, group)).strip()

    # All that is needed to decode a group on its own.
    code_page = re.search(rb"\\ansicpg\d+", data[:1024])
    fonts = next(groups(data, "fonttbl"), b"")
    prologue = rb"\ansi%b{\fonttbl%b}" % (code_page[0] if code_page else b"", fonts)
    margins = Margins(
        headers=list(map(text, dict.fromkeys(groups(data, "header[lrf]?")))),
        footers=list(map(text, dict.fromkeys(groups(data, "footer[lrf]?")))),
    )
    authors = groups(data, "atnauthor")
    for comment in groups(data, "annotation"):
        margins.comments.append((by(text(next(authors, b""))), text(comment)))
    for field in groups(data, "formfield"):
        settings = dict(re.findall(rb"\\ff(type|res|defres)(\d+)", field))
        result = settings.get(b"res", _AS_BY_DEFAULT)
        chosen = int(settings.get(b"defres", 0) if result == _AS_BY_DEFAULT else result)
        if settings.get(b"type") == b"1":
            margins.answers.append(tick(bool(chosen)))
        margins.answers += map(text, list(groups(field, "ffl"))[chosen : chosen + 1])
    return margins.around(blocks.text_of(data))


def groups(data: bytes, word: str) -> Iterator[bytes]:
    """What is in each outermost group that starts with this control word, after the word."""
    return (data[start:stop] for _, start, stop in spans(data, word))


def spans(data: bytes, word: str) -> Iterator[tuple[int, int, int]]:
    """Where each such group opens, where its content starts, and where its closing brace is."""
    opening, at = re.compile(rb"\{(?:\\\*)?\\(?:%b)(?![a-z])" % word.encode()), 0
    while found := opening.search(data, at):
        depth = 1
        for brace in _BRACE.finditer(data, found.end()):
            depth += (brace[0] == b"{") - (brace[0] == b"}")
            if not depth:
                yield found.start(), found.end(), brace.start()
                at = brace.end()
                break
        else:
            return
