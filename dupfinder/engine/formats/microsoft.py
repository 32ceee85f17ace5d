"""Word and PowerPoint, through office_oxide's document model.

Unlike anydoc it keeps headers, footers, comments and text boxes, and two invoices may differ only
there. Its plain text has placeholders for pictures, and no labels.
"""

import re
import struct
from collections.abc import Iterator
from typing import Any, Literal

import office_oxide

from .containers import code_page, ole_stream, open_zip, zip_part
from .labels import Margins, by, joined, tick
from .plain import decode

Node = dict[str, Any]

_WORD_97 = 105  # the first version number that has Unicode
_WESTERN = "cp1252"
_PLACEHOLDER = re.compile(r"^\[Embedded [\w /]+\]$", re.MULTILINE)

_BODY_AND_SETTINGS = re.compile(
    r"(?!word/).*|.*\.rels|.*/|word/(?:document|theme/.*|styles\w*|numbering|\w*[sS]ettings|fontTable)\.xml"
)
_MARGIN = re.compile(r"word/(?:header|footer|footnotes|endnotes|comments)\d*\.xml")
_RUN = re.compile(rb":t[ >]")

# A form field's record in a .doc, from the end of the picture header before it. See MS-DOC, FFData.
_FIELD = re.compile(rb"\x44\0\0{62}\xff{4}(..).{4}", re.DOTALL)
_CHECK_BOX, _DROP_DOWN, _AS_BY_DEFAULT = 1, 2, 25

# A comment in a .ppt has its author, and then its text. See MS-PPT, Comment10Container.
_SLIDE_COMMENT = re.compile(rb"\x0f\0\xe0\x2e.{4}\0\0\xba\x0f", re.DOTALL)


def docx_text(data: bytes) -> str:
    if _is_only_a_body(data):
        # With nothing to label or to stand in for, the plain text is the same, in half the time.
        text = office_oxide.Document.from_bytes(data, "docx").plain_text()
        if "[Embedded" not in text:
            return text
    return _pages(data, "docx", Margins())


def doc_text(data: bytes) -> str:
    text = _pages(data, "doc", Margins(answers=form_answers(data)))
    version = int.from_bytes(ole_stream(data, "WordDocument")[2:4], "little")
    if 0 < version < _WORD_97 and (page := code_page(data)) not in ("", _WESTERN):
        # office_oxide takes all 8-bit text for Western.
        return re.sub(r"[^\0-\x7f⟦⟧\xa0]+", lambda run: _recoded(run[0], page), text)
    return text


def pptx_text(data: bytes) -> str:
    return _slides(data, "pptx")


def ppt_text(data: bytes) -> str:
    return Margins(comments=slide_comments(data)).around(_slides(data, "ppt"))


def form_answers(doc: bytes) -> list[str]:
    """The ticks and choices of a .doc. What is typed into a field is in its text."""
    stream, answers = ole_stream(doc, "Data"), []
    for field in _FIELD.finditer(stream):
        bits = int.from_bytes(field[1], "little")
        kind, result = bits % 4, bits // 4 % 32
        try:
            _, at = _counted(stream, field.end(), 2)  # its name
            result = stream[at] if result == _AS_BY_DEFAULT else result
            if kind == _CHECK_BOX:
                answers.append(tick(bool(result)))
            elif kind == _DROP_DOWN:
                at += 2
                for _ in ("format", "help", "status", "entry macro", "exit macro"):
                    _, at = _counted(stream, at, 2)
                choice, at = "", at + 6  # past the head of the list
                for _ in range(result + 1):
                    choice, at = _counted(stream, at, 0)
                answers.append(choice)
        except IndexError, struct.error:
            continue
    return answers


def slide_comments(ppt: bytes) -> list[tuple[str, str]]:
    stream, comments = ole_stream(ppt, "PowerPoint Document"), []
    for found in _SLIDE_COMMENT.finditer(stream):
        at, strings = found.end(), []
        for _ in ("author", "text"):
            size = int.from_bytes(stream[at : at + 4], "little")
            strings.append(stream[at + 4 : at + 4 + size].decode("utf-16-le", "replace"))
            at += size + 8
        comments.append((by(strings[0]), strings[1]))
    # A quick save leaves the earlier state of a slide in the stream.
    return list(dict.fromkeys(comments))


def _is_only_a_body(docx: bytes) -> bool:
    with open_zip(docx) as archive:
        others = (name for name in archive.namelist() if not _BODY_AND_SETTINGS.fullmatch(name))
        return all(
            _MARGIN.fullmatch(name) and not _RUN.search(zip_part(archive, name)) for name in others
        )


def _pages(data: bytes, kind: Literal["doc", "docx"], margins: Margins) -> str:
    sections = office_oxide.Document.from_bytes(data, kind).to_ir()["sections"]
    return margins.around("\n".join(_section(section, margins) for section in sections))


def _slides(data: bytes, kind: Literal["ppt", "pptx"]) -> str:
    def slide(number: int, section: Node) -> str:
        margins = Margins()
        return margins.around(_section(section, margins), f"Slide {number}")

    sections = office_oxide.Document.from_bytes(data, kind).to_ir()["sections"]
    return joined(slide(number, section) for number, section in enumerate(sections, 1))


def _section(section: Node, margins: Margins) -> str:
    """Its body. The rest goes into `margins`."""
    for name, part in section.items():
        if name.endswith(("header", "footer")) and isinstance(part, dict):
            lines = margins.headers if name.endswith("header") else margins.footers
            lines.append("\n".join(_lines([part], margins)))
    margins.speaker_notes += _lines(section.get("speaker_notes") or [], margins)
    body = "\n".join(_lines(section["elements"], margins))
    return _PLACEHOLDER.sub("", body) if "[Embedded" in body else body


def _lines(nodes: list[Node], margins: Margins) -> Iterator[str]:
    for node in nodes:
        match node.get("type"):
            case "paragraph" | "heading":
                yield "".join(
                    [
                        run.get("text") or "\n" * (run["type"] == "line_break")
                        for run in node["content"]
                    ]
                )
            case "table":
                if caption := node.get("caption"):
                    yield caption
                for row in node["rows"]:
                    cells = (" ".join(_lines(cell["content"], margins)) for cell in row["cells"])
                    yield "\t".join(cells)
            case "footnote" | "endnote":
                text = "\n".join(_lines(node["content"], margins))
                if "author" in node or "comment" in node.get("marker", "").lower():
                    margins.comments.append((by(node.get("author")), text))
                else:
                    margins.notes.append(text)
            case _:
                # Lists, text boxes and whatever else holds more.
                for value in node.values():
                    if isinstance(value, dict):
                        yield from _lines([value], margins)
                    elif isinstance(value, list) and value and isinstance(value[0], dict):
                        yield from _lines(value, margins)
                if isinstance(code := node.get("content"), str):
                    yield code


def _counted(stream: bytes, at: int, padding: int) -> tuple[str, int]:
    """A UTF-16 string that starts with its length, and where the next thing starts."""
    stop = at + 2 + 2 * struct.unpack_from("<H", stream, at)[0]
    return stream[at + 2 : stop].decode("utf-16-le", "replace"), stop + padding


def _recoded(text: str, page: str) -> str:
    data = b"".join(
        one.encode(_WESTERN, "ignore") or one.encode("latin-1", "ignore") for one in text
    )
    return decode(data, declared=page)
