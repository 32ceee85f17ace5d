"""Real drives, in image files."""

import os
import shutil
import subprocess
import sys

import pytest


class Drives:
    def __init__(self, folder):
        if sys.platform != "linux" or os.geteuid():
            pytest.skip("only root on Linux may mount")
        self._folder, self._points, self._loops = folder, [], []

    def new(self, kind, point, megabytes=128):
        """Mount an empty drive. Returns its device, for mounting it again."""
        if kind == "tmpfs":
            return self.mount(point, "-t", "tmpfs", "-o", f"size={megabytes}m", "none")
        image = self._folder / f"drive {len(self._loops)}"
        with open(image, "wb") as file:
            file.truncate(megabytes << 20)
        _run(f"mkfs.{kind}", image)
        self._loops.append(device := _run("losetup", "--find", "--show", image).strip())
        self.mount(point, device, program="mount.exfat-fuse" if kind == "exfat" else "mount")
        return device

    def mount(self, point, *arguments, program="mount"):
        point.mkdir(parents=True, exist_ok=True)
        _run(program, *arguments, point)
        self._points.append(point)

    def bind(self, folder, point):
        self.mount(point, "--bind", folder)

    def unmount(self, point):
        self._points.remove(point)
        subprocess.run(["umount", "--lazy", point], check=True)

    def close(self):
        for point in self._points[::-1]:
            self.unmount(point)
        for device in self._loops:
            subprocess.run(["losetup", "--detach", device], check=False)


def _run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        pytest.skip(f"{program} does not work here: {done.stderr}")
    return done.stdout
