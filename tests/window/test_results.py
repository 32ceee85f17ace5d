"""Scanning, the tree, the slider and the export."""

import os
import re
import threading

import making
import pytest
from driving import cells
from looking import linux_only, rows_of
from making import docx, edited, prose, write
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMessageBox

from dupfinder.engine import cache_size
from dupfinder.engine.reading import opening
from dupfinder.gui.results.cells import Column

TEXT = prose(1)


def many_pairs(root, count):
    """Every third pair is close, and the others only match at the default threshold."""
    for at in range(count):
        text = prose(at, 120)
        write(root, {f"{at:04}a": text, f"{at:04}b": edited(text, 5, at) if at % 3 else text + "!"})


def test_choosing_a_folder_scans_it(launch, root, monkeypatch):
    write(root, {"a.txt": TEXT, "b.docx": docx(TEXT), "c.txt": edited(TEXT), "other": prose(2)})
    app = launch()
    assert app.window.welcome.isVisible()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(root))
    app.window.welcome.choose.click()
    assert not app.action("scan").isEnabled()
    assert app.settle().shown() == [["b.docx", "a.txt", "c.txt"]]
    assert app.action("scan").isEnabled()
    row = [app.index("b.docx").siblingAtColumn(column).data() for column in Column]
    assert row[:5] + row[7:] == ["b.docx", "Same text", "100%", "0", "root", "300", "Keep"]
    assert app.window.status.files.text().startswith("4 files: 4 compared as text")


@linux_only
def test_dropping_a_folder_scans_it_and_never_moves_it(launch, root):
    write(root, {os.fsdecode(b"gr\xfcn/a"): TEXT, os.fsdecode(b"gr\xfcn/b"): TEXT})
    app, data = launch(), QMimeData()
    data.setUrls([QUrl.fromEncoded(next(root.iterdir()).as_uri().encode())])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    app.window.dropEvent(drop := QDropEvent(QPointF(9, 9), offered, data, *keys))
    assert (app.settle().shown(), drop.dropAction()) == ([["a", "b"]], Qt.DropAction.CopyAction)


def test_stop_and_resume(launch, root, monkeypatch):
    write(root, {"a": TEXT, "b": TEXT})
    gate, real = threading.Event(), opening.examine
    monkeypatch.setattr(opening, "examine", lambda *given: gate.wait() and real(*given))
    app = launch(root, wait=False)
    app.until(lambda: "Reading  ·  0 of 2" in app.window.scan_strip.text.text())
    app.window.scan_strip.button.click()
    assert app.window.notice.title.text() == "The scan was stopped"
    gate.set()
    app.window.notice.buttons[0].click()
    assert app.settle().shown() == [["a", "b"]]


def test_the_slider_regroups_without_reading_and_keeps_the_selection_in_view(
    launch, root, monkeypatch
):
    many_pairs(root, 600)
    app = launch(root)
    monkeypatch.setattr(opening, "examine", None)
    app.tree.reveal(str(root / "0450b"))
    height = app.height_of_current()
    assert 0 < height < app.tree.viewport().height()
    for bits, groups in ((5, 200), (64, 600), (0, 200)):
        app.slider.setValue(bits)
        assert app.settle().tree.model().rowCount() == groups
        assert (app.current(), app.height_of_current()) == ("0450b", height)
    app.slider.setValue(64)
    app.settle().tree.reveal(str(root / "0451b"))
    app.slider.setValue(0)
    assert app.settle().tree.current_path() is None
    app.slider.setValue(64)
    assert app.settle().current() == "0451b"


def test_every_group_can_be_reached_by_scrolling_or_by_key(launch, root, qtbot):
    many_pairs(root, 400)
    app = launch(root)
    qtbot.keyClick(app.tree, Qt.Key.Key_End)
    qtbot.keyClick(app.tree, Qt.Key.Key_End)
    assert app.current() == "0399b"
    assert app.do("previousGroup").current() == "0398b"
    qtbot.keyClick(app.tree, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert len(app.tree.selected_rows()) == 800


def test_export_is_what_the_tree_shows(launch, root, tmp_path, monkeypatch):
    many_pairs(root, 12)
    app = launch(root)
    app.window.filter.setText("001")
    app.tree.sortByColumn(Column.NAME, Qt.SortOrder.DescendingOrder)
    shown = app.settle().shown()
    assert [group[0] for group in shown] == ["0011a", "0010a", "0001a"]
    answer = str(tmp_path / "out"), "CSV with semicolons (*.csv)"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: answer)
    app.do("export").until((tmp_path / "out.csv").exists)
    rows = rows_of((tmp_path / "out.csv").read_text(encoding="utf-8"), ";")
    assert [row["name"] for row in rows] == [name for group in shown for name in group]
    answer = str(tmp_path / "missing/out.csv"), ""
    assert "annot write" in app.do("export").dialog(QMessageBox).informativeText()


