"""The `._` files of macOS."""

import sys

import making
import pytest
from looking import names, text_in
from making import contents_of, left_in, prose, write
from reviewing import Desk

import dupfinder
from dupfinder.engine import Folder, Match, NoText, Progress, Status, undo

SIDECAR = b"\0\5\x16\7\0\2\0\0Mac OS X        ".ljust(4096, b"\0")


@pytest.mark.parametrize("exact_only", [False, True])
def test_they_are_neither_documents_nor_damaged_nor_copies(root, exact_only):
    paths = write(root, dict.fromkeys(["._a.docx", "._b.pdf", "__MACOSX/._c.txt"], SIDECAR))
    groups = dupfinder.scan(root, exact_only=exact_only, default_excludes=False)
    assert (names(groups), groups.snapshot.counts) == ([], {Status.EXCLUDED: 3})
    with pytest.raises(NoText, match="not read as a document"):
        text_in(paths[0])


@pytest.mark.skipif(sys.platform == "darwin", reason="the system moves them itself")
def test_they_go_with_their_file_and_come_back_with_it(root, tmp_path):
    write(
        root,
        dict.fromkeys(["a.docx", "a (1).docx", "a (2).docx", "a (3).docx"], making.docx(prose(1))),
    )
    write(root, dict.fromkeys(["._a.docx", "._a (1).docx", "._a (3).docx"], SIDECAR))
    write(root, {"._a (2).docx": "a file of the user's own"})
    desk = Desk(root)
    desk.mark_surplus(Match.SAME_TEXT)
    write(root, {"a (3).docx": "edited since"})
    before = contents_of(root)
    outcome = desk.clean_up(Folder(str(tmp_path / "out"), desk.snapshot.roots))
    assert (len(outcome.done), len(outcome.failed)) == (2, 1)
    assert left_in(tmp_path / "out/root") == ["._a (1).docx", "a (1).docx", "a (2).docx"]
    for move in outcome.done:
        undo(outcome.cleanup, Progress(), [move.id])
    assert contents_of(root) == before
