"""The side-by-side diff."""

import textwrap

from driving import cells
from making import docx, edited, invoice, png, prose, write
from PySide6.QtCore import Qt

TEXT = prose(1)


def long_pair(root, suffix=""):
    lines = [f"line {at} {prose(at, 12)}" for at in range(900)]
    other = [
        *lines[:300],
        "inserted " * 150,
        *lines[300:600],
        lines[600] + " 😀 appended",
        *lines[601:],
    ]
    write(root, {f"a{suffix}": "😀\n" + "\n".join(other), f"b{suffix}": "😀\n" + "\n".join(lines)})


def test_a_file_is_shown_beside_its_reference_or_a_second_selected_file(launch, root):
    write(root, {"a.docx": docx(f"😀 Due 1,240.50 {TEXT}"), "c": f"Owed {TEXT}"})
    write(
        root,
        {
            "b": textwrap.fill(f"😀 Due 1,240.75 {TEXT} and more", 30),
            "a2.docx": (root / "a.docx").read_bytes(),
        },
    )
    app = launch(root)
    app.click("b")
    app.diff_shows("1,240.50", "1,240.75")
    assert (app.highlighted(0)[0], app.highlighted(1)[0]) == ("1,240.50", "1,240.75")
    assert (
        app.window.diff.summary.text()
        == "99% the same; 1 word only on the left, 3 only on the right"
    )
    app.click("c", Qt.KeyboardModifier.ControlModifier)
    app.until(lambda: {pane.toPlainText()[0] for pane in app.panes} == {"😀", "O"})
    assert "1,240.50" not in app.panes[0].toPlainText() + app.panes[1].toPlainText()


def test_identical_files_and_pictures_and_invoices_say_what_they_are(launch, root):
    write(root, {"a.png": png(1), "b.png": png(1), "i1": invoice(1, 5), "i2": invoice(2, 5)})
    app = launch(root)
    diff = app.window.diff
    app.until(lambda: diff.preview.image.width() == 32)
    assert "identical" in diff.summary.text()
    app.click("i2")
    app.diff_shows("Invoice 1", "Invoice 2")
    assert diff.note.isVisible() and "other numbers" in diff.note.text()


def test_folding_stepping_and_finding(launch, root, qtbot):
    long_pair(root)
    app = launch(root)
    app.diff_shows("unchanged lines", "unchanged lines")
    assert "line 450 " not in app.panes[0].toPlainText()
    assert app.window.diff.place.text() == "1 of 2 changes"
    app.do("nextChange")
    assert "😀 appended" in app.highlighted(0)
    app.do("previousChange")
    assert any(text.startswith("inserted") for text in app.highlighted(0))

    pane = app.panes[1]
    pane.verticalScrollBar().setValue(0)
    fold = pane.cursorRect(pane.cursor_at(int(pane.page.folds[0, 0]) + 5)).center()
    qtbot.mouseClick(pane.viewport(), Qt.MouseButton.LeftButton, pos=fold)
    app.diff_shows("line 100 ", "line 100 ")

    app.do("find")
    qtbot.keyClicks(app.window.diff.find_bar.phrase, "LINE 450 ")
    app.until(lambda: "line 450 " in app.highlighted(0))
    qtbot.keyClick(app.window.diff.find_bar.phrase, Qt.Key.Key_Return)
    assert "line 450 " in app.highlighted(1)


def test_the_panes_scroll_together(launch, root):
    long_pair(root)
    app = launch(root)
    app.action("fold").setChecked(False)
    app.diff_shows("line 450 ", "line 450 ")
    for leader in app.panes:
        for share in (0.2, 0.5, 0.8, 1, 0):
            leader.verticalScrollBar().setValue(int(share * leader.verticalScrollBar().maximum()))
            lines = [pane.cursor_at(pane.position_at(100)).block().text() for pane in app.panes]
            left, right = (int(line.split()[1]) for line in lines)
            assert abs(left - right) <= 1


def test_code_keeps_its_line_numbers_across_folds(launch, root):
    long_pair(root, ".py")
    app = launch(root)
    app.diff_shows("unchanged lines", "unchanged lines")
    pane = app.panes[1]
    numbered = zip(pane.page.line_numbers.tolist(), pane.toPlainText().split("\n"), strict=True)
    for number, line in numbered:
        assert number == int(line.split()[1]) + 2 if line.startswith("line") else number in (0, 1)
    assert pane.viewportMargins().left() > 0


def test_one_enormous_line_is_broken_up(launch, root):
    text = prose(1, 40_000)
    write(root, {"a": text, "b": text.replace(text[200_000:200_020], " CHANGED ")})
    app = launch(root)
    app.action("fold").setChecked(False)
    app.diff_shows(text[-20:], "CHANGED")
    assert max(map(len, app.panes[1].toPlainText().split("\n"))) < 5000
    assert any("CHANGED" in marked for side in (0, 1) for marked in app.highlighted(side))


def test_only_the_last_selected_pair_is_shown(launch, root):
    for at in range(10):
        write(root, {f"{at}a": f"pair{at} {prose(at)}", f"{at}b": f"pair{at} {edited(prose(at))}"})
    app = launch(root)
    for at in range(10):
        app.click(f"{at}b")
    app.diff_shows("pair9", "pair9")
    app.qtbot.wait(300)
    assert app.panes[0].toPlainText().startswith("pair9")


def test_why_do_these_match(launch, root):
    write(root, {"a": TEXT, "b": edited(TEXT, 1), "x.png": png(1), "y.png": png(1)})
    app = launch(root)
    dialog = app.do("why").dialog()
    app.until(lambda: "exactly" in dialog.overlap.text())
    assert "295 of their 298 and 298" in dialog.overlap.text()
    assert (
        f"differ in {app.window.reviewer.view.groups[0][1].distance} of 256"
        in dialog.distance.text()
    )
    assert cells(dialog.table)[0][0] in TEXT
    assert not dialog.grab().isNull()
    dialog.reject()
    app.click("y.png")
    assert not hasattr(app.do("why").dialog(), "table")
