"""The settings of fingerprints, each with what it is good for."""

from dataclasses import replace

from PySide6.QtWidgets import QFileDialog, QGridLayout, QPlainTextEdit, QSpinBox, QWidget

from ...engine import (
    DEFAULT_SHINGLE_SIZES,
    MAX_SHINGLE_SIZE,
    FingerprintSettings,
    SettingsError,
    parse_word_weights,
    printable,
    read_word_weights,
)
from ..widgets.basic import STRETCH, Choice, button, column, label, row
from .message import show_message

Options = dict[object, tuple[str, str]]


class MatchingPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 12, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(10)
        self._grid.setColumnMinimumWidth(1, 30 * self.fontMetrics().averageCharWidth())
        self._grid.setColumnStretch(2, 1)
        self.preset = self._choice(self.tr("&Preset"), self._presets())
        self.unit = self._choice(self.tr("Shingle &unit"), self._units())
        self.length = QSpinBox(minimum=1, maximum=MAX_SHINGLE_SIZE)
        note = self.tr(
            "Texts are compared as overlapping phrases (shingles) of this length. Shorter ones "
            "forgive more edits, but unrelated texts match under 2 words or 8 characters."
        )
        self._add(self.tr("Shingle &size"), self.length, label(note, "muted", wrap=True))
        self.weights = self._choice(self.tr("&Weights"), self._weightings())
        self.bits = self._choice(self.tr("&Bits"), self._widths())
        self.hash = self._choice(self.tr("&Hash"), self._hashes())
        self.words = QPlainTextEdit(
            placeholderText="confidential 0\ninvoice 3", tabChangesFocus=True
        )
        note = self.tr(
            "A word and a weight on each line. 0 ignores the word, and over 1 stresses it."
        )
        load = row(button(self.tr("Load from a file…"), self._load), STRETCH)
        help_ = QWidget()
        help_.setLayout(column(label(note, "muted", wrap=True), load, STRETCH))
        self._add(self.tr("W&ord weights"), self.words, help_)

        self.preset.activated.connect(self._use_preset)
        self.unit.activated.connect(
            lambda: self.length.setValue(DEFAULT_SHINGLE_SIZES[self.unit.value])
        )
        for choice in (self.unit, self.weights, self.bits, self.hash):
            choice.currentIndexChanged.connect(self._name_preset)
        self.length.valueChanged.connect(self._name_preset)

    def load(self, settings: FingerprintSettings) -> None:
        self._show_choices(settings)
        self._show_words(settings.word_weights)

    def settings(self) -> FingerprintSettings:
        """Raises SettingsError if the word weights cannot be understood."""
        try:
            return replace(
                self._choices(), word_weights=parse_word_weights(self.words.toPlainText())
            )
        except SettingsError as error:
            raise SettingsError(self.tr("Word weights, {}").format(error)) from None

    def _choices(self) -> FingerprintSettings:
        return FingerprintSettings(
            self.bits.value,
            self.unit.value,
            self.length.value(),
            self.weights.value,
            self.hash.value,
        )

    def _show_choices(self, settings: FingerprintSettings) -> None:
        self.unit.value, self.weights.value = settings.shingle_unit, settings.weights
        self.bits.value, self.hash.value = settings.bits, settings.hash
        self.length.setValue(settings.shingle_size)
        self._name_preset()

    def _show_words(self, weights: tuple[tuple[str, float], ...]) -> None:
        self.words.setPlainText("\n".join(f"{word} {weight:.12g}" for word, weight in weights))

    def _use_preset(self) -> None:
        if self.preset.value:
            self._show_choices(self.preset.value)

    def _name_preset(self) -> None:
        self.preset.value = self._choices() if self._choices() in self._presets() else None

    def _load(self) -> None:
        if path := QFileDialog.getOpenFileName(self, self.tr("Load word weights"))[0]:
            try:
                self._show_words(read_word_weights(path))
            except SettingsError as error:
                show_message(self, self.tr("That file cannot be used"), printable(str(error)))

    def _choice(self, name: str, options: Options) -> Choice:
        choice = Choice(
            name.replace("&", ""), {value: text for value, (text, _) in options.items()}
        )
        note = label(options[choice.value][1], "muted", wrap=True)
        choice.currentIndexChanged.connect(lambda: note.setText(options[choice.value][1]))
        self._add(name, choice, note)
        return choice

    def _add(self, name: str, field: QWidget, note: QWidget) -> None:
        title, at = label(name), self._grid.rowCount()
        title.setBuddy(field)
        for place, part in enumerate((title, field, note)):
            self._grid.addWidget(part, at, place)

    def _presets(self) -> Options:
        return {
            FingerprintSettings(): (
                self.tr("Documents"),
                self.tr(
                    "Drafts, revisions and one text in several formats. Right for most folders."
                ),
            ),
            FingerprintSettings(bits=512): (
                self.tr("Most precise"),
                self.tr("Draws the line between match and no match more sharply."),
            ),
            FingerprintSettings(shingle_unit="char", shingle_size=9): (
                self.tr("Short or misspelt texts"),
                self.tr(
                    "Notes, and text recognised from scans, where many words are slightly off."
                ),
            ),
            FingerprintSettings(weights="tfidf"): (
                self.tr("Letters and templates"),
                self.tr("Plays down letterheads and licence headers that many files share."),
            ),
            None: (self.tr("Custom"), self.tr("Your own choices below.")),
        }

    def _units(self) -> Options:
        return {
            "word": (
                self.tr("Words"),
                self.tr("The fastest, and right for prose in any language."),
            ),
            "char": (self.tr("Characters"), self.tr("Slower, but a typing error changes less.")),
        }

    def _weightings(self) -> Options:
        return {
            "uniform": (self.tr("Uniform"), self.tr("Each phrase counts once. The most accurate.")),
            "count": (
                self.tr("Count"),
                self.tr("A phrase counts as often as it occurs, as in the textbook SimHash."),
            ),
            "log": (self.tr("Logarithm of count"), self.tr("Repeats count, but ever less.")),
            "tfidf": (
                self.tr("TF-IDF"),
                self.tr("Rare phrases count more. A scan after any change reads every file twice."),
            ),
        }

    def _widths(self) -> Options:
        return {
            64: ("64", self.tr("The classic size, with several times the mistakes.")),
            128: ("128", self.tr("Smaller and rougher than the default.")),
            256: (
                "256",
                self.tr("Accurate, at little cost. The slider is rescaled if you change it."),
            ),
            512: ("512", self.tr("The most accurate, and a little slower.")),
        }

    def _hashes(self) -> Options:
        slow = self.tr("Many times slower, for fingerprints that other tools can reproduce.")
        fast = self.tr("Fast"), self.tr("dupfinder's own. It matches as well as the others.")
        return {"fast": fast, "xxh3": ("XXH3", slow), "md5": ("MD5", slow), "sha1": ("SHA-1", slow)}
