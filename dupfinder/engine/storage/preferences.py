"""What the window remembers between runs, as one JSON file."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import locations
from ..errors import DupfinderError
from ..paths import is_within
from ..runtime.atomic import replacing
from ..settings import KeepRule, ScanSettings
from .locks import holding
from .stored import set_aside, too_new

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Preferences:
    folders: tuple[str, ...] = ()
    protected: tuple[str, ...] = ()
    recent: tuple[str, ...] = ()
    scan: ScanSettings = field(default_factory=ScanSettings)
    threshold: int = ScanSettings().fingerprint.default_threshold
    keep_rule: KeepRule = KeepRule.BEST
    preferred_folder: str = ""
    watch: bool = True
    notify: bool = True
    separator: str = ","
    theme: str = "system"
    layout: tuple[tuple[str, str], ...] = ()  # the window's own names and values

    def __post_init__(self) -> None:
        self.scan.fingerprint.checked_threshold(self.threshold)

    @property
    def shown_folders(self) -> list[str]:
        """The chosen folders, then the protected ones that lie within or around them."""
        related = (
            other
            for other in self.protected
            if any(is_within(other, one) or is_within(one, other) for one in self.folders)
        )
        return list(dict.fromkeys([*self.folders, *related]))


def preferences_file() -> Path:
    return locations.settings_folder() / "settings.json"


class _Damaged(DupfinderError):
    def __init__(self) -> None:
        super().__init__(f"{preferences_file()} is damaged: open the window to set it aside")


def load_preferences() -> Preferences:
    return _stored_or_set_aside() or Preferences()


def protected_folders() -> tuple[str, ...]:
    """Those that are protected in the window. Raises for as long as that cannot be told."""
    return (_stored() or Preferences()).protected


def save_preferences(now: Preferences, before: Preferences) -> Preferences:
    """Store what changed since `before`, and leave the rest as it is stored. Returns the whole."""
    with holding("settings"):
        stored = _stored_or_set_aside()
        whole = with_changes(stored, now, before) if stored else now
        text = json.dumps({"version": FORMAT_VERSION} | dataclasses.asdict(whole), indent=1)
        try:
            with replacing(locations.private_file(preferences_file())) as file:
                file.write(text.encode())
        except OSError as error:
            raise DupfinderError(f"cannot save {preferences_file()}: {error.strerror}") from None
    return whole


def with_changes(other: Preferences, now: Preferences, before: Preferences) -> Preferences:
    """`other`, with the changes that lead from `before` to `now`."""
    changes = {name: value for name, value in vars(now).items() if value != getattr(before, name)}
    if changes.keys() & {"scan", "threshold"}:
        # A threshold means something only with its number of bits.
        changes |= {"scan": now.scan, "threshold": now.threshold}
    if "protected" in changes:
        added, removed = (
            {*now.protected} - {*before.protected},
            {*before.protected} - {*now.protected},
        )
        changes["protected"] = tuple(sorted({*other.protected} - removed | added))
    return dataclasses.replace(other, **changes)


def _stored_or_set_aside() -> Preferences | None:
    try:
        return _stored()
    except _Damaged:
        raise set_aside(preferences_file()) from None


def _stored() -> Preferences | None:
    path = preferences_file()
    try:
        if not (data := path.read_bytes()):
            return None
        stored = json.loads(data)
        if stored.get("version", FORMAT_VERSION) > FORMAT_VERSION:
            raise too_new(path)
        return _like(Preferences(), stored)
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise DupfinderError(f"cannot read {path}: {error.strerror}") from None
    except ValueError, TypeError, AttributeError:
        raise _Damaged from None


def _like[Value](default: Value, stored: Any) -> Value:
    """A stored value, with the type of its default. Missing fields keep theirs."""
    kind: Any = type(default)
    if dataclasses.is_dataclass(default) and isinstance(stored, dict):
        names = [field.name for field in dataclasses.fields(default) if field.name in stored]
        value = kind(**{name: _like(getattr(default, name), stored[name]) for name in names})
    elif kind is tuple and isinstance(stored, list):
        value = tuple(tuple(item) if isinstance(item, list) else str(item) for item in stored)
    elif isinstance(default, type(stored)):
        value = kind(stored)
    else:
        raise TypeError(f"{stored!r} is no {kind.__name__}")
    return value  # type: ignore[no-any-return]
