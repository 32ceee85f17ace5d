"""Clusters of texts, for kernels: joining them, and finding a member that matches all the others.

`clusters` has a row for each text. A cluster is a linked list. It goes by its first member, whose
row describes it. `texts` is what `are_a_match` goes by.
"""

from typing import Any

import numpy as np

from ..runtime.bits import hamming, mix, u64
from ..runtime.kernels import I64, U64, I32Rows, helper, inlined
from .closeness import are_a_match, by_distance_alone

COLUMNS = 6
CLUSTER, NEXT, SIZE, CENTRE, _LAST, _FARTHEST = range(COLUMNS)

# Up to this size every member of a union is tried as its centre, and up to the next some are.
EXHAUSTIVE, THOROUGH = 64, 1024
_SAMPLE = 24
_RANK_BITS = 44


@helper
def isolate(clusters: I32Rows, text: Any) -> None:
    for column in (CLUSTER, CENTRE, _LAST, _FARTHEST):
        clusters[text, column] = text
    clusters[text, NEXT], clusters[text, SIZE] = -1, 1


@helper
def absorb(clusters: I32Rows, cluster: Any, other: Any) -> None:
    clusters[clusters[cluster, _LAST], NEXT] = other
    clusters[cluster, _LAST] = clusters[other, _LAST]
    clusters[cluster, SIZE] += clusters[other, SIZE]
    while other >= 0:
        clusters[other, CLUSTER] = cluster
        other = clusters[other, NEXT]


@helper
def larger_first(clusters: I32Rows, x: Any, y: Any) -> tuple[Any, Any]:
    """The clusters of two texts."""
    a, b = np.int64(clusters[u64(x), CLUSTER]), np.int64(clusters[u64(y), CLUSTER])
    return (b, a) if a != b and clusters[a, SIZE] < clusters[b, SIZE] else (a, b)


@helper
def is_new_try(tried: U64, first: Any, second: Any, size: Any) -> bool:
    """Many pairs join the same two clusters, so the latest tries are noted in a hash table."""
    key = mix(mix(mix(u64(first)) + u64(second)) + u64(size))
    place = key & u64(len(tried) - 1)
    is_new, tried[place] = tried[place] != key, key
    return bool(is_new)


@helper
def covers(clusters: I32Rows, texts: Any, centre: Any, a: Any, b: Any) -> bool:
    """Whether a text matches every member of two clusters, which may be the same one."""
    quick = by_distance_alone(texts)
    if not are_a_match(quick, centre, np.int64(clusters[a, _FARTHEST])):
        return False
    for test in (quick, texts):
        if not _matches_all(clusters, test, centre, b):
            return False
        if a != b and not _matches_all(clusters, test, centre, a):
            return False
    return True


@inlined
def _matches_all(clusters: I32Rows, texts: Any, centre: Any, cluster: Any) -> bool:
    # The member that was too far last time is likely to be so again, so it comes first.
    member, following = np.int64(clusters[cluster, _FARTHEST]), cluster
    if clusters[cluster, SIZE] == 1:
        following = -1
    while member >= 0:
        if member != centre and not are_a_match(texts, centre, member):
            clusters[cluster, _FARTHEST] = member
            return False
        member = following
        following = np.int64(clusters[member, NEXT]) if member >= 0 else -1
    return True


@helper
def any_centre(clusters: I32Rows, texts: Any, a: Any, b: Any) -> Any:
    """A member of either cluster that matches all of both, or -1."""
    for cluster in (a, b):
        member = cluster
        while member >= 0:
            if covers(clusters, texts, member, a, b):
                return member
            member = clusters[member, NEXT]
    return -1


@inlined
def common_centre(clusters: I32Rows, tried: U64, texts: Any, x: Any, y: Any) -> Any:
    """A centre for the clusters of two texts, or -1."""
    a, b = larger_first(clusters, x, y)
    size = clusters[a, SIZE] + clusters[b, SIZE]
    if is_new_try(tried, a, b, size):
        for own, other in ((a, b), (b, a)):
            if covers(clusters, texts, np.int64(clusters[own, CENTRE]), other, other):
                return np.int64(clusters[own, CENTRE])
        if size <= EXHAUSTIVE:
            return any_centre(clusters, texts, a, b)
    if EXHAUSTIVE < size <= THOROUGH:
        # These two lie between the clusters.
        for end in (x, y):
            if is_new_try(tried, end, a + b, -size) and covers(clusters, texts, end, a, b):
                return end
    return -1


@helper
def recentre(clusters: I32Rows, texts: Any, rank: I64, cluster: Any) -> None:
    """Of the members that can be the centre, take the closest to a sample of the others."""
    prints, known, best, member = texts[0], clusters[cluster, CENTRE], 1 << 62, cluster
    while member >= 0:
        spread, other, sampled = 0, cluster, 0
        while other >= 0 and sampled < _SAMPLE:
            # In a large cluster, being in the sample must not count as being close to it.
            if other != member:
                spread += hamming(prints, member, other)
                sampled += 1
            other = clusters[other, NEXT]
        score = (spread << _RANK_BITS) - rank[member]
        if score < best and (member == known or covers(clusters, texts, member, cluster, cluster)):
            best, clusters[cluster, CENTRE] = score, member
        member = clusters[member, NEXT]
