"""The real window, and a way to drive it."""

import sys

import pytest
from driving import Driver

from dupfinder.engine import Folder


@pytest.fixture
def launch(qtbot, root):
    """Opens a window on some folders, and waits for its results."""
    drivers = []

    def open_window(*folders, wait=True):
        drivers.append(driver := Driver(qtbot, root, folders))
        if wait:
            driver.settle()
        return driver

    yield open_window
    for driver in drivers:
        driver.close()


@pytest.fixture(autouse=True)
def scratch_trash(root, monkeypatch):
    """Only on Linux is the trash in the scratch home. Elsewhere a folder stands in."""
    if sys.platform != "linux":
        folder = Folder(str(root.parent / "moved"), (str(root),))
        monkeypatch.setattr("dupfinder.gui.controllers.cleaner.system_trash", lambda _: folder)
