"""Every clean-up can be undone, whole or file by file, while its files are still there."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import reviewing
from looking import linux_only, until
from making import contents_of, left_in, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import (
    Folder,
    Progress,
    Stage,
    Whereabouts,
    cleanups,
    files_of,
    latest_standing,
    recover,
    undo,
)
from dupfinder.engine.cleanup.moves import alone

TEXT = prose(1)


def cleaned(root, *names, to=None):
    write(root, dict.fromkeys(["kept", *names], TEXT))
    desk = Desk(root)
    desk.mark(*names)
    return desk.clean_up(to and Folder(str(to), desk.snapshot.roots)).done


def whereabouts(cleanup):
    return [where for _, where in files_of(cleanup)]


def test_undo_overwrites_nothing_and_a_later_clean_up_does_not_end_it(root):
    cleaned(root, "b", "c")
    write(root, {"b": "new work"})
    assert undo_latest().failed == [(str(root / "b"), "another file has that name now")]
    assert ((root / "b").read_text(), (root / "c").read_text()) == ("new work", TEXT)
    cleaned(root, "d")
    (root / "b").rename(root / "new")
    assert [len(undo_latest().done) for _ in range(3)] == [1, 1, 0]
    assert left_in(root) == ["b", "c", "d", "kept", "new"]


def test_an_older_clean_up_is_undone_file_by_file(root):
    first = cleaned(root, "a", "b")
    cleaned(root, "c")
    newer, older = cleanups()
    assert (older.number, older.files, older.size) == (1, 2, 2 * len(TEXT))
    undo(older, Progress(), only=[first[1].id])
    assert left_in(root) == ["b", "kept"]
    assert whereabouts(older) == [Whereabouts.THERE, Whereabouts.BACK]
    assert latest_standing() == newer


def test_a_clean_up_whose_files_were_removed_or_changed_no_longer_stands(root):
    cleaned(root, "a")
    removed, changed = (Path(move.target) for move in cleaned(root, "b", "c"))
    removed.unlink()
    changed.write_text("edited there")
    assert [why for _, why in undo_latest().failed] == [
        "it is no longer where it was put",
        "it was changed after it was moved",
    ]
    assert (latest_standing().number, changed.read_text()) == (1, "edited there")


def test_a_place_that_was_emptied_and_used_again_belongs_to_the_later_clean_up(root):
    (first,) = cleaned(root, "b")
    for path in filter(None, (first.target, first.note)):
        os.unlink(path)
    assert cleaned(root, "b")[0].target == first.target
    assert [*map(whereabouts, cleanups())] == [[Whereabouts.THERE], [Whereabouts.GONE]]


@linux_only
def test_a_file_that_somebody_else_has_trashed_under_that_name_is_left_there(root):
    (move,) = cleaned(root, "b")
    Path(move.note).write_text("[Trash Info]\nPath=/elsewhere/b\n")
    assert undo(cleanups()[0], Progress()).failed and os.path.exists(move.target)


@pytest.mark.parametrize("name", ["b", "deep/er/b"])
@pytest.mark.parametrize("in_its_place", ["nothing", "another drive"])
def test_nothing_is_written_where_the_source_drive_used_to_be(
    root, tmp_path, drives, name, in_its_place
):
    device = drives.new("ext4", root)
    (move,) = cleaned(root, name, to=tmp_path / "out")
    drives.unmount(root)
    if in_its_place == "another drive":
        drives.new("tmpfs", root)
    assert undo_latest().failed == [(move.source, "the drive that it came from is not connected")]
    assert (os.listdir(root), os.path.exists(move.target)) == ([], True)
    drives.mount(root, device)
    assert undo_latest().done and left_in(root) == sorted([name, "kept"])


def test_a_clean_up_to_a_drive_that_is_unplugged_still_stands(root, tmp_path, drives):
    device = drives.new("ext4", tmp_path / "stick")
    cleaned(root, "b", to=tmp_path / "stick")
    drives.unmount(tmp_path / "stick")
    assert undo_latest().failed[0][1] == "it is on a drive that is not connected"
    assert whereabouts(latest_standing()) == [Whereabouts.OFFLINE]
    drives.mount(tmp_path / "stick", device)
    assert undo_latest().done and not latest_standing()


def test_undo_makes_the_folders_that_it_needs_and_removes_those_that_it_empties(root, tmp_path):
    cleaned(root, "x/y/b", to=tmp_path / "out")
    shutil.rmtree(root)
    undo_latest()
    assert (left_in(root), os.listdir(tmp_path / "out")) == (["x/y/b"], [])


def test_stop_leaves_the_rest_in_a_clean_up_and_in_an_undo(root, monkeypatch):
    def stopping_after(files):
        progress = Progress(lambda step: step.done == files and progress.cancel())
        return progress

    write(root, dict.fromkeys("abcde", TEXT))
    monkeypatch.setattr("dupfinder.engine.runtime.progress._REPORT_SECONDS", 0)
    desk = Desk(root)
    desk.mark(*"bcde")
    assert desk.clean_up(progress=stopping_after(2)).stopped
    assert (left_in(root), Desk(root).marked()) == (list("ade"), list("de"))
    assert undo(latest_standing(), stopping_after(1)).stopped
    assert len(undo_latest().done) == 1 and left_in(root) == list("abcde")


@pytest.mark.parametrize("moment", ["before", "after"])
def test_undo_after_a_crash_half_way(root, moment):
    write(root, dict.fromkeys("abcde", TEXT))
    before = contents_of(root)
    Desk(root).mark(*"bcde")
    script = f"""
import os, pathlib, sys, reviewing
desk = reviewing.Desk(pathlib.Path(sys.argv[1]))
destination = desk.destination()
def crashing(transfer, place, receive=destination.receive):
    if place.target.endswith("d") and {moment == "before"}: os._exit(9)
    target = receive(transfer, place)
    return os._exit(9) if target.endswith("d") else target
destination.receive = crashing
desk.clean_up(destination)
"""
    folders = os.pathsep.join([str(Path(reviewing.__file__).parent), *sys.path])
    environment = os.environ | {"PYTHONPATH": folders}
    assert subprocess.run([sys.executable, "-c", script, root], env=environment).returncode == 9
    assert len(left_in(root)) == (3 if moment == "before" else 2)
    assert not undo_latest().failed
    assert contents_of(root) == before and not latest_standing()


def test_a_clean_up_waits_for_another_and_can_be_stopped_meanwhile(root):
    write(root, {"a": TEXT, "b": TEXT})
    desk, stages, outcomes = Desk(root), [], []
    desk.mark("b")
    progress = Progress(lambda step: stages.append(step.stage))
    second = threading.Thread(target=lambda: outcomes.append(desk.clean_up(progress=progress)))
    with alone(Progress()):
        second.start()
        until(lambda: Stage.WAITING in stages)
        recover(Progress())
        progress.cancel()
        second.join()
    assert outcomes[0].stopped and left_in(root) == ["a", "b"]


def test_a_file_that_was_restored_by_hand_counts_as_back(root):
    (move,) = cleaned(root, "b")
    shutil.copy2(move.target, move.source)
    assert whereabouts(cleanups()[0]) == [Whereabouts.BACK]
    os.unlink(move.source)
    assert undo_latest().done
