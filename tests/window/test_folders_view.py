"""The Folders and Only Here views, and merging in the window."""

import os

from driving import cells
from looking import rows_of
from making import archive, edited, files_in, left_in, prose, tree_of, write
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QTreeView, QTreeWidgetItemIterator

from dupfinder.gui.dialogs.confirm import ConfirmDialog
from dupfinder.gui.dialogs.differences import DifferencesDialog
from dupfinder.gui.dialogs.failures import FailuresDialog
from dupfinder.gui.dialogs.merge import MergeDialog


def matches(app):
    model = app.window.findChild(QTreeView, "foldersTree").model()
    rows = ([model.index(row, at).data() for at in range(4)] for row in range(model.rowCount()))
    return [" | ".join(row).replace(f"root{os.sep}", "") for row in rows]


def items(tree):
    return [one.value() for one in QTreeWidgetItemIterator(tree)]


def lines(tree, columns=2):
    return [[item.text(at) for at in range(columns)] for item in items(tree)]


def test_a_folder_and_an_archive_are_marked_confirmed_and_trashed_as_one_thing_each(launch, root):
    write(root, files_in("a", "1 x/2 x/3") | files_in("b copy", "1 x/2 x/3"))
    write(root, {"c.zip": archive(files_in("", "1 2")), "bad.zip": "no"})
    before, app = tree_of(root), launch(root).do("foldersTab")
    assert matches(app) == ["b copy | Same as | a | Spare", "c.zip | Inside | a | Spare"]
    app.window.tabs.folders.notes.click()
    notes = app.dialog(FailuresDialog)
    assert cells(notes.table) == [[str(root / "bad.zip"), "It is damaged"]]
    notes.reject()
    assert app.do("markSpare").action("undo").text() == "&Undo marking 2 folders"
    dialog = app.do("trash").dialog(ConfirmDialog)
    assert [row[2:] for row in cells(dialog.table)] == [
        ["Folder, 3 files", "Nothing"],
        ["Unpacked archive", "Nothing"],
    ]
    dialog.accept()
    app.until(lambda: matches(app) == [])
    assert sorted(os.listdir(root)) == ["a", "bad.zip"]
    app.settle().do("undo").until(lambda: len(matches(app)) == 2)
    assert tree_of(root) == before and app.marked() == []


def test_keys_mark_a_folder_or_its_twin_and_say_why_not(launch, root, qtbot):
    write(
        root,
        files_in("a", "1 2 3")
        | files_in("b", "1 2 3")
        | files_in("c", "4 5 6")
        | files_in("d", "4 5 7"),
    )
    app = launch(root).do("foldersTab")
    tree = app.window.tabs.folders.tree
    qtbot.keyClick(tree, Qt.Key.Key_Space)
    assert app.settle().marked() == ["b/1", "b/2", "b/3"]
    assert app.do("keepThis").marked() == ["a/1", "a/2", "a/3"]
    assert matches(app)[0].startswith("a | Same as | b")
    qtbot.keyClick(tree, Qt.Key.Key_Down)
    qtbot.keyClick(tree, Qt.Key.Key_Space)
    assert app.window.messages.text.text() == "d cannot be marked. The other lacks 1 file."


def test_the_pair_is_shown_side_by_side_and_follows_the_watcher(launch, root):
    write(root, files_in("a", "1 2 3 4") | {"a/<b>plan": prose(1)})
    write(root, files_in("b", "1 2 drei=3 5") | {"b/<b>plan": edited(prose(1))})
    app = launch(root).do("foldersTab")
    sides = app.window.tabs.folders.sides
    app.until(sides.tree.topLevelItemCount)
    assert lines(sides.tree, 3) == [
        *(["5", "Only here", ""], ["", "Only there", "4"], ["<b>plan", "Changed", "<b>plan"]),
        *(["1", "In both", "1"], ["2", "In both", "2"], ["drei", "In both", "3"]),
    ]
    sides.tree.itemActivated.emit(items(sides.tree)[2], 0)
    diff = app.dialog(DifferencesDialog)
    app.until(lambda: "3 words only on the left" in diff.view.summary.text())
    diff.reject()
    (root / "b/5").unlink()
    write(root, {"b/<b>plan": prose(1)})
    app.until(lambda: matches(app) == ["b | Inside | a | Spare"])
    app.until(lambda: sides.summary.text() == "1 only there, 4 in both")


