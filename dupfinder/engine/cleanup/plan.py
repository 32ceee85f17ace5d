"""A clean-up as data: each file that may go, with the copy that stays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..records import Match
from .safety import Copy
from .trees import joint_digest


class Part(NamedTuple):
    """A folder's file and its copy that stays, or an archive and the copy of a member."""

    item: Copy
    kept: Copy


@dataclass(frozen=True, slots=True)
class Removal:
    item: Copy
    kept: Copy
    size: int
    match: Match
    similarity: int
    is_spare: bool  # the copy that stays provably holds all that it holds, and it is in no unit
    differs: tuple[str, ...]  # besides words
    are_the_same: bool
    unit: str  # the one that needs it, in words
    # Of a folder or an archive, which goes as one thing. Its `kept` only names the other folder.
    parts: tuple[Part, ...] | None = None
    is_folder: bool = False

    @property
    def files(self) -> int:
        return len(self.parts) if self.is_folder and self.parts is not None else 1

    @classmethod
    def of_spare(
        cls,
        item: Copy,
        kept: Copy,
        size: int,
        parts: Iterable[Part] | None = None,
        is_folder: bool = False,
    ) -> Self:
        """Whose bytes stay."""
        inner = None if parts is None else tuple(parts)
        return cls(item, kept, size, Match.IDENTICAL, 100, True, (), True, "", inner, is_folder)

    @classmethod
    def of_folder(cls, folder: str, other: str, size: int, parts: Sequence[Part]) -> Self:
        digest = joint_digest((path[len(folder) + 1 :], digest) for (path, digest), _ in parts)
        return cls.of_spare(Copy(folder, digest), Copy(other, ""), size, parts, is_folder=True)


@dataclass(frozen=True)
class Plan:
    removals: list[Removal]
    refused: list[tuple[str, str]]  # path and reason
    out_of_view: int  # marked files that are hidden or filtered out, and so stay
    roots: tuple[str, ...]
    protected: frozenset[str]
    decisions: frozenset[int]  # the ids of those that it follows
