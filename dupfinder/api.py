"""`dupfinder.scan`: the job of the `scan` command, from Python."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, overload

from .engine import (
    DEFAULT_EXCLUSIONS,
    DEFAULT_SHINGLE_SIZES,
    DupfinderError,
    FingerprintSettings,
    Groups,
    Library,
    Progress,
    ScanSettings,
    SettingsError,
    advised,
    make_groups,
    read_word_weights,
    resolve_folders,
)
lazy from .engine import FolderFinder, FolderMatch, OnlyHere, Review, Viewpoint, only_here

__all__ = ["DupfinderError", "scan", "scan_settings"]

Path = str | os.PathLike[str]
Folders = Path | Iterable[Path]


REPORTS = ("files", "folders", "unique")


@overload
def scan(folders: Folders, *, report: Literal["files"] = "files", **options: Any) -> Groups: ...
@overload
def scan(folders: Folders, *, report: Literal["folders"], **options: Any) -> list[FolderMatch]: ...
@overload
def scan(folders: Folders, *, report: Literal["unique"], **options: Any) -> list[OnlyHere]: ...
def scan(
    folders: Folders,
    *,
    report: str = "files",
    threshold: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Groups | list[FolderMatch] | list[OnlyHere]:
    """Scan folders and return their groups, each a list of files with its reference first.

    With another `report`, return its rows. `options` are those of `scan_settings`. Raises
    DupfinderError for a folder that cannot be scanned or a setting that is out of range.
    """
    settings = for_report(report, scan_settings(**options))
    threshold = settings.fingerprint.checked_threshold(threshold)
    roots = resolve_folders([folders] if isinstance(folders, str | os.PathLike) else folders)
    snapshot = Library(roots, settings, use_cache=cache).refresh(None, progress)
    if report == "unique":
        return only_here(snapshot)
    if report == "folders":
        view = Review().view(snapshot, Viewpoint(threshold))
        return FolderFinder(cache).view(view, progress or Progress()).matches.records()
    return advised(make_groups(snapshot, threshold))


def for_report(report: str, settings: ScanSettings) -> ScanSettings:
    """Only the files report needs any text to be read."""
    if report not in REPORTS:
        raise SettingsError(f"the report must be one of {', '.join(REPORTS)}, not {report!r}")
    return settings if report == "files" else replace(settings, exact_only=True)


def scan_settings(
    *,
    bits: int = FingerprintSettings.bits,
    shingle_unit: str = FingerprintSettings.shingle_unit,
    shingle_size: int | None = None,
    weights: str = FingerprintSettings.weights,
    word_weights: Path | Mapping[str, float] | None = None,
    hash: str = FingerprintSettings.hash,
    exact_only: bool = False,
    exclude: str | Iterable[str] = (),
    default_excludes: bool = True,
    types: str | Iterable[str] = (),
    min_size: int = 0,
    max_size: int = 0,
) -> ScanSettings:
    """Settings from options that are named as the command's are."""
    if isinstance(word_weights, str | os.PathLike):
        word_weights = dict(read_word_weights(os.fspath(word_weights)))
    if shingle_size is None:
        shingle_size = DEFAULT_SHINGLE_SIZES.get(shingle_unit, 0)
    weighted = tuple(sorted((word_weights or {}).items()))
    fingerprint = FingerprintSettings(bits, shingle_unit, shingle_size, weights, hash, weighted)
    exclusions = (DEFAULT_EXCLUSIONS if default_excludes else ()) + _several(exclude)
    return ScanSettings(fingerprint, exact_only, exclusions, _several(types), min_size, max_size)


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)
