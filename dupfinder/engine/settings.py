"""What to scan, how to fingerprint it, and which copy to keep."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from .errors import SettingsError

BIT_WIDTHS = (64, 128, 256, 512)
SHINGLE_UNITS = ("word", "char")
WEIGHTINGS = ("uniform", "count", "log", "tfidf")
HASHES = ("fast", "xxh3", "md5", "sha1")

DEFAULT_SHINGLE_SIZES = {"word": 3, "char": 9}
MAX_SHINGLE_SIZE = 1000
MAX_WORD_WEIGHT = 1000

_DEFAULT_THRESHOLDS = {64: 14, 128: 32, 256: 66, 512: 132}

# What systems leave lying about. It does not make one folder differ from another.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_OF_PROGRAMS = (
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    "__pycache__",
    ".venv",
    "venv",
    "has:pyvenv.cfg",
)
_TRASHES = (
    ".Trash",
    ".Trash-*",
    ".Trashes",
    "$RECYCLE.BIN",
    ".local/share/Trash",
    "System Volume Information",
)
_PACKAGES, _LOCKS = ("*.app", "*.photoslibrary"), ("~$*", ".~lock.*#", ".*.swp")
DEFAULT_EXCLUSIONS = (*_OF_PROGRAMS, *_TRASHES, *_PACKAGES, *_LOCKS, *LITTER)
# A merge compares the rest too, so that a project can be told from its copy.
MERGE_EXCLUSIONS = (*_TRASHES, *_LOCKS, *LITTER)


class KeepRule(StrEnum):
    BEST = "best"
    NEWEST = "newest"
    OLDEST = "oldest"
    MOST_WORDS = "most-words"
    SHORTEST_PATH = "shortest-path"
    PREFERRED_FOLDER = "preferred-folder"


@dataclass(frozen=True)
class FingerprintSettings:
    bits: int = 256
    shingle_unit: str = "word"
    shingle_size: int = DEFAULT_SHINGLE_SIZES["word"]
    weights: str = "uniform"
    hash: str = "fast"
    word_weights: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("bits", self.bits, BIT_WIDTHS),
            ("the shingle unit", self.shingle_unit, SHINGLE_UNITS),
            ("weights", self.weights, WEIGHTINGS),
            ("the hash", self.hash, HASHES),
        ):
            if value not in choices:
                listed = ", ".join(map(str, choices))
                raise SettingsError(f"{name} must be one of {listed}, not {value!r}")
        if self.shingle_size not in range(1, MAX_SHINGLE_SIZE + 1):
            raise SettingsError(f"the shingle size must be from 1 to {MAX_SHINGLE_SIZE}")
        for word, weight in self.word_weights:
            if not 0 <= weight <= MAX_WORD_WEIGHT:
                raise SettingsError(f"the weight of {word!r} must be from 0 to {MAX_WORD_WEIGHT}")

    @property
    def default_threshold(self) -> int:
        return _DEFAULT_THRESHOLDS[self.bits]

    @property
    def max_threshold(self) -> int:
        """The slider's end. Beyond it, texts share too little to be found reliably."""
        return self.bits * 5 // 16

    def checked_threshold(self, threshold: int | None) -> int:
        if threshold is None:
            return self.default_threshold
        if threshold not in range(self.max_threshold + 1):
            raise SettingsError(
                f"the threshold must be from 0 to {self.max_threshold} at {self.bits} bits"
            )
        return threshold

    def rescaled(self, threshold: int, old: FingerprintSettings) -> int:
        """The threshold that is as strict with these bits as `threshold` was with the old ones."""
        if threshold == old.default_threshold:
            return self.default_threshold
        return round(threshold * self.bits / old.bits)

    def overlap_at(self, distance: int) -> float:
        """The shingle overlap (Jaccard) at which two texts of one length are this far apart."""
        cosine = math.cos(math.pi * distance / self.bits)
        return cosine / (2 - cosine)


@dataclass(frozen=True)
class ScanSettings:
    fingerprint: FingerprintSettings = field(default_factory=FingerprintSettings)
    exact_only: bool = False
    exclusions: tuple[str, ...] = DEFAULT_EXCLUSIONS
    types: tuple[str, ...] = ()  # extensions to scan; empty for all
    min_size: int = 0
    max_size: int = 0  # 0 for no limit

    def __post_init__(self) -> None:
        if min(self.min_size, self.max_size) < 0 or 0 < self.max_size < self.min_size:
            raise SettingsError("the smallest size must be from 0 up to the largest")
