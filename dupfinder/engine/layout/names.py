"""The marks in a name: "Lease v2 (1).docx" is a copy of version 2 of "lease"."""

import functools
import re
import unicodedata
from collections.abc import Container
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple


class Stage(IntEnum):
    """Within one version number, in order."""

    OLD = 0
    DRAFT = 1
    NONE = 2
    REVISED = 3
    CLEAN = 4
    FINAL = 5
    SIGNED = 6


class Name(NamedTuple):
    title: str  # without the marks, the extension, letter case and punctuation
    version: int = 0  # higher for a later one, or 0 if it has no such mark
    is_copy: bool = False
    is_numbered: bool = False  # as a browser does, whether or not the files are related
    is_conflict: bool = False  # two edits of one file, which a sync program has both kept


_STAGES = {
    Stage.OLD: "old$|alt$|ancien$|previous$|superseded",
    Stage.DRAFT: "draft|entwurf|brouillon|borrador|bozza|rascunho|черновик|草稿|下書き|초안",
    Stage.REVISED: "redlined?|blackline|markup|tracked|comments$|reviewed|revised|edited|updated"
    "|new$|neu$|überarbeitet|révisé",
    Stage.CLEAN: "clean",
    Stage.FINAL: "finale?|endgültig|definitiv[oa]?|définitif|最终版?|最終版?|최종",
    Stage.SIGNED: "signed|executed|unterschrieben|signé|firmado",
}
_VERSION = "v|ver|version|versión|rev|revision"
_COPY = (
    "cop(?:y|ie|ia)|cópia|kopi[aeo]?|копия|копія|副本|コピー|복사본|사본|duplicate|backup|bak|orig"
)

# A word ends where its letters do. In a script without spaces it can end anywhere.
_LETTER = "[a-z\u00c0-\u0dff\u1e00-\u1fff]"  # from Latin to Sinhala, case-folded
_EDGE = rf"(?!(?<={_LETTER}){_LETTER})"
_VERSION_MARK = re.compile(
    rf"{_EDGE}(?:(?:{_VERSION}) ?(?P<number>\d{{1,3}}(?:\.\d{{1,3}})*+)"
    rf"(?![\d.])|rev (?P<letter>[a-z]){_EDGE}|(?:"
    + "|".join(f"(?P<{stage.name}>{words})" for stage, words in _STAGES.items())
    + rf"){_EDGE}(?: ?(?P<count>\d\d?)$)?)"
)
_COPY_MARK = re.compile(
    rf"^(?:{_COPY}) (?:\d\d? )?(?:of|von|de|di|van|av|af) "
    rf"|(?:{_EDGE}の?(?:{_COPY}) ?+(?:\d\d?+)?+ ?+)+$"
)
_CONFLICT = re.compile(
    r"\([^()]*(?:conflict|konflikt|conflit)[^()]*\d[^()]*\)|[._ -](?:sync-)?conflict-\d.*"
    r"|-(?:desktop|laptop)-(?=\w*\d)\w{7,8}\b|~\d{8}-\d{6}|\([^()]*conflicted copy\)"
)
_COUNTER = re.compile(r"\(\d\d?\)")
_BACKUP_ENDING = re.compile(r"(?:~|\.bak|\.orig|\.old|\.backup)$", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=.)\.(?!v?\d+$)\w{1,8}$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Signs that can tell two names apart stay, as in "C++" and "C#".
_PUNCTUATION = re.compile(r"(?:[\s_,;:()\[\]{}~\-–—]|(?<!\d)\.|\.(?!\d))+")
_TOKEN = re.compile(rf"{_LETTER}+|\d+|.", re.DOTALL)
_PLAIN = re.compile(r"([a-z0-9_-]+)\.[a-z]{1,8}")
_LETTERS = re.compile("[a-z]+")
_may_be_a_mark = functools.lru_cache(maxsize=1 << 15)(
    re.compile("|".join([*_STAGES.values(), _COPY, _VERSION, "conflict|desktop|laptop"])).fullmatch
)

_PLACES, _BASE = 3, 1000  # of a version number, such as 2.10.1


@functools.lru_cache(maxsize=1 << 17)
def read_name(name: str, has_extension: bool = True) -> Name:
    # Most names have no word that can be a mark, and that is quickly seen.
    plain = _PLAIN.fullmatch(name) if has_extension else None
    if plain and not any(map(_may_be_a_mark, _LETTERS.findall(name))):
        return Name(plain[1].replace("_", "").replace("-", ""))
    text, is_backup = _BACKUP_ENDING.subn("", name)
    text = _EXTENSION.sub("", text) if has_extension else text
    text = unicodedata.normalize("NFKC", text if text.islower() else _HUMP.sub(" ", text))
    text, conflicts = _CONFLICT.subn(" ", text.casefold())
    text, counters = _COUNTER.subn(" ", text)
    text, copies = _COPY_MARK.subn("", _PUNCTUATION.sub(" ", text).strip())
    marks = list(_VERSION_MARK.finditer(text := text.strip()))
    return Name(
        "".join((_VERSION_MARK.sub("", text) if marks else text).split()),
        _version(marks) if marks else 0,
        bool(is_backup or conflicts or counters or copies),
        bool(counters),
        bool(conflicts),
    )


def _version(marks: list[re.Match[str]]) -> int:
    """A number before a stage outranks it: v2 final, v3 draft, v3, final, final 2."""
    number: list[int] = []
    stage, count = Stage.NONE, 0
    for mark in marks:
        if mark["number"] or mark["letter"]:
            given = mark["number"] or str(ord(mark["letter"]) - ord("a") + 1)
            if stage > Stage.NONE and not number:
                count = int(given.partition(".")[0])
            else:
                number = [int(part) for part in given.split(".")]
            continue
        named = next(one for one in _STAGES if mark[one.name])
        count = int(mark["count"] or (count + 2 if named == stage else 0))
        # A "final draft" is a step before "final".
        is_qualified = stage != Stage.NONE and Stage.DRAFT in (stage, named)
        stage = named if stage == Stage.NONE else max(stage, named)
        stage = min(stage, Stage.CLEAN) if is_qualified else stage
    if not number:
        number = [_BASE - 1] if stage > Stage.NONE else [count or 1]
    return _packed(number, stage, count)


def _packed(number: list[int], stage: Stage, count: int) -> int:
    packed = 1
    for digit in (*[*number, *[0] * _PLACES][:_PLACES], stage, count):
        packed = packed * _BASE + digit
    return packed


# A name without a mark comes after a draft, and before "v2" and "final".
UNMARKED = _packed([1], Stage.NONE, 0)


def stem_of(name: str) -> str:
    return unicodedata.normalize("NFC", _EXTENSION.sub("", name)).casefold()


def affixes(stem: str, others: Container[str]) -> int:
    """Of how many of the other stems this is one with words added before or after it."""
    edges = accumulate(map(len, _TOKEN.findall(stem)[:-1]))
    return sum((stem[:edge] in others) + (stem[edge:] in others) for edge in edges)
