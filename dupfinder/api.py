"""`dupfinder.scan`: the job of the `scan` command, from Python."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from .engine import (
    DEFAULT_EXCLUSIONS,
    DEFAULT_SHINGLE_SIZES,
    DupfinderError,
    FingerprintSettings,
    Groups,
    Library,
    Progress,
    ScanSettings,
    advised,
    make_groups,
    read_word_weights,
    resolve_folders,
)

__all__ = ["DupfinderError", "scan", "scan_settings"]

Path = str | os.PathLike[str]


def scan(
    folders: Path | Iterable[Path],
    *,
    threshold: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Groups:
    """Scan folders and return their groups, each a list of files with its reference first.

    `options` are those of `scan_settings`. Raises DupfinderError for a folder that cannot be
    scanned or a setting that is out of range.
    """
    settings = scan_settings(**options)
    threshold = settings.fingerprint.checked_threshold(threshold)
    roots = resolve_folders([folders] if isinstance(folders, str | os.PathLike) else folders)
    snapshot = Library(roots, settings, use_cache=cache).refresh(None, progress)
    return advised(make_groups(snapshot, threshold))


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
