"""Who may read a file, and keeping that from widening when it moves."""

import contextlib
import os
import stat
import sys
from collections.abc import Sequence

from ..storage.history import Access

OTHERS_READ = stat.S_IRGRP | stat.S_IROTH
ACL = "system.posix_acl_access"

_NO_GROUP = 0  # root's, whose members read everything anyway


def access_of(info: os.stat_result) -> Access:
    return Access(stat.S_IMODE(info.st_mode), info.st_uid, info.st_gid)


def folders_above(path: str) -> tuple[Access, ...]:
    """Of the path's folder, and of each above that."""
    folders = []
    while (folder := os.path.dirname(path)) != path:
        access, path = access_of(os.stat(folder)), folder
        if sys.platform == "linux" and not access.mode & stat.S_IXOTH:
            with contextlib.suppress(OSError):
                # With an ACL, the group's bits are those of whoever it names.
                os.getxattr(folder, ACL)
                access = access._replace(mode=access.mode & ~stat.S_IRWXG)
        folders.append(access)
    return tuple(folders)


def narrowed(access: Access, old: Sequence[Access], new: Sequence[Access]) -> Access:
    """Shuts out those whom the `old` folders above it kept away, and the `new` ones do not."""
    lost = _barriers(old) - _barriers(new)
    if not lost or _NO_GROUP in _barriers(new):
        return access
    is_for_group = lost == {access.group} and access.group != _NO_GROUP
    shut = stat.S_IRWXO if is_for_group else stat.S_IRWXO | stat.S_IRWXG
    return access._replace(mode=access.mode & ~shut)


def _barriers(folders: Sequence[Access]) -> set[int]:
    """For each folder that not everybody may enter, the group that may."""
    closed = (folder for folder in folders if not folder.mode & stat.S_IXOTH)
    return {folder.group if folder.mode & stat.S_IXGRP else _NO_GROUP for folder in closed}


def set_owner(file: int | str, access: Access) -> None:
    """As far as this user and this drive can."""
    if sys.platform != "win32":
        for owner, group in ((-1, access.group), (access.owner, -1)):
            with contextlib.suppress(OSError):
                os.chown(file, owner, group)


def set_mode(file: int | str, access: Access) -> None:
    mode = access.mode
    if os.stat(file).st_gid != access.group:
        # Another group gets no more than everybody had.
        mode &= ~(stat.S_ISGID | stat.S_IRWXG) | (mode & stat.S_IRWXO) << 3
    with contextlib.suppress(OSError):  # not every drive keeps modes
        os.chmod(file, mode)


def make_folders_above(path: str, models: Sequence[Access], levels: int) -> list[str]:
    """Make the missing ones, and return them. The lowest `levels` are made like their `models`."""
    missing: list[str] = []
    while not os.path.isdir(folder := os.path.dirname(path)) and folder != path:
        missing.append(path := folder)
    for level, folder in reversed(list(enumerate(missing))):
        if level >= levels or sys.platform == "win32":
            os.mkdir(folder)
        else:
            model = narrowed(models[level], models[level + 1 :], folders_above(folder))
            model = model._replace(mode=model.mode | stat.S_IRWXU)
            # With its mode at once, so that a crash leaves it right. It is still empty.
            os.mkdir(folder, model.mode)
            set_owner(folder, model)
            set_mode(folder, model)
    return missing
