"""Desktop notifications of new duplicates, while the window is in the background."""

import html
import shutil
import sys

from PySide6.QtCore import QObject, QProcess, QTimer, Signal
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from ..app.config import Config
from ..app.reviewer import Reviewer
from ..widgets import theme
from ..widgets.labels import name_of

_BURST_MILLISECONDS = 1500


class Notifier(QObject):
    clicked = Signal(object)  # the path of the file that it named

    def __init__(self, window: QWidget, config: Config, reviewer: Reviewer) -> None:
        super().__init__(window)
        self._window, self._config, self._reviewer = window, config, reviewer
        self._burst: dict[str, None] = {}
        self._named = ""
        self._tray: QSystemTrayIcon | None = None
        self._timer = QTimer(self, singleShot=True, interval=_BURST_MILLISECONDS)
        self._timer.timeout.connect(self._announce)
        self._sender = QProcess(self)
        self._sender.readyReadStandardOutput.connect(self._click)
        reviewer.appeared.connect(self._collect)

    def close(self) -> None:
        self._timer.stop()
        self._sender.kill()
        self._sender.waitForFinished(500)

    def _collect(self, paths: list[str]) -> None:
        if self._config.now.notify and not self._window.isActiveWindow():
            self._burst |= dict.fromkeys(paths)
            self._timer.start()

    def _announce(self) -> None:
        view, burst, self._burst = self._reviewer.view, self._burst, {}
        rows = [row for path in burst if view and (row := view.row_of(path)) is not None]
        if not view or not rows:
            return
        self._named = view.path(rows[0])
        others = [path for path in view.paths(view.group_of(rows[0])) if path != self._named]
        other = min(others, key=burst.__contains__)
        title = self.tr("{:,} new duplicates").format(len(rows))
        text = self.tr("{} duplicates {}").format(name_of(self._named), name_of(other))
        self._send(title if len(rows) > 1 else self.tr("New duplicate"), text)

    def _send(self, title: str, text: str) -> None:
        if sys.platform == "linux":
            text = html.escape(text, quote=False)  # notification servers read markup
            # Qt needs a system tray for this, and GNOME has none.
            if program := shutil.which("notify-send"):
                self.close()
                options = ["--app-name=dupfinder", "--icon=dupfinder", "--urgency=low"]
                action = f"--action=default={self.tr('Show')}"
                self._sender.start(
                    program, [*options, action, "--", title, text.replace("\\", "\\\\")]
                )
                return
        if not self._tray:
            self._tray = QSystemTrayIcon(theme.application_icon(), self)
            self._tray.messageClicked.connect(self._click)
            self._tray.activated.connect(self._click)
        self._tray.show()
        self._tray.showMessage(title, text, QSystemTrayIcon.MessageIcon.NoIcon)

    def _click(self) -> None:
        self._sender.readAllStandardOutput()
        self.clicked.emit(self._named)
