"""What a reader returns."""

import datetime
from collections.abc import Iterable
from typing import NamedTuple, Self

import xxhash

from ..outcomes import Extra


class Member(NamedTuple):
    """A file within the document, such as an attachment."""

    name: str
    size: int
    digest: int  # as that of a file with these bytes

    @classmethod
    def of(cls, name: str, blocks: Iterable[bytes]) -> Self:
        digest, size = xxhash.xxh3_128(), 0
        for block in blocks:
            digest.update(block)
            size += len(block)
        return cls(name, size, digest.intdigest())


class Document(NamedTuple):
    """Its text has labels (see labels.py).

    The dates are those that the document itself gives, which copying does not change.
    """

    text: str | Iterable[str] = ""  # in parts only if it is plain, and very long
    created: datetime.datetime | None = None
    edited: datetime.datetime | None = None
    extras: Extra = Extra.NONE
    members: tuple[Member, ...] = ()
    author: str = ""  # who saved it last, or else who wrote it
    body: int = 0  # a digest of its text without stamps, or 0
    format: int = 0  # its row in FORMATS, which its reader need not know

    @property
    def parts(self) -> Iterable[str]:
        return [self.text] if isinstance(self.text, str) else self.text


def date_from(text: str | None) -> datetime.datetime | None:
    """From ISO 8601. Documents may hold anything there."""
    try:
        return datetime.datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
