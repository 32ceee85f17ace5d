"""The window follows the disk, and its own life from start to end."""

import os
import stat
import sys
import threading

import pytest
from looking import linux_only
from making import edited, prose, write
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QMessageBox,
    QScrollBar,
)

from dupfinder.engine import load_preferences
from dupfinder.engine.reading import opening, parsing
from dupfinder.engine.sources import watch
from dupfinder.gui.controllers import crash, notifier

TEXT = prose(1)


def test_an_update_does_not_disturb_a_review(launch, root):
    for at in range(300):
        write(root, {f"{at:03}a": prose(at, 90), f"{at:03}b": prose(at, 90) + " end"})
    app = launch(root)
    app.tree.reveal(str(root / "200b"))
    app.tree.collapse(app.index("199a").parent())
    app.tick("201a").click("200b")
    app.click("200a", Qt.KeyboardModifier.ControlModifier)
    height = app.height_of_current()
    write(
        root, {"000 new a": TEXT[::-1], "000 new b": TEXT[::-1], "200b": prose(200, 90) + " saved"}
    )
    app.until(lambda: app.tree.model().rowCount() == 301)
    app.until(lambda: "saved" in "".join(p.toPlainText() for p in app.panes))
    assert (app.current(), app.height_of_current(), app.marked()) == ("200a", height, ["201a"])
    assert len(app.tree.selected_rows()) == 2
    assert [app.tree.isExpanded(app.index(n).parent()) for n in ("198a", "199a")] == [True, False]
    assert sorted(map(app.name, app.window.reviewer.fresh)) == ["000 new a", "000 new b", "200b"]


def test_a_renamed_file_keeps_its_place_and_is_not_new(launch, root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": prose(2), "d": prose(2)})
    app = launch(root)
    app.click("d")
    (root / "d").rename(root / "e")
    app.until(lambda: app.shown()[1] == ["c", "e"])
    assert not app.window.reviewer.fresh


def test_watch_can_be_turned_off_and_on(launch, root, qtbot):
    write(root, {"a": TEXT})
    app = launch(root)
    assert app.window.status.watching.text() == "Watching"
    assert app.do("watch").window.status.watching.text() == "Not watching"
    write(root, {"b": TEXT})
    qtbot.wait(600)
    assert app.shown() == []
    assert app.do("watch").shown() == [["a", "b"]]


def test_a_folder_that_goes_away_is_shown_as_offline(launch, root, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "CHECK_SECONDS", 0.1)
    write(root, {"a": TEXT, "b": TEXT})
    app = launch(root).tick("b")
    root.rename(tmp_path / "away")
    app.until(lambda: "offline" in app.window.folders.item(0).text() and not app.shown())
    assert not app.action("trash").isEnabled()
    (tmp_path / "away").rename(root)
    app.until(app.shown)
    assert app.marked() == ["b"]


@linux_only
@pytest.mark.parametrize("wanted", [True, False])
def test_one_notification_for_a_burst_and_a_click_opens_it(
    launch, root, tmp_path, monkeypatch, wanted
):
    # It notes its arguments, and answers as notify-send does after a click.
    write(tmp_path, {"notify-send": f'#!/bin/sh\necho "$@" >> {tmp_path}/sent\necho default\n'})
    (tmp_path / "notify-send").chmod(stat.S_IRWXU)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(notifier, "_BURST_MILLISECONDS", 500)
    write(root, {"a": prose(2), "b": prose(2), "report": TEXT})
    app = launch(root)
    app.window.config.change(notify=wanted)
    monkeypatch.setattr(app.window, "isActiveWindow", lambda: False)
    write(root, {f"z<{at}>": TEXT for at in range(3)})
    app.until(lambda: len(app.shown()) == 2)
    if wanted:
        app.until(lambda: app.current() == "z<0>")
        (line,) = (tmp_path / "sent").read_text().splitlines()
        assert line.endswith("-- 3 new duplicates z&lt;0&gt; duplicates report")
    else:
        app.qtbot.wait(800)
        assert not (tmp_path / "sent").exists()


def test_closing_in_mid_scan_ends_its_threads(launch, root, monkeypatch):
    write(root, {"a": TEXT})
    started = threading.Event()

    def endless(path, size, progress, whole):
        started.set()
        while True:
            progress.check()

    monkeypatch.setattr(opening, "examine", endless)
    before, app = set(threading.enumerate()), launch(root, wait=False)
    app.until(started.is_set)
    app.close()
    app.until(lambda: set(threading.enumerate()) <= before)


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged_without_its_text(launch, root, monkeypatch):
    write(root, {"a": "a secret plan"})
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(parsing, "begin_reading", lambda source, *_: int(source.data))
    crash.report_crashes()
    app = launch(root)

    def boxes():
        return [
            w
            for w in QApplication.topLevelWidgets()
            if isinstance(w, QMessageBox) and w.isVisible()
        ]

    app.until(boxes)
    boxes()[0].close()
    log = crash.log_file().read_text()
    assert "ValueError" in log and "parsing.py" in log and "secret" not in log
    assert app.action("scan").isEnabled()


def test_controls_have_accessible_names_and_shortcuts_are_distinct(launch, root):
    write(root, {"a": TEXT, "b": TEXT})
    window = launch(root).window
    controls = [
        one
        for kind in (QAbstractItemView, QAbstractSlider, QComboBox)
        for one in window.findChildren(kind)
    ]
    for control in controls:
        if control.isVisible() and not isinstance(control, QScrollBar | QHeaderView):
            assert control.accessibleName(), control
    menus = [entry.menu() for entry in window.menuBar().actions()]
    keys = [
        key for menu in menus for action in menu.actions() if (key := action.shortcut().toString())
    ]
    assert len(keys) == len(set(keys)) > 15


def test_closing_does_not_erase_what_another_window_protected(launch, root):
    write(root, {"a": TEXT, "b": TEXT})
    stale, other = launch(root), launch(root)
    other.do("protectFolder").close()
    stale.slider.setValue(10)
    stale.until(lambda: "protected" in stale.window.folders.item(0).text())
    stale.close()
    assert (load_preferences().protected, load_preferences().threshold) == ((str(root),), 10)
