"""Lines that say where in a document the text after them stands, such as on slide 3.

They are the reader's words and not the document's, so they are shown but never matched or diffed.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

LABEL = re.compile("^⟦\u00a0(.*)\u00a0⟧$", re.MULTILINE)
SHEET = "Sheet: "
_PAGE_NUMBER = re.compile(r"\W*+\d{0,3}\W*+")


def labelled(label: str, text: str) -> str:
    """Nothing, if there is no text."""
    name = " ".join(label.split())
    return f"⟦\u00a0{name}\u00a0⟧\n{text.strip('\n')}" if text.strip() else ""


def unlabelled(text: str) -> str:
    return LABEL.sub("", text) if "⟦" in text else text


def joined(passages: Iterable[str]) -> str:
    return "\n\n".join(filter(None, passages))


@dataclass
class Margins:
    """What stands around a body of text. One order for all formats makes their texts equal."""

    headers: list[str] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    speaker_notes: list[str] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)  # whose or where, and the text
    answers: list[str] = field(default_factory=list)  # in a form, if their place is not known

    def around(self, body: str, label: str = "") -> str:
        # Each section of a document may repeat its header.
        header, footer = (
            "\n".join(
                dict.fromkeys(one.strip() for one in lines if not _PAGE_NUMBER.fullmatch(one))
            )
            for lines in (self.headers, self.footers)
        )
        return joined(
            [
                labelled("Header", header),
                labelled(label or "Text", body) if label or header else body,
                labelled("Form", "\n".join(self.answers)),
                labelled("Footer", footer),
                labelled("Notes", "\n".join(map(str.strip, self.notes))),
                labelled("Speaker notes", "\n".join(self.speaker_notes)),
                *(labelled(f"Comment {source}", text) for source, text in self.comments),
            ]
        )


def by(author: str | None) -> str:
    return f"by {author}" if author else ""


def tick(is_set: bool) -> str:
    return "☒" if is_set else "☐"
