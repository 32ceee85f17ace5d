"""HTML: the text that a reader of the page sees."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..outcomes import Extra
from .document import Document
from .labels import tick
from .paragraphs import spaced
from .plain import decode

_BLOCKS = (
    "address,article,aside,blockquote,br,caption,dd,details,div,dl,dt,fieldset,figcaption,figure,"
    "footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,option,p,pre,section,summary,table,tr,ul"
)
# Noncharacters stand in for breaks until the source's own white space has been folded.
_LINE, _CELL = "\ufdd0", "\ufdd1"
_SPACE = re.compile(r"[ \t\r\n\f]+")
# XHTML may close these at once. In HTML they would hide all that follows.
_EMPTY_ELEMENT = re.compile(
    r"<(script|style|title|textarea|iframe|noscript)\b[^<>]*/>", re.IGNORECASE
)
_ELEMENTS = {Extra.PICTURES: "img,svg", Extra.FORM: "form"}


def read(data: bytes) -> Document:
    return read_html(decode(data, is_html=True))


def read_html(html: str) -> Document:
    page = LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1></\1>", html))
    extras = Extra(sum(extra for extra, tags in _ELEMENTS.items() if page.css_first(tags)))
    return Document(_visible_text(page), extras=extras)


def _visible_text(page: LexborHTMLParser) -> str:
    page.strip_tags(["script", "style", "template"], recursive=True)
    if page.body is None:
        return ""
    for node in page.body.css("input,option[selected]"):
        node.insert_before(f" {_entered(node)} ")
    for node in page.body.css("pre"):
        for part in list(node.traverse(include_text=True)):
            if part.is_text_node and "\n" in (text := part.text_content or ""):
                part.replace_with(text.replace("\n", _LINE))
    for node in page.body.css(_BLOCKS):
        node.insert_before(_LINE)
        node.insert_after(_LINE)
    for node in page.body.css("td,th"):
        node.insert_after(_CELL)
    lines = _SPACE.sub(" ", page.body.text()).split(_LINE)
    cleaned = ("\t".join(map(str.strip, line.split(_CELL))).rstrip() for line in lines)
    return spaced("\n".join(filter(None, cleaned)))


def _entered(field: LexborNode) -> str:
    kind = (field.attributes.get("type") or "").lower()
    if field.tag == "option" or kind in ("checkbox", "radio"):
        return tick(field.tag == "option" or "checked" in field.attributes)
    return "" if kind in ("hidden", "password", "image") else field.attributes.get("value") or ""