def test_nothing_found_says_what_was_compared_and_offers_a_step(launch, root):
    write(root, {"a": TEXT, "b": edited(TEXT), "empty": ""})
    app = launch(root)
    app.slider.setValue(0)
    notice = app.settle().window.notice
    assert notice.isVisible() and "Compared 2 files as text" in notice.text.text()
    notice.buttons[0].click()
    assert app.settle().shown() == [["a", "b"]]
    app.window.filter.setText("no such name")
    assert app.settle().window.notice.title.text() == "Nothing passes the filters"
    notice.buttons[0].click()
    assert app.settle().shown() == [["a", "b"]]


def test_one_click_lists_the_other_files_by_reason(launch, root):
    write(root, {"a": TEXT, "empty": "", "cut.docx": docx(TEXT)[:300], ".git/x": "x"})
    app = launch(root)
    app.window.status.files.click()
    reasons = app.dialog().reasons
    assert [reasons.item(at).text() for at in range(3)] == ["Damaged: 1", "Excluded: 1", "Empty: 1"]
    reasons.setCurrentRow(1)
    assert cells(app.dialog().table) == [[os.path.join("root", ".git")]]


def test_settings_rescale_the_slider_and_are_there_after_a_restart(launch, root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c.bak": TEXT})
    app = launch(root)
    app.slider.setValue(40)
    dialog = app.do("settings").dialog()
    dialog.matching.bits.value = 512
    assert dialog.matching.preset.currentText() == "Most precise"
    dialog.files.exclusions.appendPlainText("*.bak")
    dialog.matching.words.setPlainText("the 0\nwrong")
    dialog.accept()
    assert dialog.isVisible() and "line 2" in dialog.problem.text()
    dialog.matching.words.setPlainText("the 0")
    dialog.accept()
    app.settle().action("watch").setChecked(False)
    app.tree.setColumnWidth(Column.MATCH, 77)
    app.close()

    app = launch()
    assert (app.shown(), app.slider.value(), app.slider.maximum()) == ([["a", "b"]], 80, 160)
    assert (app.action("watch").isChecked(), app.tree.columnWidth(Column.MATCH)) == (False, 77)
    dialog = app.do("settings").dialog()
    assert cache_size() > 0
    dialog.clear.click()
    assert (cache_size(), dialog.cache.text()) == (0, "0 B")
    dialog.defaults.click()
    dialog.theme.value = "dark"
    dialog.accept()
    assert (len(app.settle().shown()[0]), app.slider.value()) == (3, 40)
    assert QApplication.palette().base().color().lightness() < 60


@linux_only
def test_odd_names_stay_text(launch, root):
    odd = ["<b>x", "two\nlines", os.fsdecode(b"gr\xfcn"), "x" * 250]
    write(root, {f"<i>&{{}}/{name}": TEXT for name in odd})
    os.utime(root / "<i>&{}/<b>x", (-1e7, -1e7))
    app = launch(root / "<i>&{}")
    assert app.shown() == [["<b>x", "gr\\xfcn", "two\\nlines", "x" * 250]]
    assert "&lt;b&gt;x" in app.index("<i>&{}/<b>x").data(Qt.ItemDataRole.ToolTipRole)
    app.diff_shows(TEXT, TEXT)
    assert not app.window.grab().isNull()
    assert {one.textFormat() for one in app.window.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }


@linux_only
@pytest.mark.parametrize("action", ["open", "showInFolder", "copyPath"])
def test_handing_a_file_to_the_desktop(launch, root, monkeypatch, action):
    write(root, {"a": TEXT, "b #1": TEXT})
    opened = []
    monkeypatch.setattr(
        "PySide6.QtGui.QDesktopServices.openUrl",
        lambda url: opened.append(url.toLocalFile()) or True,
    )
    launch(root).do(action)
    found = opened or [QApplication.clipboard().text()]
    assert found == [str(root if action == "showInFolder" else root / "b #1")]


def test_tooltips_tell_what_a_document_holds_its_own_dates_and_the_shares(launch, root):
    dated = "<p><created>2019-05-15T12:00:00Z</created></p>"
    parts = {"docProps/core.xml": dated, "word/media/a.png": "x", "word/embeddings/b": "x"}
    write(
        root, {"a": TEXT, "a2": TEXT, "b.docx": making.docx(f"{TEXT} {prose(2, 30)}", extra=parts)}
    )
    for _ in ("read", "from the cache"):
        app = launch(root)
        tips = [app.index("b.docx").siblingAtColumn(at).data(Qt.ToolTipRole) for at in Column]
        assert "It also holds pictures, 1 attached file." in tips[Column.NAME]
        assert "created on 2019-05-1" in tips[Column.MODIFIED]
        assert re.search(r"About (8|9)\d% of its phrases .* and 9\d%", tips[Column.MATCH])
        app.close()
