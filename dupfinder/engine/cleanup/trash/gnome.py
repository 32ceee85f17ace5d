"""Which drives' trash folders the file managers that are built on GIO look into."""

import ctypes
import os

import platformdirs


def shows_trash_of(point: str) -> bool:
    """False for a subvolume, a bind mount, a tmpfs and the like. True where there is no GIO."""
    shared = platformdirs.site_data_dir(multipath=True).split(os.pathsep)
    if not any(os.path.exists(f"{folder}/gvfs/mounts/trash.mount") for folder in shared):
        return True
    try:
        gio = ctypes.CDLL("libgio-2.0.so.0")
        gio.g_unix_mount_at.restype = ctypes.c_void_p
        gio.g_unix_mount_get_options.restype = ctypes.c_char_p
    except OSError, AttributeError:
        return True
    if not (mount := ctypes.c_void_p(gio.g_unix_mount_at(os.fsencode(point), None))):
        return False
    try:
        options = (gio.g_unix_mount_get_options(mount) or b"").split(b",")
        return b"x-gvfs-notrash" not in options and not gio.g_unix_mount_is_system_internal(mount)
    finally:
        gio.g_unix_mount_free(mount)
