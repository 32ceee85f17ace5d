"""A clean-up as data: each file that may go, with the copy that stays."""

from dataclasses import dataclass

from ..records import Match
from .safety import Copy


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


@dataclass(frozen=True)
class Plan:
    removals: list[Removal]
    refused: list[tuple[str, str]]  # path and reason
    out_of_view: int  # marked files that are hidden or filtered out, and so stay
    roots: tuple[str, ...]
    protected: frozenset[str]
    decisions: frozenset[int]  # the ids of those that it follows
