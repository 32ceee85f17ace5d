"""Starting the application, with advice in place of an abort where Qt cannot start."""

import gc
import os
import signal
import sys
from typing import Any

from ..engine import DupfinderError, Instance
from .widgets.assets import RESOURCES

_COLLECT_MILLISECONDS, _YOUNG_OBJECTS = 5000, 2000


def launch(folders: tuple[str, ...]) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise DupfinderError("there is no display for the window; 'dupfinder scan' needs none")
    instance = Instance()
    if not instance.claim(folders):
        return 0
    try:
        from PySide6.QtCore import QTimer, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise DupfinderError(f"Qt cannot start ({error}). {_install_advice()}") from None

    qInstallMessageHandler(_before_abort)
    application = QApplication.instance() or QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    if getattr(sys, "frozen", False):
        _hide_bundle()
    QApplication.setApplicationName("dupfinder")
    QApplication.setDesktopFileName("dupfinder")

    from .controllers.crash import report_crashes
    from .controllers.launches import Launches
    from .window import MainWindow

    report_crashes()
    # Painting calls Python hundreds of times, and each call waits this long for a busy thread.
    sys.setswitchinterval(0.0003)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    # The collector runs on whichever thread is busy, and Qt objects may only be freed on this one.
    gc.freeze()
    gc.disable()
    collector = QTimer(window, interval=_COLLECT_MILLISECONDS)
    collector.timeout.connect(lambda: gc.collect() if gc.get_count()[0] > _YOUNG_OBJECTS else None)
    collector.start()
    window.show()
    QTimer.singleShot(0, lambda: window.start(folders))
    launches = Launches(window, instance)
    launches.came.connect(window.take_over)
    QTimer.singleShot(0, launches.collect)
    try:
        return application.exec()
    finally:
        instance.release()


def _hide_bundle() -> None:
    """Keep the programs that open a user's files from loading the bundle's libraries."""
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # workers must now set theirs up anew


def _install_advice() -> str:
    packages = (RESOURCES / "debian-packages.txt").read_text(encoding="ascii").split()
    return f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(packages)}"


def _before_abort(kind: Any, context: object, message: str) -> None:
    if kind.name == "QtFatalMsg":
        advice = "Qt cannot open the display, or lacks system libraries."
        print(f"dupfinder: {advice} {_install_advice()}", file=sys.stderr, flush=True)
        os._exit(1)
