"""What becomes of a file of the user's own data that cannot be opened. It is never overwritten."""

import time
from pathlib import Path

from ..errors import DupfinderError


def set_aside(path: Path) -> DupfinderError:
    """Rename a damaged file, so that a fresh one can take its place."""
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    try:
        path.rename(aside)
    except OSError as error:
        return DupfinderError(f"{path} is damaged and cannot be renamed: {error.strerror}")
    return DupfinderError(f"{path} was damaged, and is kept as {aside.name}")


def too_new(path: Path) -> DupfinderError:
    return DupfinderError(f"{path} is from a newer dupfinder, and is left as it is")
