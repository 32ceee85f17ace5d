"""Stamps: lines that stand on every page, as "Downloaded by…" and "Confidential" do."""

import re

import xxhash

from .labels import LABEL, unlabelled

_PAGE_NUMBER = re.compile(r"^(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?\b|\b(\d+)(?: ?(?:of|/) ?\d+)?$")
_MARGINS = ("Header", "Footer")
_LEAST_BODY = 2 / 3  # of the text; where more is repeated, the pages are a form and not stamped


def body_digest(pages: list[str]) -> int:
    """Equal for documents that differ only in their stamps. 0 if that cannot be told."""
    if len(pages) < 2:
        return 0
    lines = [
        [line for text in unlabelled(page).splitlines() if (line := " ".join(text.split()))]
        for page in pages
    ]
    spellings = [[_spellings(line, at) for line in page] for at, page in enumerate(lines, 1)]
    stamps = set.intersection(*({one for line in page for one in line} for page in spellings))
    body = "".join(line[0] for page in spellings for line in page if stamps.isdisjoint(line))
    if len(body) < _LEAST_BODY * sum(len(line) for page in lines for line in page):
        return 0
    return _digest(body)


def digest_within_margins(text: str) -> int:
    """Of a text without its headers and footers, or 0 if it has none."""
    first, *rest = LABEL.split(text) if "⟦" in text else [text]
    labels, passages = rest[::2], rest[1::2]
    body = [one for label, one in zip(labels, passages, strict=True) if label not in _MARGINS]
    return _digest("".join([first, *body])) if len(body) < len(passages) else 0


def _digest(text: str) -> int:
    return xxhash.xxh3_64_intdigest("".join(text.split()).encode(errors="surrogatepass"))


def _spellings(line: str, page: int) -> tuple[str, ...]:
    """The line, and if it has the page's number at one end, the line without that."""
    if not (line[0].isdigit() or line[-1].isdigit() or line.startswith(("page", "Page"))):
        return (line,)
    number = str(page)
    return line, _PAGE_NUMBER.sub(lambda n: "" if number in n.groups() else n[0], line.lower())
