"""Opening files safely, and XXH3 digests of their bytes."""

import os
from collections.abc import Iterator

import xxhash

from ..outcomes import Interrupted, Status
from ..runtime.progress import Progress

# A file may have become a pipe or a link since it was listed.
OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY")
)

_BLOCK = 1 << 18
STREAM_BLOCK = 1 << 22
END_BYTES = 4096


def open_file(path: str) -> int:
    return os.open(path, OPEN_FLAGS)


def blocks(descriptor: int, progress: Progress, size: int = _BLOCK) -> Iterator[bytes]:
    """The rest of an open file."""
    while block := os.read(descriptor, size):
        progress.check()
        yield block


def digest_of(path: str, progress: Progress) -> int:
    descriptor = open_file(path)
    try:
        return digest_of_open(descriptor, progress)
    finally:
        os.close(descriptor)


def digest_of_open(descriptor: int, progress: Progress) -> int:
    digest = xxhash.xxh3_128()
    for block in blocks(descriptor, progress):
        digest.update(block)
    return digest.intdigest()


def digest_of_ends(path: str, size: int) -> int:
    descriptor = open_file(path)
    try:
        start = os.read(descriptor, END_BYTES)
        os.lseek(descriptor, max(0, size - END_BYTES), os.SEEK_SET)
        return xxhash.xxh3_64_intdigest(start + os.read(descriptor, END_BYTES), seed=size)
    finally:
        os.close(descriptor)


def verified_blocks(
    path: str, expected: int, progress: Progress, size: int = STREAM_BLOCK
) -> Iterator[bytes]:
    """The file again. A text must never be filed under the digest of other bytes."""
    digest, descriptor = xxhash.xxh3_128(), open_file(path)
    try:
        for block in blocks(descriptor, progress, size):
            digest.update(block)
            yield block
    finally:
        os.close(descriptor)
    if digest.intdigest() != expected:
        raise Interrupted(Status.UNREADABLE, "it changed while it was read")
