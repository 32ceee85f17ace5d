"""All that one file holds, as digests."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import xxhash

from ..outcomes import Extra


@dataclass
class Inventory:
    whole: int = 0  # equal only for files that are the same
    things: dict[Extra, list[int]] = field(default_factory=dict)
    pages: list[int] = field(default_factory=list)  # as they look

    def count(self, *values: bytes | str | int) -> None:
        """Make these part of what must be equal, in this order."""
        for value in values:
            self.whole = digest(value, self.whole)

    def name(self, extra: Extra, things: Iterable[bytes | str | int]) -> None:
        """Note things that a difference can be named after. That does not make them count."""
        if digests := list(map(digest, things)):
            self.things.setdefault(extra, []).extend(digests)


def digest(value: bytes | str | int, seed: int = 0) -> int:
    data = value if isinstance(value, bytes) else str(value).encode(errors="surrogatepass")
    return xxhash.xxh3_64_intdigest(data, seed)
