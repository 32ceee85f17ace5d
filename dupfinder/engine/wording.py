"""Users' text, sizes and times, made fit to show."""

import datetime
import re

# Characters that would break a line, move a terminal's cursor or reverse what follows.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_YEARS_2_TO_9998 = -62_100_000_000, 253_370_000_000


def escape_bytes(text: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, as in \\xfc."""
    return text if text.isascii() else _SURROGATES.sub(_spell_surrogate, text)


def printable(text: str) -> str:
    """A name or path on one line, with nothing hidden in it."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], escape_bytes(text))


def size_text(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} B"
    for unit in ("KB", "MB", "GB"):
        size /= 1000
        if size < 999.5:
            return f"{size:.{size < 9.95:d}f} {unit}"
    return f"{size / 1000:,.1f} TB"


def _spell_surrogate(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else f"\\u{code:04x}"


def local_time(seconds: float) -> datetime.datetime:
    """A file time in the local zone, or in UTC where the system has no zone for such a date."""
    earliest, latest = _YEARS_2_TO_9998
    since = datetime.timedelta(seconds=min(max(seconds // 1, earliest), latest))
    moment = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC) + since
    try:
        return moment.astimezone()
    except OSError, OverflowError:
        return moment
