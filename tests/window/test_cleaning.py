"""Marking, confirming, trashing and undoing."""

import os

import making
import pytest
from driving import cells
from making import contents_of, edited, left_in, prose, write
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QFileDialog

from dupfinder.gui.dialogs.confirm import ConfirmDialog
from dupfinder.gui.dialogs.differences import DifferencesDialog
from dupfinder.gui.dialogs.failures import FailuresDialog
from dupfinder.gui.widgets.elide import elide

TEXT = prose(1)


@pytest.mark.parametrize("watching", [True, False])
def test_scan_review_mark_trash_restart_and_undo(launch, root, qtbot, watching):
    write(root, {"Backup/report": TEXT, "report": TEXT, "longer": TEXT + " a closing thought"})
    write(root, {"x": prose(2), "y": edited(prose(2))})
    before, app = contents_of(root), launch(root)
    app.action("watch").setChecked(watching)
    assert not app.action("trash").isEnabled() and not app.action("undo").isEnabled()
    assert app.settle().do("markIdentical").marked() == ["Backup/report"]
    app.click("longer")
    qtbot.keyClick(app.tree, Qt.Key.Key_Space)
    assert app.settle().window.status.marks.text().startswith("2 marked, ")
    app.close()

    app = launch()
    assert app.index("longer").data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked
    dialog = app.do("trash").dialog(ConfirmDialog)
    app.until(lambda: cells(dialog.table)[0][3] == "3 words, including “a closing thought”")
    assert cells(dialog.table)[1] == [
        *map(os.path.normpath, ["root/Backup/report", "root/report"]),
        "Identical",
        "Nothing",
    ]
    dialog.differences.click()
    differences = app.dialog(DifferencesDialog)
    app.until(lambda: "3 words only on the left" in differences.view.summary.text())
    differences.reject()
    dialog.accept()
    app.until(lambda: app.shown() == [["x", "y"]])
    assert left_in(root) == ["report", "x", "y"]
    app.close()

    app = launch()
    app.until(app.action("undo").isEnabled)
    app.do("undo").until(lambda: len(app.shown()) == 2)
    assert (contents_of(root), app.marked()) == (before, [])
    app.until(lambda: not app.action("undo").isEnabled())


def test_cancel_moves_nothing_and_a_late_edit_stays_with_the_reason(launch, root):
    write(root, {"a": TEXT, "b": TEXT})
    app = launch(root).tick("b")
    app.do("trash").dialog(ConfirmDialog).reject()
    assert (root / "b").exists()
    dialog = app.do("trash").dialog(ConfirmDialog)
    write(root, {"b": "edited at the last moment"})
    dialog.accept()
    assert cells(app.dialog(FailuresDialog).table) == [
        [str(root / "b"), "It has changed since the scan"]
    ]
    assert (root / "b").exists()


def test_a_fully_marked_group_is_refused_in_words(launch, root):
    write(root, {"a": TEXT, "b": TEXT})
    app = launch(root).tick("a").tick("b")
    dialog = app.do("trash").dialog(ConfirmDialog)
    assert "every file of its group is marked" in cells(dialog.table)[0][1]
    dialog.accept()
    assert len(contents_of(app.settle().root)) == 2
    assert app.do("unmarkAll").marked() == []


def test_marked_files_can_go_to_a_folder(launch, root, tmp_path, monkeypatch):
    write(root, {"a": TEXT, "old/b": edited(TEXT)})
    app = launch(root)
    assert app.do("markIdentical").marked() == []
    assert app.tick("old/b").marked() == ["old/b"]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "{out}"))
    app.do("move").dialog(ConfirmDialog).accept()
    app.until((tmp_path / "{out}/root/old/b").exists)


def test_protection_and_the_two_folder_filter(launch, root):
    write(root, {"archive/a": TEXT, "new/a": TEXT, "new/b": prose(2), "new/c": prose(2)})
    app = launch(root / "archive", root / "new").do("protectFolder")
    assert app.tick("archive/a").marked() == []
    assert "protected" in app.window.folders.item(0).text()
    app.window.sidebar.spanning.click()
    assert app.settle().do("markIdentical").marked() == ["new/a"]


