"""Carrying over what a file has besides its bytes: attributes, ACLs, forks and streams."""

import contextlib
import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Iterator

from .access import ACL

_GIVEN_BY_THE_PLACE = ("security.selinux", "system.nfs4_acl", "btrfs.compression")


def has_any(folder: str) -> bool:
    """Whether it has attributes of its own. That is known only on Linux."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return not set(os.listxattr(folder)).issubset(_GIVEN_BY_THE_PLACE)
    return False


if sys.platform == "linux":

    def carry_attributes(source: str, copy: int | str) -> None:
        names = []
        with contextlib.suppress(OSError):  # not every drive has any
            names = os.listxattr(source)
        with contextlib.suppress(OSError):
            os.removexattr(copy, ACL)  # which it may have from its folder
        # The ACL comes last, since it may take away the right to set the others.
        for name in sorted(names, key=ACL.__eq__):
            try:
                os.setxattr(copy, name, os.getxattr(source, name))
            except OSError:
                if name not in _GIVEN_BY_THE_PLACE:
                    raise

elif sys.platform == "darwin":
    _COPYFILE_ACL, _COPYFILE_XATTR = 1, 4

    def carry_attributes(source: str, copy: int | str) -> None:
        fcopyfile = ctypes.CDLL(None, use_errno=True).fcopyfile
        with open(source, "rb") as file:
            if fcopyfile(file.fileno(), copy, None, _COPYFILE_ACL | _COPYFILE_XATTR) < 0:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

elif sys.platform == "win32":
    _DACL, _LARGEST_DESCRIPTOR = 4, 1 << 16
    _kernel, _security = ctypes.WinDLL("kernel32"), ctypes.WinDLL("advapi32")
    _kernel.FindFirstStreamW.restype = ctypes.c_ssize_t

    class _Stream(ctypes.Structure):
        _fields_ = (("size", ctypes.c_int64), ("name", ctypes.c_wchar * 296))

    def carry_rights(source: str, copy: str) -> None:
        """Drives without access lists have none to give, and take none."""
        rights, size = ctypes.create_string_buffer(_LARGEST_DESCRIPTOR), ctypes.c_ulong()
        if _security.GetFileSecurityW(source, _DACL, rights, len(rights), ctypes.byref(size)):
            _security.SetFileSecurityW(copy, _DACL, rights)

    def carry_attributes(source: str, copy: int | str) -> None:
        for stream in _streams(source):
            shutil.copyfile(source + stream, f"{copy}{stream}")
        flags = os.stat(source).st_file_attributes
        _kernel.SetFileAttributesW(copy, flags & ~stat.FILE_ATTRIBUTE_READONLY)

    def _streams(path: str) -> Iterator[str]:
        found = _Stream()
        search = ctypes.c_ssize_t(_kernel.FindFirstStreamW(path, 0, ctypes.byref(found), 0))
        if search.value != -1:
            try:
                while True:
                    if found.name != "::$DATA":
                        yield found.name
                    if not _kernel.FindNextStreamW(search, ctypes.byref(found)):
                        break
            finally:
                _kernel.FindClose(search)

else:

    def carry_attributes(source: str, copy: int | str) -> None:
        """Python has no way to them here."""
