"""The strip below the results that tells of a long job, or of how one ended."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from ...engine import Step
from .basic import button, row
from .elide import ElidedLabel

_MESSAGE_MILLISECONDS = 12_000
_STEPS = 1000


class ActivityStrip(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("activityStrip")
        self.text, self._bar = ElidedLabel(), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(240)
        self._bar.setAccessibleName(self.tr("Progress"))
        self._offered: Callable[[], object] = self.hide
        self.button = button("", lambda: self._offered())
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        layout = row(self.text, self._bar, self.button, margins=(12, 6), spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def begin(self, stop: Callable[[], object]) -> None:
        self._show(self.tr("Starting…"), self.tr("Stop"), stop, is_job=True)
        self._bar.setRange(0, 0)

    def step(self, step: Step) -> None:
        parts = [step.stage.value]
        if step.total:
            parts.append(self.tr("{:,} of {:,}").format(step.done, step.total))
        elif step.done:
            parts.append(f"{step.done:,}")
        if (seconds := step.seconds_left) is not None:
            minutes = self.tr("about {:.0f} min left").format(seconds / 60)
            parts.append(
                minutes if seconds > 90 else self.tr("about {:.0f} s left").format(seconds + 0.5)
            )
        self.text.setText("  ·  ".join(parts))
        self._bar.setRange(0, _STEPS if step.total else 0)
        self._bar.setValue(round(_STEPS * step.share))

    def end(self) -> None:
        """The job is over. What was said of it stays."""
        self.setVisible(self._timer.isActive())

    def say(self, text: str, offer: str = "", offered: Callable[[], object] | None = None) -> None:
        self._show(text, offer or self.tr("OK"), offered or self.hide, is_job=False)
        self._timer.start()

    def _show(self, text: str, offer: str, offered: Callable[[], object], is_job: bool) -> None:
        self._timer.stop()
        self._offered = offered
        self.text.setText(text)
        self.button.setText(offer)
        self._bar.setVisible(is_job)
        self.show()
