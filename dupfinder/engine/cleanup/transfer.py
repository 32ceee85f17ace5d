"""Moving one file or folder, while other programs may be saving it.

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

from ..runtime.atomic import MOVING_SUFFIX, PARTIAL_SUFFIX
from ..runtime.progress import Progress
from ..sources.digest import open_file
from ..sources.mounts import Mounts
from .access import access_of
from .copying import Likeness, Replica, remove
from .names import free_name, rename_new, tagged
from .trees import STATE, copy_tree, digest_at, entries_of, remove_tree, state_of, sync_folder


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
    state: object = None  # of a folder, as `state_of` gave it before it had that digest
    is_copy: bool = False  # the source is to stay

    def run(self, like: Likeness | None = None, new_folders: Iterable[str] = ()) -> None:
        like = like or Likeness(access_of(self.found), self.found.st_mtime_ns)
        if like.access == access_of(self.found) and not self.is_copy:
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
            if not self._is_still(taken, self.state or STATE(self.found), self.progress):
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
        if stat.S_ISDIR(self.found.st_mode):
            made = self._copy_folder(like)
        else:
            replica = Replica(source.path, target.partial, like, self.is_copy)
            made = STATE(replica.make(target.path, self.digest, self.progress))
        for path in (target.path, *new_folders):
            sync_folder_of(path)
        if self.is_copy:
            return

        def check_source() -> None:
            _refuse_if_in_use(source.aside)
            # Read once more, whatever its date says, since there is no way back from here.
            if not holds(source.aside, self.digest, self.progress):
                raise _changed()
            self.confirm()

        def check_copy() -> None:
            if not self._is_still(target.aside, made, Progress()):
                raise _changed()

        try:
            discard(source, target.path, check_source)
        except BaseException:
            with contextlib.suppress(OSError):
                discard(target, source.path, check_copy)
            raise

    def _copy_folder(self, like: Likeness) -> object:
        partial = self.target.partial
        try:
            copy_tree(self.source.path, partial, like, self.progress, self.is_copy)
            if not holds(partial, self.digest, self.progress):
                raise _changed()
            rename_new(partial, self.target.path)
        except BaseException:
            with contextlib.suppress(OSError):
                remove_tree(partial)
            raise
        return state_of(self.target.path)

    def _is_still(self, path: str, was: object, progress: Progress) -> bool:
        # Some drives give a file another inode when it is renamed.
        return state_of(path) == was or holds(path, self.digest, progress)


def tidy_up(source: End, target: End, digest: str, progress: Progress) -> None:
    """After a transfer that was cut short, leave nothing under a private name."""
    if os.path.lexists(target.partial):
        remove_tree(target.partial) if _is_folder(target.partial) else remove(target.partial)
    if os.path.lexists(target.aside):
        give_back(target.aside, target.path)
    if os.path.lexists(source.aside):
        # Some of a folder may have been removed already.
        is_known = _is_folder(source.aside) or holds(source.aside, digest, progress)
        if is_known and holds(target.path, digest, progress):
            sync_folder_of(target.path)
            _remove(source, target.path)
        else:
            give_back(source.aside, source.path)


def holds(path: str, digest: str, progress: Progress) -> bool:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return digest_at(path, progress) == digest.zfill(32)
    return False


def give_back(taken: str, path: str) -> None:
    """Beside its old name, if that has been taken meanwhile."""
    while True:
        with contextlib.suppress(FileExistsError):
            return rename_new(taken, free_name(path), is_private=True)


def sync_folder_of(path: str) -> None:
    sync_folder(os.path.dirname(path))


def discard(end: End, twin: str, check: Callable[[], None]) -> None:
    """Remove for good what `twin` has too, unless `check` raises once it is out of reach."""
    rename_new(end.path, end.aside)
    try:
        check()
        _remove(end, twin)
    except BaseException:
        if os.path.lexists(end.aside):
            give_back(end.aside, end.path)
        raise


def _remove(end: End, twin: str) -> None:
    if not _is_folder(end.aside):
        remove(end.aside)
        return
    remove_tree(end.aside, twin)
    if os.path.lexists(end.aside):
        give_back(end.aside, end.path)


def _is_folder(path: str) -> bool:
    return stat.S_ISDIR(os.lstat(path).st_mode)


def _refuse_if_in_use(path: str) -> None:
    """What a program writes to an open file follows it into the trash, or is lost with it."""
    if sys.platform == "linux" and _is_folder(path):
        for name, info in entries_of(path):
            if stat.S_ISREG(info.st_mode):
                _refuse_if_in_use(os.path.join(path, name))
    elif sys.platform == "linux":  # Windows refuses by itself, and macOS does not tell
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
