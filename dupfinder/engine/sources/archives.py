"""Listing an archive and digesting its members, in a worker. Nothing is unpacked to disk."""

import io
import os
import re
import stat
from collections.abc import Container, Iterator
from enum import StrEnum
from typing import IO, NamedTuple
lazy import tarfile
lazy import zipfile

import xxhash

from .digest import open_file

MAX_MEMBERS = 1_000_000
MAX_UNPACKED_BYTES = 256 << 30
# Past the first size, an archive may unpack to this many times its own.
_ANY_RATIO_BYTES, _MAX_RATIO = 1 << 30, 200
_LONGEST_PATH, _MOST_LEVELS = 1024, 64
_BLOCK = 1 << 20

# By name, since a document or a program is often a zip too, and is needed as the file that it is.
ENDINGS = (
    ".zip",
    ".tar",
    *(f".tar.{one}" for one in ("gz", "bz2", "xz", "zst")),
    ".tgz",
    ".tbz",
    ".tbz2",
    ".txz",
    ".tzst",
)
_LEADS_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")


class Problem(StrEnum):
    NONE = ""
    ENCRYPTED = "it is encrypted"
    DAMAGED = "it is damaged"
    UNREADABLE = "it cannot be read"
    UNSUPPORTED = "its compression is not supported"
    TOO_LARGE = "it is too large when unpacked"
    UNSAFE = "it has names that lead outside it"
    LONG_NAMES = "it has paths that are too long"
    UNFINISHED = "reading it did not finish"


class Member(NamedTuple):
    name: str  # with "/" between its folders
    size: int  # -1 for what is not a file, such as a link or a comment
    digest: int = 0  # as that of a file with its bytes, or 0 if it has not been read


class Contents(NamedTuple):
    members: list[Member]
    problem: Problem = Problem.NONE


class _Refused(Exception):
    pass


def is_archive(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def read_archive(path: str, sizes: Container[int] = ()) -> Contents:
    """Its members, with the digests of at least those that have one of these sizes."""
    try:
        file = open(open_file(path), "rb")  # noqa: SIM115
    except OSError:
        return Contents([], Problem.UNREADABLE)
    try:
        with file:
            size = os.fstat(file.fileno()).st_size
            limit = min(MAX_UNPACKED_BYTES, max(_ANY_RATIO_BYTES, _MAX_RATIO * size))
            read = _of_zip if path.lower().endswith(".zip") else _of_tar
            return Contents(list(read(file, sizes, _Budget(limit))))
    except _Refused as refusal:
        return Contents([], refusal.args[0])
    except MemoryError:
        return Contents([], Problem.TOO_LARGE)
    except NotImplementedError:
        return Contents([], Problem.UNSUPPORTED)
    except Exception:  # each decompressor has errors of its own
        return Contents([], Problem.DAMAGED)


class _Budget:
    def __init__(self, size: int) -> None:
        self.size, self._members = size, MAX_MEMBERS

    def admit(self, name: str, size: int) -> str:
        """Asked before a member is read or skipped. Returns its name in its usual spelling."""
        self.size, self._members = self.size - max(size, 0), self._members - 1
        if min(self.size, self._members) < 0:
            raise _Refused(Problem.TOO_LARGE)
        if len(name) > _LONGEST_PATH or name.count("/") + name.count("\\") > _MOST_LEVELS:
            raise _Refused(Problem.LONG_NAMES)
        if _LEADS_OUTSIDE.search(name := name.replace("\\", "/")):
            raise _Refused(Problem.UNSAFE)
        return "/".join(part for part in name.split("/") if part not in ("", "."))


def _of_zip(file: IO[bytes], sizes: Container[int], budget: _Budget) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        names = [budget.admit(part.filename, part.file_size) for part in parts]
        if any(part.flag_bits & 1 for part in parts):
            raise _Refused(Problem.ENCRYPTED)
        if archive.comment or any(part.comment for part in parts):
            yield Member("(a comment)", -1)
        if min((part.header_offset for part in parts), default=0):
            yield Member("(data before its first member)", -1)
        for part, name in zip(parts, names, strict=True):
            if part.is_dir() and not part.file_size:
                continue
            if stat.S_ISLNK(part.external_attr >> 16) or part.is_dir():
                yield Member(name, -1)
            elif part.file_size in sizes:
                with archive.open(part) as member:
                    yield Member(name, part.file_size, _digest(member))
            else:
                yield Member(name, part.file_size)


def _of_tar(file: IO[bytes], sizes: Container[int], budget: _Budget) -> Iterator[Member]:
    with tarfile.open(fileobj=file, mode="r:*") as archive:
        # To skip a compressed member is to read it, so each is digested and never read again.
        is_stream = archive.fileobj is not file
        for part in archive:
            name = budget.admit(part.name, part.size)
            if part.isreg() and (is_stream or part.size in sizes):
                yield Member(name, part.size, _digest(archive.extractfile(part) or io.BytesIO()))
            elif not part.isdir():
                yield Member(name, part.size if part.isreg() else -1)
        # tarfile takes a damaged header, or the end of a cut file, for the archive's end.
        if archive.fileobj.tell() <= archive.offset:
            raise _Refused(Problem.DAMAGED)
        while block := archive.fileobj.read(_BLOCK):
            budget.admit("", len(block))
            if block.strip(b"\0"):
                raise _Refused(Problem.DAMAGED)


def _digest(member: IO[bytes]) -> int:
    digest = xxhash.xxh3_128()
    while block := member.read(_BLOCK):
        digest.update(block)
    return digest.intdigest()
