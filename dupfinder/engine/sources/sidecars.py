"""macOS keeps a file's attributes in `._name` beside it, on drives that cannot hold them."""

import contextlib
import os

from .digest import open_file

SIDECAR_GLOB = "._*"
APPLE_DOUBLE = b"\0\5\x16\7"  # what such a file starts with


def sidecar_name(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f"._{name}")


def owner_of(sidecar: str) -> str:
    folder, name = os.path.split(sidecar)
    return os.path.join(folder, name.removeprefix("._"))


def is_sidecar(path: str) -> bool:
    with contextlib.suppress(OSError):
        descriptor = open_file(path)
        try:
            return os.read(descriptor, len(APPLE_DOUBLE)) == APPLE_DOUBLE
        finally:
            os.close(descriptor)
    return False
