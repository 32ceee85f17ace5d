"""The files whose bytes no other of the chosen folders has: what is not backed up yet."""

import datetime
from dataclasses import dataclass

import numpy as np

from ..arrays import varies
from ..indexes import FileIds
from ..outcomes import Status
from ..relate.snapshot import Snapshot
from ..wording import local_time
from .archives import Archives
from .holdings import Holdings


@dataclass(frozen=True, slots=True)
class OnlyHere:
    path: str
    size: int
    modified: datetime.datetime


def only_here(snapshot: Snapshot) -> list[OnlyHere]:
    """A file that cannot be read is among them, and a member of an archive is nobody's backup."""
    table, root_of = snapshot.files, np.zeros(len(snapshot.files), np.int64)
    # Of nested folders the inner one comes later, and takes its files.
    for number, root in enumerate(snapshot.roots):
        root_of[table.below(root)] = number
    is_file = np.isin(table.items["status"], [Status.UNREAD, Status.EMPTY])
    files = FileIds(
        np.flatnonzero(is_file & ~varies(Holdings(snapshot, Archives()).contents, root_of))
    )
    seconds, moment = np.unique(table.items["modified"][files] // 1, return_inverse=True)
    times = np.array(list(map(local_time, seconds.tolist())), object)[moment].tolist()
    return list(
        map(
            OnlyHere, table.paths_of(files), table.items["size"][files].tolist(), times, strict=True
        )
    )
