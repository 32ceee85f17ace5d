"""Moving one file, while other programs may be saving it.

A name can change hands at any moment. So a file is first taken, by a rename, and then looked at.
If it is not the one that was checked, it is given back.
"""

import contextlib
import errno
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from ..runtime.atomic import MOVING_SUFFIX, PARTIAL_SUFFIX
from ..runtime.progress import Progress
from ..sources.digest import digest_of, open_file
from ..sources.mounts import Mounts
from .access import access_of
from .copying import Likeness, Replica, remove
from .names import free_name, rename_new, tagged

_STATE = attrgetter("st_ino", "st_size", "st_mtime_ns")  # what a rename leaves as it is


@dataclass(frozen=True)
class End:
    """Where a move starts or ends, and the private names that it may use on that drive."""

    path: str
    scratch: str  # a folder
    token: str

    @property
    def partial(self) -> str:
        return os.path.join(self.scratch, f".{self.token}{PARTIAL_SUFFIX}")

    @property
    def aside(self) -> str:
        name = tagged(os.path.basename(self.path), "", room=100)
        return os.path.join(self.scratch, f"{name}.{self.token}{MOVING_SUFFIX}")


@dataclass(frozen=True)
class Transfer:
    """Its methods raise OSError if the file cannot go. It then stays where it is."""

    source: End
    target: End
    digest: str
    found: os.stat_result  # the source, when it had that digest
    progress: Progress
    confirm: Callable[[], object] = lambda: None  # asked once the file is taken; may raise

    def run(self, like: Likeness | None = None, new_folders: Iterable[str] = ()) -> None:
        like = like or Likeness(access_of(self.found), self.found.st_mtime_ns)
        if like.access == access_of(self.found):
            try:
                self.take(self._rename)
                return
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
        self._copy(like, new_folders)

    def take(self, move: Callable[[], str]) -> str:
        """`move` renames the source, and says where to."""
        taken = move()
        try:
            _refuse_if_in_use(taken)
            if not self._is_still(taken, self.found, self.progress):
                raise _changed()
            self.confirm()
        except BaseException:
            give_back(taken, self.source.path)
            raise
        return taken

    def _rename(self) -> str:
        rename_new(self.source.path, self.target.path)
        return self.target.path

    def _copy(self, like: Likeness, new_folders: Iterable[str]) -> None:
        source, target = self.source, self.target
        _refuse_if_in_use(source.path)
        replica = Replica(source.path, target.partial, like)
        made = replica.make(target.path, self.digest, self.progress)

        def check_source() -> None:
            _refuse_if_in_use(source.aside)
            for path in (target.path, *new_folders):
                sync_folder_of(path)
            # Read once more, whatever its date says, since there is no way back from here.
            if not holds(source.aside, self.digest, self.progress):
                raise _changed()
            self.confirm()

        def check_copy() -> None:
            if not self._is_still(target.aside, made, Progress()):
                raise _changed()

        try:
            _discard(source, check_source)
        except BaseException:
            with contextlib.suppress(OSError):
                _discard(target, check_copy)
            raise

    def _is_still(self, path: str, was: os.stat_result, progress: Progress) -> bool:
        # Some drives give a file another inode when it is renamed.
        return _STATE(os.lstat(path)) == _STATE(was) or holds(path, self.digest, progress)


def tidy_up(source: End, target: End, digest: str, progress: Progress) -> None:
    """After a transfer that was cut short, leave nothing under a private name."""
    if os.path.lexists(target.partial):
        remove(target.partial)
    if os.path.lexists(target.aside):
        give_back(target.aside, target.path)
    if os.path.lexists(source.aside):
        if holds(target.path, digest, progress) and holds(source.aside, digest, progress):
            sync_folder_of(target.path)
            remove(source.aside)
        else:
            give_back(source.aside, source.path)


def holds(path: str, digest: str, progress: Progress) -> bool:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return stat.S_ISREG(os.lstat(path).st_mode) and digest_of(path, progress) == int(digest, 16)
    return False


def give_back(taken: str, path: str) -> None:
    """Beside its old name, if that has been taken meanwhile."""
    while True:
        with contextlib.suppress(FileExistsError):
            return rename_new(taken, free_name(path), is_private=True)


def sync_folder_of(path: str) -> None:
    if os.name != "posix":
        return
    try:
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EACCES):  # it cannot be asked
            raise


def _discard(end: End, check: Callable[[], None]) -> None:
    rename_new(end.path, end.aside)
    try:
        check()
        remove(end.aside)
    except BaseException:
        give_back(end.aside, end.path)
        raise


def _refuse_if_in_use(path: str) -> None:
    """What a program writes to an open file follows it into the trash, or is lost with it."""
    if sys.platform == "linux":  # Windows refuses by itself, and macOS does not tell
        import fcntl

        file = open_file(path)
        try:
            # The usual signal for a broken lease would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            # A network drive may refuse a lease on any file.
            if error.errno == errno.EAGAIN and not Mounts().of(path).is_remote:
                raise OSError(errno.EBUSY, "another program is writing to it") from None
        finally:
            os.close(file)


def _changed() -> OSError:
    return OSError(errno.ESTALE, "it was saved just now")
