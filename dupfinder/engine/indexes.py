"""The numbers that things go by, named so that mypy tells them apart.

A number holds only within what gave it out: one snapshot, or one set of groups. At run time all
these are plain integers and NumPy arrays.
"""

from typing import TYPE_CHECKING, Any, NewType, overload

import numpy as np
from numpy.typing import NDArray

from .arrays import Array

FileId = NewType("FileId", int)  # a file's place in the snapshot, which is sorted by path
FolderId = NewType("FolderId", int)  # a folder's place in the snapshot's tree
ClassId = NewType("ClassId", int)  # files with the same bytes or the same text
GroupId = NewType("GroupId", int)
Row = NewType("Row", int)  # a grouped file's line, counted through all groups
Slot = NewType("Slot", int)  # where the store holds a text's sketch


if TYPE_CHECKING:

    class Numbers[Value: int](np.ndarray[Any, np.dtype[np.int64]]):
        """An array of numbers of one kind. `Rows(array)` says which kind a plain array holds."""

        def __new__(cls, array: Array) -> Numbers[Value]: ...

        @overload  # type: ignore[override]
        def __getitem__(self, at: int, /) -> Value: ...
        @overload
        def __getitem__(self, at: slice | list[int] | Array, /) -> Numbers[Value]: ...
        def __getitem__(self, at: Any, /) -> Any: ...

        def tolist(self) -> list[Value]: ...  # type: ignore[override]

    class Column[Key: int, Value: int](Numbers[Value]):
        """Leads from one kind of number to another, and can be asked only with the first kind."""

        def __new__(cls, array: Array) -> Column[Key, Value]: ...

        @overload  # type: ignore[override]
        def __getitem__(self, at: Key, /) -> Value: ...
        @overload
        def __getitem__(
            self, at: Numbers[Key] | slice | NDArray[np.bool_], /
        ) -> Numbers[Value]: ...
        def __getitem__(self, at: Any, /) -> Any: ...

else:

    class Numbers[Value: int]:
        def __new__(cls, array):
            return array

    class Column[Key: int, Value: int](Numbers[Value]):
        pass


FileIds = Numbers[FileId]
FolderIds = Numbers[FolderId]
ClassIds = Numbers[ClassId]
GroupIds = Numbers[GroupId]
Rows = Numbers[Row]
Slots = Numbers[Slot]
