"""A clean-up's last check, and where its files go."""

import os

import pytest
from looking import linux_only
from making import contents_of, left_in, link, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import Folder, Match, cleanups, latest_standing

TEXT = prose(1)


def test_clean_up_and_undo(root):
    write(root, {"a": TEXT, "x/a b%": TEXT, "y/a b%": TEXT})
    before, desk = contents_of(root), Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    assert not latest_standing()
    assert len(desk.clean_up().done) == 2
    assert (left_in(root), Desk(root).review.marks) == (["a"], {})
    assert not (root / "x").exists()
    assert len(undo_latest().done) == 2
    assert (contents_of(root), latest_standing()) == (before, None)


@pytest.mark.parametrize("victim", ["kept", "marked"])
@pytest.mark.parametrize("mishap", ["edited", "removed", "link", "hard link", "folder link"])
def test_both_files_are_checked_just_before_the_move(root, victim, mishap):
    write(root, {"kept/a": TEXT, "marked/a": TEXT})
    desk = Desk(root)
    desk.mark("marked/a")
    path, other = root / victim / "a", root / ("kept" if victim == "marked" else "marked") / "a"
    before = path.stat()
    path.unlink()
    if mishap == "edited":
        path.write_text("!" + TEXT[1:])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif mishap == "folder link":
        path.parent.rmdir()
        link(path.parent, other.parent)
    elif mishap == "link":
        link(path, other)
    elif mishap == "hard link":
        path.hardlink_to(other)
    outcome = desk.clean_up()
    assert not outcome.done and not cleanups()
    assert outcome.failed[0][1].startswith(
        "the copy" if victim == "kept" and mishap != "hard link" else "it "
    )
    assert other.read_text() == TEXT


def test_one_failure_leaves_that_file_and_the_others_go(root, permissions):
    write(root, dict.fromkeys(["0", "a/1", "b/2", "c/3"], TEXT))
    desk = Desk(root)
    desk.mark("a/1", "b/2", "c/3")
    (root / "b").chmod(0o500)
    assert desk.clean_up().failed == [(str(root / "b/2"), "Permission denied")]
    assert left_in(root) == ["0", "b/2"]


@linux_only
def test_a_name_that_is_not_utf8_goes_and_its_lookalikes_stay(root):
    odd, lookalikes = os.fsdecode(b"gr\xfcn"), ["grn", "grün", "gr\ufffdn", "gr\\xfcn", "gr?n"]
    write(root, dict.fromkeys([odd, *lookalikes], TEXT))
    Desk(root).mark(odd)
    Desk(root).clean_up()
    assert left_in(root) == sorted(lookalikes)
    undo_latest()
    assert odd in left_in(root)


@pytest.mark.parametrize("across_drives", [False, True])
def test_moving_to_a_folder_keeps_paths_and_overwrites_nothing(
    root, tmp_path, request, across_drives
):
    target = request.getfixturevalue("other_drive") if across_drives else tmp_path / "out"
    write(root, {"a": TEXT, "x/y/b.txt": TEXT, "c.txt": TEXT})
    write(target, {"root/c.txt": "here first"})
    os.utime(root / "c.txt", (1000, 1000))
    before, desk = contents_of(root), Desk(root)
    desk.mark("x/y/b.txt", "c.txt")
    desk.clean_up(Folder(str(target), desk.snapshot.roots))
    assert left_in(target) == ["root/c (2).txt", "root/c.txt", "root/x/y/b.txt"]
    undo_latest()
    assert (contents_of(root), left_in(target)) == (before, ["root/c.txt"])
    assert (root / "c.txt").stat().st_mtime == 1000
