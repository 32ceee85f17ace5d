"""A merge as data."""

import os
import shutil
from dataclasses import dataclass

from ..cleanup.plan import Plan
from ..errors import DupfinderError
from ..wording import size_text

_RESERVE_BYTES = 16 << 20  # for folders, and the rounding of files to blocks


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file, or a unit's whole folder, that the target lacks."""

    source: str
    target: str
    size: int
    files: int | None  # in it, if it is a folder
    is_copy: bool  # since the source is protected
    clashes: bool  # another has its place, so both are kept and its name says where it is from

    @property
    def count(self) -> int:
        return 1 if self.files is None else self.files


@dataclass(frozen=True)
class MergePlan:
    target: str
    arrivals: list[Arrival]
    leftovers: Plan  # what the target has, or will have. Its `refused` are left where they are.

    @property
    def room_needed(self) -> int:
        """For what cannot just be renamed."""
        drive = os.stat(self.target).st_dev
        folders = {os.path.dirname(one.source) for one in self.arrivals}
        near = {one for one in folders if os.path.isdir(one) and os.stat(one).st_dev == drive}
        return sum(
            one.size
            for one in self.arrivals
            if one.is_copy or os.path.dirname(one.source) not in near
        )

    def check_room(self) -> None:
        try:
            needed, free = self.room_needed, shutil.disk_usage(self.target).free
        except OSError as error:
            raise DupfinderError(f"cannot merge into {self.target}: {error.strerror}") from None
        if needed and needed + min(needed, _RESERVE_BYTES) > free:
            sizes = f"{size_text(needed)} must be copied there, and {size_text(free)} is free"
            raise DupfinderError(f"there is not enough room in {self.target}: {sizes}")
