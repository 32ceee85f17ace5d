"""Each grouped file's closest relation."""

import numpy as np

from ..arrays import classify, lookup
from ..indexes import Rows
from ..runtime.bits import sets_by
from .groups import Groups


def closest_rows(groups: Groups) -> Rows:
    """For each row, another of its group: with its bytes if there is one, and so on outwards."""
    snapshot, files, rows = groups.snapshot, groups.files, np.arange(len(groups.files))
    group, texts = groups.group_of_row, snapshot.classes.of_file[files]
    references = groups.bounds[group]
    closest = references + (references == rows)

    keys, first_rows = np.unique(texts * len(groups) + group, return_index=True)
    nearest = lookup(keys, snapshot.nearest[texts] * len(groups) + group)
    closest[nearest >= 0] = first_rows[nearest[nearest >= 0]]
    for kind in (
        snapshot.classes.of_file,
        snapshot.kin,
        snapshot.proofs.same,
        snapshot.classes.same_bytes,
    ):
        sets, first, sizes = classify(sets_by(group, np.asarray(kind)[files]))
        second, later = np.zeros_like(first), np.flatnonzero(first[sets] != rows)[::-1]
        second[sets[later]] = later
        closest = np.where(
            sizes[sets] > 1, np.where(first[sets] == rows, second[sets], first[sets]), closest
        )
    return Rows(closest)
