"""Cleaning up and undoing, against a real trash in the scratch home."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
import reviewing
from looking import linux_only
from making import contents_of, edited, invoice, left_in, prose, write
from reviewing import Desk

from dupfinder.engine import (
    Arrangement,
    Folder,
    FreedesktopTrash,
    KeepRule,
    Match,
    Progress,
    can_undo,
    undo,
)

pytestmark = linux_only
TEXT = prose(1)


@pytest.fixture
def trash(home):
    return home / ".local/share/Trash"


def test_trash_and_undo(root, trash):
    write(root, {"a": TEXT, "x/a b%": TEXT, "y/a b%": TEXT, "n" * 255: TEXT})
    before, desk = contents_of(root), Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    assert not can_undo()
    assert len(desk.clean_up().done) == 3
    assert left_in(root) == ["a"]
    notes = [note.read_text().splitlines() for note in (trash / "info").iterdir()]
    recorded = {os.fsdecode(unquote_to_bytes(note[1].removeprefix("Path="))) for note in notes}
    assert recorded == set(before) - {str(root / "a")}
    assert list(contents_of(trash / "files").values()) == [TEXT.encode()] * 3
    (root / "x").rmdir()
    assert can_undo()
    assert len(undo(Progress()).done) == 3
    assert (contents_of(root), contents_of(trash), can_undo()) == (before, {}, False)


@pytest.mark.parametrize("victim", ["kept", "marked"])
@pytest.mark.parametrize("mishap", ["edited", "removed", "link", "hard link", "folder link"])
def test_both_files_are_checked_just_before_the_move(root, trash, victim, mishap):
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
        path.parent.symlink_to(other.parent)
    elif mishap != "removed":
        (path.symlink_to if mishap == "link" else path.hardlink_to)(other)
    outcome = desk.clean_up()
    assert not outcome.done and not contents_of(trash)
    assert outcome.failed[0][1].startswith(
        "the copy" if victim == "kept" and mishap != "hard link" else "it "
    )
    assert other.read_text() == TEXT


def test_one_failure_leaves_that_file_and_the_others_go(root, trash, permissions):
    write(root, dict.fromkeys(["0", "a/1", "b/2", "c/3"], TEXT))
    desk = Desk(root)
    desk.mark("a/1", "b/2", "c/3")
    (root / "b").chmod(0o500)
    assert desk.clean_up().failed == [(str(root / "b/2"), "Permission denied")]
    assert left_in(root) == ["0", "b/2"]
    assert len(list((trash / "info").iterdir())) == 2


def test_a_drive_has_its_own_trash_and_without_one_nothing_goes(root):
    if subprocess.run(["mount", "-t", "tmpfs", "none", root], check=False).returncode:
        pytest.skip("may not mount")
    try:
        own = root / f".Trash-{os.getuid()}"
        write(root, {"a": TEXT, "sub/b": TEXT, own.name: "a file is in the way"})
        desk = Desk(root)
        desk.mark("sub/b")
        assert desk.clean_up().failed == [(str(root / "sub/b"), "its drive has no trash")]
        own.unlink()
        assert desk.clean_up().done[0].target == str(own / "files/b")
        assert "Path=sub/b\n" in (own / "info/b.trashinfo").read_text()
    finally:
        subprocess.run(["umount", root], check=True)


def test_a_name_that_is_not_utf8_goes_and_its_lookalikes_stay(root):
    odd, lookalikes = os.fsdecode(b"gr\xfcn"), ["grn", "grün", "gr\ufffdn", "gr\\xfcn", "gr?n"]
    write(root, dict.fromkeys([odd, *lookalikes], TEXT))
    Desk(root).mark(odd)
    Desk(root).clean_up()
    assert left_in(root) == sorted(lookalikes)
    undo(Progress())
    assert odd in left_in(root)


def test_undo_overwrites_nothing_and_can_be_tried_again(root):
    write(root, {"a": TEXT, "b": TEXT, "c": TEXT})
    desk = Desk(root)
    desk.mark("b", "c")
    desk.clean_up()
    write(root, {"b": "new work"})
    assert undo(Progress()).failed == [(str(root / "b"), "another file has that name now")]
    assert ((root / "b").read_text(), (root / "c").read_text()) == ("new work", TEXT)
    (root / "b").rename(root / "new")
    assert len(undo(Progress()).done) == 1
    assert (root / "b").read_text() == TEXT


def test_undo_after_the_trash_was_emptied_and_reused(root, trash):
    write(root, {"a": TEXT, "b": TEXT})
    desk = Desk(root)
    desk.mark("b")
    desk.clean_up()
    write(trash, {"files/b": "another file of that name"})
    assert len(undo(Progress()).failed) == 1
    assert (left_in(root), can_undo()) == (["a"], False)


def test_stop_leaves_the_rest_and_undo_covers_what_went(root, monkeypatch):
    write(root, dict.fromkeys("abcde", TEXT))
    monkeypatch.setattr("dupfinder.engine.progress._REPORT_SECONDS", 0)
    desk, progress = Desk(root), Progress(lambda step: step.done == 2 and progress.cancel())
    desk.mark(*"bcde")
    assert desk.clean_up(progress=progress).stopped
    assert left_in(root) == list("ade")
    undo(Progress())
    assert left_in(root) == list("abcde")


@pytest.mark.parametrize("moment", ["before", "after"])
def test_undo_after_a_crash_half_way(root, trash, moment):
    write(root, dict.fromkeys("abcde", TEXT))
    Desk(root).mark(*"bcde")
    script = f"""
