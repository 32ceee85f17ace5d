"""Marks on whole folders and archives. Each relies on the other folder, which has all its files."""

import os
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..files import Files
from ..runtime.bits import mix
from ..storage.journal import Mark


def key_of(folder: str) -> str:
    return os.path.join(folder, "")


def is_folder_key(path: str) -> bool:
    return path.endswith(os.sep)


def folder_mark(table: Files, folder: str, other: str) -> Mark:
    return Mark(_fingerprint(table, folder), other)


def standing_marks(table: Files, marks: Mapping[str, Mark]) -> dict[str, str]:
    """The marked folders that hold what they held then, each with the one that it relies on."""
    folders = ((os.path.dirname(key), mark) for key, mark in marks.items())
    return {
        folder: mark.kept for folder, mark in folders if _fingerprint(table, folder) == mark.digest
    }


def keys_above(marks: Mapping[str, Mark], paths: Iterable[str]) -> Iterator[str]:
    """Of the marks that would take these files along."""
    for folder in paths if marks else ():
        while folder != os.path.dirname(folder):
            if key_of(folder) in marks:
                yield key_of(folder)
            folder = os.path.dirname(folder)


def _fingerprint(table: Files, path: str) -> str:
    """A folder goes by its files' digests and sizes. An archive may have no digest."""
    if (file := table.find(path)) is not None:
        return f"{table.items['size'][file]} {table.items['modified'][file]}"
    files = table.below(path)
    sizes = table.items["size"][files].astype(np.uint64)
    return f"{len(sizes)} {mix(table.short_digests[files] + sizes).sum()}"
