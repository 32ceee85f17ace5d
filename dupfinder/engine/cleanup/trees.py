"""A folder as one thing to move: all that is in it, its digest, and copying it."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import xxhash

from ..runtime.progress import Progress
from ..sources.digest import digest_of
from . import attributes
from .access import access_of, set_mode, set_owner
from .copying import Likeness, Replica, remove

_OTHERS_ENTER = stat.S_IXGRP | stat.S_IXOTH
STATE = attrgetter("st_ino", "st_size", "st_mtime_ns")  # what a rename leaves as it is


def entries_of(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    """All below it, by paths from there on. A folder comes before what is in it."""
    waiting, device = [""], os.lstat(folder).st_dev
    while waiting:
        with os.scandir(os.path.join(folder, above := waiting.pop())) as listing:
            names = [entry.name for entry in listing]
        for path in (os.path.join(above, name) for name in names):
            info = os.lstat(os.path.join(folder, path))
            if stat.S_ISDIR(info.st_mode):
                if info.st_dev != device or os.path.isjunction(os.path.join(folder, path)):
                    raise OSError(errno.EBUSY, f"“{path}” in it leads to another drive or folder")
                waiting.append(path)
            yield path, info


def state_of(path: str) -> object:
    """Changes with the file, or with anything in the folder."""
    if not stat.S_ISDIR((info := os.lstat(path)).st_mode):
        return STATE(info)
    return {name: STATE(one) for name, one in entries_of(path)}


def joint_digest(files: Iterable[tuple[str, str]]) -> str:
    """Of a folder, from its files' paths in it and their digests. Sidecars go uncounted."""
    counted = (file for file in files if not os.path.basename(file[0]).startswith("._"))
    return xxhash.xxh3_128_hexdigest(ascii(sorted(counted)).encode())


def digest_at(path: str, progress: Progress) -> str:
    """Of a file, of a folder with all that is in it, or of where a link leads."""
    mode = os.lstat(path).st_mode
    if stat.S_ISDIR(mode):
        names = (name for name, info in entries_of(path) if not stat.S_ISDIR(info.st_mode))
        return joint_digest((one, digest_at(os.path.join(path, one), progress)) for one in names)
    if stat.S_ISREG(mode):
        return f"{digest_of(path, progress):032x}"
    return f"link to {os.readlink(path)}" if stat.S_ISLNK(mode) else "special"


def copy_tree(source: str, copy: str, like: Likeness, progress: Progress, stays: bool) -> None:
    """`copy` is a private name. Each file is synced and read back. `stays` is as for `Replica`."""
    folders = []
    for name, info in chain([("", os.lstat(source))], entries_of(source)):
        old, new = os.path.join(source, name), os.path.join(copy, name)
        facts = like.inside.get(name) or (access_of(info), info.st_mtime_ns)
        own = Likeness(*facts, like.is_binding) if name else like
        if stat.S_ISDIR(info.st_mode):
            os.mkdir(new, stat.S_IRWXU)
            if like.is_binding and os.stat(new).st_mode & _OTHERS_ENTER & ~own.access.mode:
                raise OSError(errno.ENOTSUP, "others could read it on that drive")
            folders.append((old, new, own))
        elif stat.S_ISLNK(info.st_mode):
            try:
                os.symlink(os.readlink(old), new)
            except OSError:
                raise OSError(
                    errno.ENOTSUP, f"the link “{name}” in it cannot be made there"
                ) from None
        elif stat.S_ISREG(info.st_mode):
            partial = os.path.join(copy, os.path.basename(copy))
            Replica(old, partial, own, stays).make(new, digest_at(old, progress), progress)
        else:
            raise OSError(errno.ENOTSUP, f"“{name}” in it is not a file that can be copied")
    for old, new, own in reversed(folders):
        set_owner(new, own.access)
        if attributes.has_any(old):
            attributes.carry_attributes(old, new)
        set_mode(new, own.access)
        with contextlib.suppress(OSError):
            os.utime(new, ns=(own.modified_ns, own.modified_ns))
        sync_folder(new)


def remove_tree(folder: str, twin: str | None = None) -> None:
    """Only for a private name. With `twin`, just what that folder has too, at the same path."""
    entries = [("", os.lstat(folder)), *entries_of(folder)]
    for name, info in entries:
        if stat.S_ISDIR(info.st_mode) and ~info.st_mode & stat.S_IRWXU:
            os.chmod(os.path.join(folder, name), info.st_mode | stat.S_IRWXU)
    for name, info in reversed(entries):
        path = os.path.join(folder, name)
        with contextlib.suppress(OSError):
            if stat.S_ISDIR(info.st_mode):
                os.rmdir(path)
            elif twin is None or _are_equal(path, os.path.join(twin, name)):
                remove(path)


def _are_equal(path: str, other: str) -> bool:
    return digest_at(path, Progress()) == digest_at(other, Progress()) != "special"


def sync_folder(path: str) -> None:
    if os.name != "posix":
        return
    try:
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EACCES):  # it cannot be asked
            raise
