"""A faithful copy of a file, which gets its name only when it is whole and checked."""

import contextlib
import errno
import os
import stat
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..runtime.atomic import PARTIAL_SUFFIX
from ..runtime.progress import Progress
from ..sources.digest import blocks, digest_of_open, open_file
from ..storage.history import Access
from . import attributes
from .access import OTHERS_READ, set_mode, set_owner
from .names import name_taken, rename_new

_FICLONE = 0x40049409


@dataclass(frozen=True)
class Likeness:
    """What a file is to have in its new place. If `is_binding`, it goes with that or not at all."""

    access: Access
    modified_ns: int
    is_binding: bool = True
    inside: Mapping[str, tuple[Access, int]] = field(default_factory=dict)  # as in `Origin`


class Replica:
    """`partial` is its name meanwhile, on a drive that cannot hold a file without one.

    If the source `stays`, its hard links and its owner stay with it.
    """

    def __init__(self, source: str, partial: str, like: Likeness, stays: bool = False) -> None:
        self._source, self._partial, self._like, self._stays = source, partial, like, stays
        self._is_named = False
        self._descriptor: int | None = None

    def make(self, target: str, digest: str, progress: Progress) -> os.stat_result:
        try:
            self._refuse_what_a_copy_loses()
            self._descriptor = copy = self._create()
            self._refuse_wider_access(copy)
            self._fill(copy, progress)
            made = self._finish(copy, digest, progress)
            self._publish(target)
            return made
        finally:
            self._close()
            if self._is_named:
                with contextlib.suppress(OSError):
                    remove(self._partial)

    def _create(self) -> int:
        mode = stat.S_IRUSR | stat.S_IWUSR
        if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
            with contextlib.suppress(OSError):
                return os.open(os.path.dirname(self._partial), os.O_RDWR | os.O_TMPFILE, mode)
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        copy, self._is_named = os.open(self._partial, flags, mode), True
        if sys.platform == "win32":
            attributes.carry_rights(self._source, self._partial)
        return copy

    def _fill(self, copy: int, progress: Progress) -> None:
        with open(open_file(self._source), "rb") as source, open(copy, "wb", closefd=False) as out:
            if sys.platform == "linux":
                import fcntl

                with contextlib.suppress(OSError):  # between subvolumes, the bytes can be shared
                    fcntl.ioctl(copy, _FICLONE, source.fileno())
                    return
            out.writelines(blocks(source.fileno(), progress))

    def _finish(self, copy: int, digest: str, progress: Progress) -> os.stat_result:
        like, file = self._like, copy if os.name == "posix" else self._partial
        set_owner(file, like.access)
        try:
            attributes.carry_attributes(self._source, file)
        except OSError:
            self._refuse("the other drive cannot hold its attributes")
        if os.name == "posix":
            self._set_mode_and_date(file)
        self._refuse_wider_access(copy)
        self._refuse_lost_owner(copy)
        os.fsync(copy)
        if sys.platform == "linux":  # so that it is read from the drive, and not from memory
            os.posix_fadvise(copy, 0, 0, os.POSIX_FADV_DONTNEED)
        os.lseek(copy, 0, os.SEEK_SET)
        if digest_of_open(copy, progress) != int(digest, 16):
            raise OSError(errno.EIO, "it changed while it was copied")
        if os.name != "posix":
            self._close()  # which would set the date
            self._set_mode_and_date(file)
        return os.stat(file)

    def _set_mode_and_date(self, file: int | str) -> None:
        with contextlib.suppress(OSError):
            os.utime(file, ns=(self._like.modified_ns, self._like.modified_ns))
        set_mode(file, self._like.access)

    def _publish(self, target: str) -> None:
        if self._is_named:
            self._close()
            rename_new(self._partial, target, is_private=True)
            self._is_named = False
            return
        try:
            # Python follows the link only if it is given a folder, which here goes unused.
            os.link(f"/proc/self/fd/{self._descriptor}", target, src_dir_fd=self._descriptor)
        except FileExistsError:
            raise name_taken() from None

    def _close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)

    def _refuse_what_a_copy_loses(self) -> None:
        info = os.lstat(self._source)
        if info.st_nlink > 1 and not self._stays:
            self._refuse("it has hard links, which a copy would not have")
        if getattr(info, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_ENCRYPTED:
            self._refuse("it is encrypted, which a copy would not be")

    def _refuse_wider_access(self, copy: int) -> None:
        if os.fstat(copy).st_mode & OTHERS_READ & ~self._like.access.mode:
            self._refuse("others could read it on that drive")

    def _refuse_lost_owner(self, copy: int) -> None:
        """The owner may differ there if undo can give it back."""
        access = self._like.access
        if self._like.is_binding and not self._stays and not _has_owner(copy, access):
            folder = os.path.dirname(self._source)
            with tempfile.TemporaryFile(dir=folder, suffix=PARTIAL_SUFFIX) as trial:
                set_owner(trial.fileno(), access)
                if not _has_owner(trial.fileno(), access):
                    self._refuse("a copy could not keep its owner")

    def _refuse(self, reason: str) -> None:
        if self._like.is_binding:
            raise OSError(errno.ENOTSUP, reason) from None


def _has_owner(file: int, access: Access) -> bool:
    info = os.fstat(file)
    return (info.st_uid, info.st_gid) == (access.owner, access.group)


def remove(path: str) -> None:
    """Only for names that no other program uses."""
    if sys.platform == "win32":
        os.chmod(path, stat.S_IWRITE)
    os.unlink(path)
