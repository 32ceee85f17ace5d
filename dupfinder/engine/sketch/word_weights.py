"""A user's word weights: one word and its weight on each line."""

import csv
import re
from pathlib import Path

from ..errors import SettingsError
from ..formats.plain import decode
from ..settings import MAX_WORD_WEIGHT

_MAX_BYTES = 16 << 20
_TITLE_LINES = 20
_SEPARATORS = " \t\u00a0,;:=|"
_FIELDS = re.compile(rf"([^{_SEPARATORS}]+)[{_SEPARATORS}]+([^{_SEPARATORS.replace(',', '')}]+)")
_NUMBER = re.compile(r"\+?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def read_word_weights(path: str | Path) -> tuple[tuple[str, float], ...]:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise SettingsError(f"{path} is over the limit of {_MAX_BYTES >> 20} MB for word weights")
    try:
        return parse_word_weights(decode(data))
    except SettingsError as error:
        raise SettingsError(f"{path}, {error}") from None


def parse_word_weights(text: str) -> tuple[tuple[str, float], ...]:
    """Takes spaces, tabs, commas or semicolons between the two, # comments and a header row."""
    weights: dict[str, float] = {}
    header = 0
    for number, line in enumerate(_named_columns(text.splitlines()), 1):
        line = line.partition("#")[0].replace('"', "").strip(_SEPARATORS + "\x1a")
        if not line or line.lower() == "sep":
            continue
        fields = _FIELDS.fullmatch(line)
        if fields and not weights and not header and not any(map(str.isdigit, fields[2])):
            header = number
            continue
        if not fields or not _NUMBER.fullmatch(fields[2]):
            raise _not_understood(number, line)
        word, written = fields[1].casefold(), fields[2]
        if re.fullmatch(r"[1-9]\d*,\d{3}", written):
            raise SettingsError(f"line {number}: {written} is ambiguous; write it without a comma")
        weight = float(written.replace(",", "."))
        if weight > MAX_WORD_WEIGHT:
            raise _not_understood(number, line)
        if weights.setdefault(word, weight) != weight:
            raise SettingsError(f"line {number}: {word!r} already has another weight")
    if header and not weights:
        raise _not_understood(header, text.splitlines()[header - 1])
    return tuple(sorted(weights.items()))


def _named_columns(lines: list[str]) -> list[str]:
    """Of a table with the headings "word" and "weight", those two columns."""
    for at, line in enumerate(lines[:_TITLE_LINES]):
        for separator in ",;\t":
            headings = [cell.strip(' "').lower() for cell in line.split(separator)]
            if "word" in headings and "weight" in headings:
                word, weight = headings.index("word"), headings.index("weight")
                rows = csv.reader(lines[at + 1 :], delimiter=separator)
                try:
                    cells = [row[word : word + 1] + row[weight : weight + 1] for row in rows]
                except csv.Error as error:
                    raise SettingsError(f"line {at + 1 + rows.line_num}: {error}") from None
                return [""] * at + ["word weight", *map("\t".join, cells)]
    return lines


def _not_understood(number: int, line: str) -> SettingsError:
    return SettingsError(
        f"line {number}: expected a word and a weight from 0 to {MAX_WORD_WEIGHT}, "
        f"such as 'draft 0.5', not {line[:60]!r}"
    )
