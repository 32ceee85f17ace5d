"""How files relate to each other: one pair as a record, or many as columns."""

from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Array
from ..records import Match


class Relations(NamedTuple):
    match: Array
    distance: Array  # between their SimHashes, in bits
    similarity: Array  # the estimated overlap of their shingles, in whole percent


@dataclass(frozen=True)
class Relation:
    """`match` says how close two files are. Whether one may go is for the safety rule to say."""

    match: Match
    distance: int
    similarity: int
    first_in_second: int  # the estimated share of its shingles, in whole percent
    second_in_first: int
    has_same_words: bool
    are_the_same: bool  # provably, so that either makes the other spare
    differs: tuple[str, ...]  # what besides words does, as far as that is known


def shares(similarity: int, first: int, second: int) -> tuple[int, int]:
    """How much of each text is in the other, from their overlap and their numbers of shingles."""
    if similarity == 100:
        return 100, 100
    shared = min(similarity / (100 + similarity) * (first + second), first, second)
    # An estimate never claims the whole.
    return min(round(100 * shared / first), 99), min(round(100 * shared / second), 99)
