"""What reading a file can come to. Workers import this, so it needs no NumPy."""

from enum import IntEnum, IntFlag, auto


class Status(IntEnum):
    """What became of a file. The first stage to settle it leaves the later ones nothing to do."""

    UNREAD = 0  # left to a later stage
    TEXT = 1
    # Compared by bytes only:
    BINARY = 2
    NO_TEXT = 3
    PROTECTED = 4
    DAMAGED = 5
    TOO_LARGE = 6
    # Skipped:
    UNREADABLE = 7
    EXCLUDED = 8
    LINK = 9
    EMPTY = 10
    ONLINE_ONLY = 11
    SPECIAL = 12

    @property
    def skipped(self) -> bool:
        return self >= Status.UNREADABLE

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Status.TEXT: "compared as text",
    Status.BINARY: "not read as a document",
    Status.NO_TEXT: "no text (a scan or pictures)",
    Status.PROTECTED: "password-protected",
    Status.DAMAGED: "damaged",
    Status.TOO_LARGE: "too large",
    Status.UNREADABLE: "unreadable",
    Status.EXCLUDED: "excluded",
    Status.LINK: "link",
    Status.EMPTY: "empty",
    Status.ONLINE_ONLY: "online-only",
    Status.SPECIAL: "not a regular file",
}


class NoText(Exception):
    """A file's text cannot be had. `status` says why."""

    def __init__(self, status: Status, detail: str = "") -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return f"{self.status.reason}: {self.detail}" if self.detail else self.status.reason


class Interrupted(NoText):
    """The file may not be at fault, so this outcome is not remembered."""


class Extra(IntFlag):
    """What a document holds besides words. A flag that is not set proves nothing."""

    NONE = 0
    PICTURES = auto()
    CHARTS = auto()
    FORMULAS = auto()
    COMMENTS = auto()
    TRACKED_CHANGES = auto()
    FORM = auto()
    LINKS = auto()
    BOOKMARKS = auto()
    ATTACHMENTS = auto()
    MACROS = auto()
    SIGNATURE = auto()
    SHEET_NAMES = auto()
    CELLS = auto()
    SPACING = auto()

    @property
    def label(self) -> str:
        """Of a single flag, as in "pictures differ"."""
        return _LABELS.get(self) or str(self.name).lower().replace("_", " ")

    def counted(self, count: int) -> str:
        one, many = _NOUNS.get(self) or (f"a {self.label.removesuffix('s')}", self.label)
        return one if count == 1 else f"{count:,} {many}"


_LABELS = {
    Extra.FORM: "form fields",
    Extra.MACROS: "macros or scripts",
    Extra.SIGNATURE: "a signature",
    Extra.CELLS: "places of cells",
}
_NOUNS = {
    Extra.COMMENTS: ("a note", "notes"),
    Extra.ATTACHMENTS: ("an attachment", "attachments"),
    Extra.MACROS: ("a macro or script", "macros or scripts"),
    Extra.SIGNATURE: ("a signature", "signatures"),
    Extra.CELLS: ("the places of its cells", ""),
    Extra.SPACING: ("its spacing", ""),
}
