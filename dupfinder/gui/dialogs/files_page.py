"""The settings of which files are scanned."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from ...engine import FingerprintSettings, ScanSettings
from ..widgets.basic import STRETCH, label, row

_MEGABYTE = 1_000_000


class FilesPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.exact_only = QCheckBox(self.tr("Find &identical files only, and read no text"))
        self.types = QLineEdit(
            placeholderText=self.tr("All types, or a list such as: pdf docx txt")
        )
        self.smallest = self._size(self.tr("Smallest size"), self.tr("any size"))
        self.largest = self._size(self.tr("Largest size"), self.tr("no limit"))
        self.exclusions = QPlainTextEdit(tabChangesFocus=True)
        note = self.tr(
            "A name or pattern on each line, in any letter case: *.tmp, or Projects/build. "
            "has:NAME leaves out each folder that holds a file of that name. "
            "A folder that you add yourself is always scanned."
        )
        form = QFormLayout(self)
        form.setContentsMargins(0, 12, 0, 0)
        form.setSpacing(10)
        form.addRow("", self.exact_only)
        form.addRow(self.tr("&Types"), self.types)
        form.addRow(
            self.tr("Size"), row(self.smallest, label(self.tr("to")), self.largest, STRETCH)
        )
        form.addRow(self.tr("&Leave out"), self.exclusions)
        form.addRow("", label(note, "muted", wrap=True))

    def load(self, settings: ScanSettings) -> None:
        self.exact_only.setChecked(settings.exact_only)
        self.types.setText(" ".join(settings.types))
        self.smallest.setValue(settings.min_size / _MEGABYTE)
        self.largest.setValue(settings.max_size / _MEGABYTE)
        self.exclusions.setPlainText("\n".join(settings.exclusions))

    def settings(self, fingerprint: FingerprintSettings) -> ScanSettings:
        return ScanSettings(
            fingerprint,
            self.exact_only.isChecked(),
            tuple(filter(None, map(str.strip, self.exclusions.toPlainText().splitlines()))),
            tuple(self.types.text().replace(",", " ").replace(";", " ").split()),
            round(self.smallest.value() * _MEGABYTE),
            round(self.largest.value() * _MEGABYTE),
        )

    def _size(self, name: str, unset: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=3, maximum=1e7, suffix=self.tr(" MB"))
        box.setSpecialValueText(unset)
        box.setAccessibleName(name)
        return box
