"""HTML: the text that a reader of the page sees."""

import re

from selectolax.lexbor import LexborHTMLParser

from .paragraphs import spaced
from .plain import decode

_BLOCKS = (
    "address,article,aside,blockquote,br,caption,dd,details,div,dl,dt,fieldset,figcaption,figure,"
    "footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,option,p,pre,section,summary,table,tr,ul"
)
# Noncharacters stand in for breaks until the source's own white space has been folded.
_LINE, _CELL = "\ufdd0", "\ufdd1"
_SPACE = re.compile(r"[ \t\r\n\f]+")


def read(data: bytes) -> str:
    return visible_text(decode(data, is_html=True))


def visible_text(html: str) -> str:
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style", "template"], recursive=True)
    if page.body is None:
        return ""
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
