"""Advice in the window: what rows say, versions and their history, and choosing what stays."""

import making
from driving import cells
from making import edited, prose, write, write_in_order
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QTreeWidget

from dupfinder.engine import KeepRule, Preferences, save_preferences
from dupfinder.gui.dialogs.confirm import ConfirmDialog
from dupfinder.gui.dialogs.differences import DifferencesDialog
from dupfinder.gui.dialogs.older_versions import OlderVersionsDialog
from dupfinder.gui.dialogs.versions import VersionsDialog
from dupfinder.gui.results.cells import Column

TEXT = prose(1)


def cell(app, name, column, role=Qt.ItemDataRole.DisplayRole):
    return app.index(name).siblingAtColumn(column).data(role)


def test_a_group_of_documents_says_so_and_each_row_gives_its_closest_match(launch, root):
    write(root, {f"invoice {at}.txt": making.invoice(at, at) for at in range(5)})
    write(root, dict.fromkeys(["invoice 3 (1).txt"], making.invoice(3, 3)))
    write(root, dict.fromkeys(["Backup/invoice 1.txt", "Downloads/x.txt"], making.invoice(1, 1)))
    app = launch(root)
    assert app.tree.model().index(0, 0).data().endswith("5 documents from one template")
    assert [
        (cell(app, name, Column.MATCH), cell(app, name, Column.ADVICE))
        for name in ("invoice 3.txt", "invoice 3 (1).txt", "invoice 2.txt")
    ] == [
        ("Identical", "Keep"),
        ("Identical", "Spare"),
        ("Numbers differ", "A document of its own"),
    ]
    assert "like a copy" in cell(app, "invoice 3.txt", Column.ADVICE, Qt.ItemDataRole.ToolTipRole)
    (shown,) = app.shown()
    assert abs(shown.index("invoice 3.txt") - shown.index("invoice 3 (1).txt")) == 1


def test_a_version_is_shown_beside_the_one_before_and_has_a_history(launch, root):
    texts = f"{TEXT} alpha", f"{TEXT} beta gamma", f"{TEXT} beta gamma delta"
    for at, (mark, text) in enumerate(zip(["draft", "v2", "final"], texts, strict=True), 1):
        facts = f"<p><creator>&lt;b>A{at}</creator><modified>2026-0{at}-15T12:00:00</modified></p>"
        write(root, {f"a {mark}.docx": making.docx(text, extra={"docProps/core.xml": facts})})
    app = launch(root)
    assert app.shown() == [["a draft.docx", "a v2.docx", "a final.docx"]]
    app.click("a final.docx")
    app.diff_shows("gamma", "delta")
    assert app.highlighted(1) == ["delta"]
    history = app.do("versions").dialog(VersionsDialog)
    app.until(lambda: len(history.revisions) == 3)
    assert [row[2:] for row in cells(history.table)] == [
        ["2026-01-15 12:00", "<b>A1", "", ""],
        ["2026-02-15 12:00", "<b>A2", "+2", "−1"],
        ["2026-03-15 12:00", "<b>A3", "+1", "−0"],
    ]
    history.differences.click()
    assert app.dialog(DifferencesDialog).view.pair.paths[0] == str(root / "a v2.docx")


def test_older_versions_of_the_selection_are_marked_unless_they_look_different(launch, root, qtbot):
    write(root, {"a v1": edited(TEXT) + " Ada 5", "a v2": TEXT + " Bo 7", "a v3": TEXT + " Ada 5"})
    write(root, {"b v1": prose(2), "b v2": edited(prose(2))})
    app = launch(root)
    app.click("a v3")
    dialog = app.do("markOlder").dialog(OlderVersionsDialog)
    app.until(lambda: len(dialog.revisions) == 2)
    assert [row[-1] for row in cells(dialog.table)] == ["", "They look like different documents"]
    assert dialog.warning.isVisible() and dialog.confirm.text() == "Mark 1 file"
    dialog.confirm.click()
    assert app.settle().marked() == ["a v1"]

    dialog = app.do("markOlder").dialog(OlderVersionsDialog)
    app.until(lambda: dialog.revisions)
    assert not dialog.confirm.isEnabled()
    qtbot.keyClick(dialog.table, Qt.Key.Key_Space)
    dialog.confirm.click()
    assert app.settle().marked() == ["a v1", "a v2"]
    assert "no older version" in app.do("markOlder").window.messages.text.text()


def test_keep_this_one_and_redoing_marks_for_a_new_rule(launch, root):
    write_in_order(root, {f"{name}{at}": prose(name) for name in "ab" for at in (1, 2, 3)})
    app = launch(root).do("markSpare")
    app.click("b2")
    assert app.do("keepThis").marked() == ["a2", "a3", "b1", "b3"]
    assert app.action("undo").text() == "&Undo keeping 1 file"
    app.window.config.change(keep_rule=KeepRule.NEWEST)
    question = app.dialog(QMessageBox)
    assert app.settle().marked() == ["a2", "a3", "b1", "b3"]
    next(one for one in question.buttons() if one.text() == "Redo the marks").click()
    assert app.settle().marked() == ["a1", "a2", "b1", "b3"]
    assert app.do("undo").marked() == ["a2", "a3", "b1", "b3"]


def test_a_layout_saved_without_the_advice_column_gets_it_beside_the_name(launch, root):
    write(root, dict.fromkeys("ab", TEXT))
    earlier = QTreeWidget(columnCount=8)
    earlier.setColumnWidth(Column.SIZE, 123)
    layout = (("columns", earlier.header().saveState().toBase64().toStdString()),)
    save_preferences(Preferences(layout=layout), Preferences())
    header = launch(root).tree.header()
    assert header.visualIndex(Column.ADVICE) == 1 and header.sectionSize(Column.ADVICE) > 100
    assert header.sectionSize(Column.SIZE) == 123


def test_the_confirmation_says_what_a_ticked_file_is_part_of(launch, root):
    write(root, {f"{name}/{file}": TEXT for name in "ab" for file in ("LICENSE", ".git/HEAD")})
    app = launch(root).do("markSpare")
    assert app.marked() == [] and cell(app, "b/LICENSE", Column.ADVICE) == "Part of the project “b”"
    dialog = app.tick("b/LICENSE").do("trash").dialog(ConfirmDialog)
    assert cells(dialog.table)[0][-1] == "It is part of the project “b”, which may no longer work"
    assert "Not spare" in dialog.warning.text()