def test_a_folder_that_becomes_a_project_is_no_longer_spare(launch, root):
    write(root, files_in("a", "1 2") | files_in("b", "1 2"))
    app = launch(root)
    assert matches(app) == ["b | Same as | a | Spare"]
    (root / "b/.git").mkdir()
    app.until(lambda: matches(app) == ["a | Inside | b | Spare"])


def test_only_here_is_listed_and_exported(launch, root, tmp_path, monkeypatch):
    write(root, files_in("a", "1 x/2") | files_in("b", "1"))
    app = launch(root / "a", root / "b").do("onlyHereTab")
    tree = app.window.tabs.only_here.tree
    app.until(tree.topLevelItemCount)
    assert lines(tree, 1) == [["a"], ["x"], ["2"]]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    app.do("export").until((tmp_path / "out.csv").exists)
    assert [row["path"] for row in rows_of((tmp_path / "out.csv").read_text("utf-8"))] == [
        str(root / "a/x/2")
    ]


def test_a_long_list_is_shown_a_part_at_a_time(launch, root):
    write(root, {f"a/{at}": str(at) for at in range(320)} | {"b/x": "0"})
    app = launch(root / "a", root / "b").do("onlyHereTab")
    tree = app.window.tabs.only_here.tree
    app.until(tree.topLevelItemCount)
    assert lines(tree, 1)[-1] == ["Show 19 more…"]
    tree.itemActivated.emit(items(tree)[-1], 0)
    assert len(items(tree)) == 320


def test_three_backups_are_merged_after_a_look_at_the_plan_and_undone_at_once(launch, root, qtbot):
    write(
        root,
        files_in("Live", "Tax/1 Tax/2 Tax/3 plan")
        | files_in("Backup 1", "Steuer/1 Steuer/2 Steuer/3 Steuer/4"),
    )
    write(root, files_in("Backup 2", "Tax/1 Tax/2 Tax/3 plan=older"))
    before, app = tree_of(root), launch(*(root / name for name in ("Live", "Backup 1", "Backup 2")))
    dialog = app.do("merge").dialog(MergeDialog)
    app.until(lambda: dialog.plan)
    assert lines(dialog.tree)[:4] == [
        *(
            ["Into Live", "2 files"],
            ["Tax", "1 file"],
            ["4", f"From {os.path.join('Backup 1', 'Steuer', '4')}"],
        ),
        ["plan (Backup 2)", f"From {os.path.join('Backup 2', 'plan')}"],
    ]
    assert "To the trash, since it has them: 6 files" in dialog.totals.text()
    dialog.sources.selectRow(0)
    for sources in (1, 2):
        qtbot.keyClick(dialog.sources, Qt.Key.Key_Space)
        assert not dialog.confirm.isEnabled()
        app.until(lambda: dialog.plan)
        assert len(dialog.plan.leftovers.roots) == sources and tree_of(root) == before
    dialog.confirm.click()
    app.settle()
    assert left_in(root) == [
        *(f"Live/Tax/{at}" for at in "1234"),
        "Live/plan",
        "Live/plan (Backup 2)",
    ]
    assert app.action("undo").text() == "&Undo the merge of 8 files"
    app.do("undo")
    assert tree_of(root) == before


def test_in_one_chosen_folder_the_merge_offers_its_matching_folders(launch, root, monkeypatch):
    write(root, files_in("a", "1 2 3") | files_in("b", "1 2 3") | files_in("c", "1 2"))
    app = launch(root)
    dialog = app.do("merge").dialog(MergeDialog)
    assert (dialog.target.value, dialog.sources.ticked) == (str(root / "a"), {0})
    assert cells(dialog.sources) == [[str(root / "b")], [str(root / "c")]]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(root))
    dialog.add.click()
    app.until(dialog.warning.isVisible)
    assert "lies in the other" in dialog.warning.text() and not dialog.confirm.isEnabled()