import os, pathlib, sys, reviewing
class Crashing(reviewing.FreedesktopTrash):
    def move(self, path, *rest):
        if path.endswith("d") and {moment == "before"}: os._exit(9)
        place = super().move(path, *rest)
        return os._exit(9) if path.endswith("d") else place
reviewing.Desk(pathlib.Path(sys.argv[1])).clean_up(Crashing())
"""
    folder = Path(reviewing.__file__).parent
    assert subprocess.run([sys.executable, "-c", script, root], cwd=folder).returncode == 9
    assert len(left_in(root)) == (3 if moment == "before" else 2)
    assert not undo(Progress()).failed
    assert (left_in(root), contents_of(trash)) == (list("abcde"), {})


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
    undo(Progress())
    assert (contents_of(root), left_in(target)) == (before, ["root/c.txt"])
    assert (root / "c.txt").stat().st_mtime == 1000


@pytest.mark.parametrize("seed", range(25))
def test_whatever_happens_a_trashed_file_has_a_kept_one_and_undo_restores_it(root, seed):
    rng = random.Random(seed)

    def content():
        text = edited(prose(rng.randrange(3)), rng.choice([0, 0, 3, 14]), rng.randrange(2))
        return rng.choice([text, text, text + "\n", invoice(rng.randrange(3), 5)])

    def name():
        return f"{rng.choice(['', 'Backup/', 'safe/'])}{rng.randrange(8)}"

    write(root, {name(): content() for _ in range(20)})
    desk, scanned, trashed = Desk(root, protected=(str(root / "safe"),)), contents_of(root), 0
    for step in [*rng.choices(range(8), k=40), "finally"]:
        shown = [desk.name(member.path) for group in desk.view.groups for member in group]
        if step == 0 and shown:
            desk.mark(*rng.choices(shown, k=3))
        elif step == 1:
            desk.look(keep_rule=rng.choice(list(KeepRule)))
            desk.mark_surplus(rng.choice([Match.IDENTICAL, Match.SAME_TEXT, Match.SIMILAR]))
        elif step == 2:
            kind = rng.choice([None, None, Match.IDENTICAL, Match.SIMILAR])
            desk.look(threshold=rng.randrange(81), arrangement=Arrangement(match=kind))
        elif step == 3:
            write(root, {name(): content()})
        elif step == 4:
            (root / name()).unlink(missing_ok=True)
        elif step == 5:
            desk.refresh()
            scanned = contents_of(root)
        else:
            if step == "finally":
                write(root, {"last": TEXT, "last copy": TEXT})
                desk.refresh().look(arrangement=Arrangement()).mark_surplus(Match.IDENTICAL)
                scanned = contents_of(root)
            before, marked = contents_of(root), desk.marked()
            groups = [[member.path for member in group] for group in desk.view.groups]
            moved = desk.clean_up(FreedesktopTrash()).done
            after = contents_of(root)
            assert set(before) - set(after) == {move.source for move in moved}
            for move in moved:
                (group,) = (group for group in groups if move.source in group)
                assert any(after.get(other) == scanned[other] for other in group)
                assert Path(move.target).read_bytes() == scanned[move.source]
                assert desk.name(move.source) in marked and "safe/" not in move.source
            trashed += len(moved)
            if moved and (step != 6):
                assert not undo(Progress()).failed
                assert contents_of(root) == before
    assert trashed
    shutil.rmtree(root)
