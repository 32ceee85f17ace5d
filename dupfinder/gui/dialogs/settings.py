"""The settings dialog."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QTabWidget, QWidget

from ...engine import Preferences, SettingsError, cache_size, clear_cache, printable, size_text
from ..app.config import Config
from ..widgets.basic import STRETCH, Choice, button, label, row
from ..widgets.labels import sentence
from .base import Dialog
from .files_page import FilesPage
from .matching_page import MatchingPage


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, config: Config, at_files: bool = False) -> None:
        super().__init__(parent, self.tr("Settings"), 800, 540)
        self._config = config
        self.matching, self.files = MatchingPage(), FilesPage()
        self.tabs = QTabWidget()
        self.tabs.addTab(self.matching, self.tr("Matching"))
        self.tabs.addTab(self.files, self.tr("Files"))
        self.tabs.addTab(self._general(), self.tr("General"))
        self.tabs.setCurrentWidget(self.files if at_files else self.matching)
        self.problem = label(role="warning", wrap=True)
        self.defaults = button(self.tr("Restore Defaults"), lambda: self._load(Preferences()))
        confirm = self.default_button(self.tr("OK"), self.accept, "primary")
        cancel = button(self.tr("Cancel"), self.reject)
        self.fill(self.tabs, self.problem, left=(self.defaults,), right=(cancel, confirm))
        self._load(config.now)

    def accept(self) -> None:
        now = self._config.now
        try:
            scan = self.files.settings(self.matching.settings())
        except SettingsError as error:
            self.problem.setText(sentence(printable(str(error))))
            return
        self._config.change(
            scan=scan,
            threshold=scan.fingerprint.rescaled(now.threshold, now.scan.fingerprint),
            notify=self.notify.isChecked(),
            theme=self.theme.value,
        )
        super().accept()

    def _general(self) -> QWidget:
        themes = {
            "system": self.tr("As the system"),
            "light": self.tr("Light"),
            "dark": self.tr("Dark"),
        }
        self.theme = Choice(self.tr("Appearance"), themes)
        self.theme.setMinimumContentsLength(16)
        self.notify = QCheckBox(
            self.tr("Tell me of &new duplicates while the window is in the background")
        )
        self.cache = label(size_text(cache_size()))
        self.clear = button(self.tr("Clear the cache"), self._clear_cache)
        note = self.tr(
            "The cache makes a rescan quick. It holds file names and fingerprints, and no text. "
            "Marks and decisions are kept apart from it."
        )
        page = QWidget()
        form = QFormLayout(page)
        form.setContentsMargins(0, 12, 0, 0)
        form.setSpacing(12)
        form.addRow(self.tr("Appearance"), row(self.theme, STRETCH))
        form.addRow(self.tr("Notifications"), self.notify)
        form.addRow(self.tr("Cache"), row(self.cache, self.clear, STRETCH, spacing=14))
        form.addRow("", label(note, "muted", wrap=True))
        return page

    def _load(self, preferences: Preferences) -> None:
        self.matching.load(preferences.scan.fingerprint)
        self.files.load(preferences.scan)
        self.notify.setChecked(preferences.notify)
        self.theme.value = preferences.theme

    def _clear_cache(self) -> None:
        try:
            clear_cache()
        except OSError as error:
            self.problem.setText(self.tr("The cache cannot be cleared: {}").format(error.strerror))
        self.cache.setText(size_text(cache_size()))
