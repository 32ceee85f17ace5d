"""Ctrl+Z, and the history of clean-ups."""

import os

from driving import cells
from making import left_in, prose, write
from PySide6.QtCore import Qt
from reviewing import Desk

from dupfinder.gui.dialogs.confirm import ConfirmDialog
from dupfinder.gui.dialogs.history import HistoryDialog

TEXT = prose(1)


def trash(app, *names):
    for name in names:
        app.tick(name)
    app.do("trash").dialog(ConfirmDialog).accept()
    app.until(lambda: not {*names} & {name for group in app.settle().shown() for name in group})


def test_it_undoes_the_last_thing_done_and_says_which(launch, root):
    write(root, dict.fromkeys("abcde", TEXT))
    app = launch(root)
    trash(app, "b")
    app.click("c")
    assert app.do("notDuplicates").do("markIdentical").marked()
    app.do("unmarkAll").close()

    app, said = launch(), []
    for state in ([["a", "d", "e"]], 2), ([["a", "d", "e"]], 0), ([["a", "c", "d", "e"]], 0):
        said.append(app.action("undo").text())
        app.do("undo")
        assert (app.shown(), len(app.marked())) == state
        assert app.window.messages.text.text() == said[-1].replace("&Undo", "Undid") + "."
        assert "b" not in left_in(root)
    assert [*said, app.action("undo").text()] == [
        "&Undo unmarking 2 files",
        "&Undo marking 2 files",
        "&Undo “not duplicates” for 1 file",
        "&Undo the clean-up of 1 file",
    ]
    app.do("undo").until(lambda: app.shown() == [list("abcde")])
    assert app.window.cleaner.strip.text.text().startswith("Put back 1 file from the clean-up of")
    assert not app.settle().action("undo").isEnabled()


def test_the_key_right_after_a_mark_takes_back_that_mark(launch, root, qtbot):
    write(root, dict.fromkeys("abc", TEXT))
    app = launch(root)
    trash(app, "b")
    app.click("c")
    qtbot.keyClick(app.tree, Qt.Key.Key_Space)
    assert (app.do("undo").marked(), left_in(root)) == ([], ["a", "c"])


def test_an_older_clean_up_is_not_undone_in_place_of_a_mark_that_has_lapsed(launch, root):
    write(root, dict.fromkeys("abcd", TEXT))
    app = launch(root)
    trash(app, "b")
    app.tick("c")
    write(root, {"c": "rewritten"})
    app.until(lambda: not app.marked())
    assert (
        app.do("undo").window.messages.text.text() == "Nothing is left to undo of marking 1 file."
    )
    assert "b" not in left_in(root)


def test_what_another_process_did_meanwhile_is_left_to_the_history(launch, root):
    write(root, dict.fromkeys("abc", TEXT))
    app = launch(root).tick("c")
    desk = Desk(root)
    desk.unmark("c")
    desk.mark("b")
    desk.clean_up()
    app.tick("a").do("undo")
    assert "clean-up" not in app.action("undo").text()


def test_the_history_puts_back_single_files_and_whole_clean_ups(launch, root):
    write(root, dict.fromkeys("abcdef", TEXT))
    app = launch(root)
    trash(app, "b", "c", "d")
    trash(app, "e")

    def older():
        dialog = app.do("history").dialog(HistoryDialog)
        app.until(lambda: dialog.cleanups.rows.count and "…" not in cells(dialog.cleanups)[1])
        dialog.cleanups.selectRow(1)
        app.until(lambda: dialog.files.rows.count == 3)
        return dialog

    dialog = older()
    assert [row[1].split(",")[0] for row in cells(dialog.cleanups)] == ["1 file", "3 files"]
    assert not dialog.put_back_some.isEnabled()
    dialog.files.selectRow(1)
    dialog.put_back_some.click()
    assert left_in(app.settle().root) == list("acf")

    os.unlink(os.path.join(cells(older().files)[2][1], "d"))
    app.dialog(HistoryDialog).reject()
    dialog = older()
    assert cells(dialog.cleanups)[1][3] == "1 file"
    assert [(app.name(row[0]), row[2]) for row in cells(dialog.files)] == [
        ("b", "Can be put back"),
        ("c", "Back in its place"),
        ("d", "No longer there"),
    ]
    dialog.put_back_all.click()
    assert left_in(app.settle().root) == list("abcf")