def test_under_a_filter_every_bulk_command_leaves_the_other_rows_alone(launch, root, qtbot):
    write(root, dict.fromkeys(["0", "Acme 1", "Acme 2", "Bolt 1", "Bolt 2"], TEXT))
    app = launch(root).tick("Bolt 1")
    app.window.filter.setText("acme")
    app.settle().tree.selectAll()
    assert app.do("toggleMark").marked() == ["Acme 1", "Acme 2", "Bolt 1"]
    dialog = app.do("trash").dialog(ConfirmDialog)
    assert [row[0][5:] for row in cells(dialog.table)] == ["Acme 1", "Acme 2"]
    assert "filtered out, so staying: 1 file" in dialog.warning.text()
    dialog.reject()
    assert app.do("unmarkAll").marked() == ["Bolt 1"]


def test_not_duplicates_can_be_reviewed_and_reversed(launch, root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": prose(2), "d": prose(2)})
    app = launch(root).do("notDuplicates")
    assert (app.shown(), app.current()) == ([["c", "d"]], "d")
    dialog = app.do("decisions").dialog()
    assert cells(dialog.table)[0][:2] == ["a, b", "Each other"]
    dialog.restore.click()
    assert len(app.settle().shown()) == 2


def test_one_row_is_taken_out_and_a_heading_stands_for_its_group(launch, root):
    write(root, dict.fromkeys("abcde", TEXT))
    app = launch(root)
    app.click("c")
    assert (app.do("notDuplicates").shown(), app.current()) == ([list("abde")], "d")
    app.tree.setCurrentIndex(app.index("a").parent())
    assert app.do("notDuplicates").shown() == []


def test_a_protected_folder_is_listed_under_whatever_path_it_is_reached(launch, root, tmp_path):
    write(tmp_path, {"safe/a": TEXT, "root/b": TEXT})
    app = launch(root)
    app.window.config.change(protected=(str(root.parent / "safe"),))
    app.settle().close()
    (tmp_path / "safe").rename(root / "renamed")
    app = launch(root)
    assert app.tick("renamed/a").marked() == []
    assert app.window.folders.item(1).text() == "safe\nprotected"
    app.window.folders.setCurrentRow(1)
    assert app.do("protectFolder").tick("renamed/a").marked() == ["renamed/a"]


@pytest.mark.parametrize("at", [0, 5, 100, 190, 199])
def test_long_paths_that_differ_in_one_character_look_different(qapp, at):
    one, metrics = "folder/" * 28 + "name", QFontMetrics(QFont())
    other = one[:at] + "X" + one[at + 1 :]
    shown = elide(metrics, other, [one], 200)
    assert "X" in shown and metrics.horizontalAdvance(shown) <= 200


def test_mark_takes_only_spare_files_and_the_confirmation_names_what_others_hold(launch, root):
    text, note = prose(1, 200), b"/Annots [<</Subtype /Text /Rect [0 0 9 9] /Contents (ask Ada)>>]"
    files = {"a.pdf": making.pdf(text), "a (1).pdf": making.pdf(text, info=b"/Title (Lease)")}
    files |= {"noted.pdf": making.pdf(text, page=note), "stamped.pdf": making.pdf(text, 1)}
    write(root, files | {"source.docx": making.docx(text)})
    app = launch(root)
    assert app.do("mark").marked() == app.do("unmarkAll").do("markSpare").marked() == ["a (1).pdf"]
    said = "Same words; pictures, page 1 differ"
    assert app.index("stamped.pdf").siblingAtColumn(1).data() == said
    app.click("stamped.pdf")
    app.until(lambda: app.window.diff.summary.text() == said)
    for name in ("noted.pdf", "stamped.pdf", "source.docx"):
        app.tick(name)
    app.do("trash")
    dialog = app.dialog(ConfirmDialog)
    app.until(lambda: "Checking" not in str(cells(dialog.table)))
    assert {row[0].removeprefix(f"root{os.sep}"): row[3] for row in cells(dialog.table)} == {
        "noted.pdf": "A note, 2 words, including “ask Ada”",
        "stamped.pdf": "A picture",
        "source.docx": "Its format and layout",
        "a (1).pdf": "Nothing",
    }
    assert "Not spare, so something may be lost: 3 files." in dialog.warning.text()
