"""What stands in the tree's place when it has no groups: why, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ...engine import View
from ..app.actions import Actions
from ..app.config import Config
from ..widgets.basic import STRETCH, button, column, label, row
from ..widgets.labels import counted, files_text

Offer = tuple[str, Callable[[], object]]


class Notice(QFrame):
    def __init__(self, config: Config, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._config, self._actions = config, actions
        self.title, self.text = label(role="title"), label(role="muted", wrap=True)
        self._offers: list[Offer] = []
        self.buttons = [
            button("", lambda at=at: self._offers[at][1](), "" if at else "primary")  # type: ignore[misc]
            for at in range(3)
        ]
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offers = row(STRETCH, *self.buttons, STRETCH)
        self.setLayout(column(STRETCH, self.title, self.text, 8, offers, STRETCH, margins=(60, 12)))

    def describe(self, view: View | None, is_scanning: bool) -> None:
        actions = self._actions
        if view and view.unfiltered:
            hidden = counted(
                len(view.unfiltered),
                self.tr("{} group is hidden."),
                self.tr("{} groups are hidden."),
            )
            offer = self.tr("Clear the filters"), actions.clear_filters.trigger
            self._say(self.tr("Nothing passes the filters"), hidden, [offer])
        elif view:
            self._nothing_found(view)
        elif is_scanning:
            text = self.tr("Files are only read, and nothing leaves this computer.")
            self._say(self.tr("Looking for duplicates…"), text, [])
        else:
            text = self.tr("What was read so far is remembered.")
            self._say(
                self.tr("The scan was stopped"), text, [(self.tr("Resume"), actions.scan.trigger)]
            )

    def _nothing_found(self, view: View) -> None:
        actions, now, snapshot = self._actions, self._config.now, view.snapshot
        text, by_bytes, skipped = snapshot.totals
        title = self.tr("No duplicates found")
        lines = [
            self.tr("Compared {} as text and {} by bytes only, and skipped {:,}.").format(
                files_text(text), f"{by_bytes:,}", skipped
            )
        ]
        offers: list[Offer] = [(self.tr("Add another folder"), actions.add_folder.trigger)]
        if looser := sum(snapshot.histogram[now.threshold + 1 :]):
            lines.append(
                self.tr("With a looser setting, {} would match.").format(files_text(looser))
            )
            end = now.scan.fingerprint.max_threshold
            offers.insert(
                0, (self.tr("Show looser matches"), lambda: self._config.change(threshold=end))
            )
        if view.dismissed:
            offers.append((self.tr("Review “Not duplicates”"), actions.decisions.trigger))
        elif by_bytes or skipped:
            offers.append((self.tr("See what was left out"), actions.skipped.trigger))
        if snapshot.offline == snapshot.roots:
            title = self.tr("The folders cannot be reached")
            lines = [self.tr("Plug the drive back in, or choose another folder.")]
        self._say(title, "\n".join(lines), offers)

    def _say(self, title: str, text: str, offers: list[Offer]) -> None:
        self._offers = offers
        self.title.setText(title)
        self.text.setText(text)
        for at, one in enumerate(self.buttons):
            one.setVisible(at < len(offers))
            one.setText(offers[at][0] if at < len(offers) else "")
