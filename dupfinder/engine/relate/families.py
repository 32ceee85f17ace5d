"""The sets of texts that pairs connect. No group reaches beyond one, so each is gathered alone.

That keeps its sketches in the processor's cache, and lets the cores share the work.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, bounds_of
from ..runtime.kernels import I64, helper, kernel
from .pairs import Pairs


class Families(NamedTuple):
    """Family after family. Within one, the closest pairs still come first."""

    pairs: Array
    pair_bounds: Array
    texts: Array
    text_bounds: Array


def families_of(pairs: Pairs) -> Families:
    first, second = pairs.unpacked()
    of_text = connected(len(pairs.texts), first, second)
    sizes = np.bincount(of_text)
    texts = np.flatnonzero(sizes[of_text] > 1)
    return Families(
        _sorted_by(of_text[first], pairs.packed, len(sizes)),
        bounds_of(np.bincount(of_text[first], minlength=len(sizes))[sizes > 1]),
        _sorted_by(of_text[texts], texts, len(sizes)),
        bounds_of(sizes[sizes > 1]),
    )


def connected(count: int, first: Array, second: Array) -> Array:
    """For each of so many things, the lowest that these pairs connect it with."""
    lowest = np.arange(count)
    _connect(first.astype(np.int64, copy=False), second.astype(np.int64, copy=False), lowest)
    return lowest


def _sorted_by(keys: Array, values: Array, count: int) -> Array:
    """Stable, and several times quicker than argsort. Keys are below `count`."""
    ordered = np.empty_like(values)
    starts = bounds_of(np.bincount(keys, minlength=count))
    _distribute(keys, values.view(np.int64), starts, ordered.view(np.int64))
    return ordered


@kernel
def _distribute(keys: I64, values: I64, starts: I64, ordered: I64) -> None:
    for at in range(len(keys)):
        ordered[starts[keys[at]]] = values[at]
        starts[keys[at]] += 1


@helper
def _root(parents: I64, thing: Any) -> Any:
    while parents[thing] != thing:
        parents[thing] = parents[parents[thing]]
        thing = parents[thing]
    return thing


@kernel
def _connect(first: I64, second: I64, parents: I64) -> None:
    for at in range(len(first)):
        a, b = _root(parents, first[at]), _root(parents, second[at])
        parents[max(a, b)] = min(a, b)
    for thing in range(len(parents)):
        parents[thing] = parents[parents[thing]]
