"""OpenDocument text and slides, from their XML. anydoc drops their headers, comments and forms."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from .containers import open_zip, zip_part
from .labels import Margins, by, joined, tick

# What does not show: deleted text, descriptions of pictures, and patterns for an index.
_HIDDEN = re.compile(
    "tracked-changes|title|desc|binary-data|note-citation|creator|date|date-string|sender-initials"
    "|.*-source|.*-decls?|creator-initials"
).fullmatch
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_MOST_REPEATS = 1024
_ROOT, _PAGE_STYLES = re.compile(rb"<\w[^<>]*>"), re.compile(rb"<\w+:master-styles")


def odt_text(data: bytes) -> str:
    with open_zip(data) as archive:
        margins = page_margins(archive, None)
        body = "\n".join(_lines(_body(zip_part(archive, "content.xml")), margins, archive))
    return margins.around(body)


def odp_text(data: bytes) -> str:
    def slide(number: int, page: Element) -> str:
        margins = Margins()
        for kind, lines in (("header", margins.headers), ("footer", margins.footers)):
            lines.append(declared.get(_get(page, f"use-{kind}-name"), ""))
        return margins.around("\n".join(_lines(page, margins, archive)), f"Slide {number}")

    with open_zip(data) as archive:
        body = _body(zip_part(archive, "content.xml"))
        declared = {_get(one, "name"): one.text or "" for one in body.iterfind("*/*")}
        return joined(slide(*one) for one in enumerate(body.iterfind("*/{*}page"), 1))


def page_margins(archive: zipfile.ZipFile, used: set[str] | None) -> Margins:
    """The headers and footers of these page styles, or with None of all."""
    margins, styles = Margins(), zip_part(archive, "styles.xml")
    root, pages = _ROOT.search(styles), _PAGE_STYLES.search(styles)
    if not (root and pages):
        return margins
    # They come last. The styles before them would take as long to parse as the text.
    for page in fromstring(root[0] + styles[pages.start() :]).iterfind("*/{*}master-page"):
        for part in page if used is None or _get(page, "name") in used else ():
            if _name(part).startswith(("header", "footer")) and _get(part, "display") != "false":
                lines = margins.headers if _name(part).startswith("header") else margins.footers
                for paragraph in part.iterfind(".//{*}p") if used is not None else ():
                    _drop_fields(paragraph)
                lines.append("\n".join(_lines(part, margins, archive)))
    return margins


def comments_in(content: bytes, archive: zipfile.ZipFile) -> list[tuple[str, str]]:
    margins = Margins()
    for comment in fromstring(content).iterfind(".//{*}annotation"):
        _set_aside(comment, margins, archive)
    return margins.comments


def _body(content: bytes) -> Element:
    return next(fromstring(content).iterfind("{*}body"))


def _lines(parent: Element, margins: Margins, archive: zipfile.ZipFile) -> Iterator[str]:
    for element in parent:
        name = _name(element)
        if name in ("p", "h"):
            boxes: list[str] = []
            yield _inline(element, boxes, margins, archive)
            yield from boxes
        elif name == "table-row":
            yield "\t".join(
                text
                for cell in element
                for text in [" ".join(_lines(cell, margins, archive))] * _repeats(cell)
            )
        elif name == "object":
            inner = zip_part(archive, f"{_get(element, 'href').strip('./')}/content.xml")
            yield from _embedded(fromstring(inner), margins, archive) if inner else ()
        elif not (_HIDDEN(name) or _set_aside(element, margins, archive)):
            yield from _lines(element, margins, archive)


def _inline(parent: Element, boxes: list[str], margins: Margins, archive: zipfile.ZipFile) -> str:
    """A paragraph's own text. That of the frames in it goes into `boxes`."""
    parts = [parent.text or ""]
    for element in parent:
        name = _name(element)
        if name in _SPACES:
            parts.append(_SPACES[name])
        elif name == "fieldmark":
            parts.append(_answer(element))
        elif ":drawing:" in element.tag and name != "a":
            boxes += _lines(element, margins, archive)
        elif not _set_aside(element, margins, archive):
            parts.append(_inline(element, boxes, margins, archive))
        parts.append(element.tail or "")
    return "".join(parts)


def _set_aside(element: Element, margins: Margins, archive: zipfile.ZipFile) -> bool:
    """Put it into the margins, if that is where it belongs."""
    match _name(element):
        case "annotation":
            text = "\n".join(_lines(element, margins, archive))
            margins.comments.append((by(element.findtext("{*}creator")), text))
        case "note":
            margins.notes.append("\n".join(_lines(element, margins, archive)))
        case "notes":
            margins.speaker_notes += _lines(element, margins, archive)
        case "forms":
            margins.answers += filter(None, map(_control, element.iter()))
        case _:
            return False
    return True


def _embedded(document: Element, margins: Margins, archive: zipfile.ZipFile) -> Iterator[str]:
    """The words of a chart or a table, or the source of a formula."""
    if _name(document) == "math":
        yield document.findtext(".//{*}annotation") or "".join(document.itertext())
    for body in document.iterfind("{*}body"):
        # An object within an object is left out, since it could be the first again.
        for parent in body.iterfind(".//{*}object/.."):
            parent.clear()
        yield from _lines(body, margins, archive)


def _answer(field: Element) -> str:
    """A tick or a choice, as kept in a form that came from Word."""
    values: dict[str, list[str]] = {}
    for one in field:
        values.setdefault(_get(one, "name"), []).append(_get(one, "value"))
    if _get(field, "type").endswith("CHECKBOX"):
        return tick(values.get("Checkbox_Checked") == ["true"])
    choices = {str(at): entry for at, entry in enumerate(values.get("Dropdown_ListEntry", []))}
    return choices.get(values.get("Dropdown_Selected", ["0"])[0], "")


def _control(control: Element) -> str:
    is_chosen = _get(control, "current-selected") == "true"
    if _name(control) in ("checkbox", "radio"):
        is_set = is_chosen or _get(control, "current-state") == "checked"
        return f"{tick(is_set)} {_get(control, 'label')}".strip()
    return _get(control, "label") if is_chosen else _get(control, "current-value")


def _drop_fields(paragraph: Element) -> None:
    """A sheet's usual header and footer are only its name and "Page 1", which nobody wrote."""
    fields = [one for one in paragraph.iter() if one is not paragraph and _name(one) != "span"]
    fields = [one for one in fields if _name(one) not in (*_SPACES, "a")]
    for field in fields:
        field.text = ""
    if fields and len("".join(paragraph.itertext()).split()) <= 1:
        paragraph.clear()


def _repeats(cell: Element) -> int:
    count = _get(cell, "number-columns-repeated")
    return min(int(count), _MOST_REPEATS) if count.isdecimal() else 1


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _get(element: Element, name: str) -> str:
    """An attribute in any namespace."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
