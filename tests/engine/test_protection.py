"""Protection follows the folder, not its spelling."""

import os

import pytest
from looking import posix_only
from making import left_in, prose, write
from reviewing import Desk

from dupfinder.engine import Match, Preferences, locations, save_preferences
from dupfinder.engine.cleanup.safety import Refusal
from dupfinder.engine.storage.preferences import preferences_file

TEXT = prose(1)


def markable(root, *protected):
    desk = Desk(root, protected=tuple(map(str, protected)))
    return desk.mark(*desk.groups()[0])


@posix_only
@pytest.mark.parametrize("moved", ["safe", "."])
def test_through_a_link_left_in_the_old_place(root, tmp_path, moved):
    write(tmp_path, {"old/safe/a": TEXT, "root/b": TEXT})
    (tmp_path / "old" / moved).rename(root / "new")
    (tmp_path / "old" / moved).symlink_to(root / "new")
    assert markable(root, tmp_path / "old/safe") == ["b"]


@pytest.mark.parametrize("program", ["mount", "bindfs"])
@pytest.mark.parametrize("bound", ["top", "top/safe", "top/safe/inner"])
def test_through_a_bind_mount(root, tmp_path, drives, bound, program):
    write(tmp_path, {"top/safe/inner/a": TEXT, "root/b": TEXT})
    options = ["--bind"] * (program == "mount")
    drives.mount(root / "a view", *options, tmp_path / bound, program=program)
    assert markable(root, tmp_path / "top/safe") == ["b"]


def test_when_the_protected_path_is_the_bind_mount_or_holds_it(root, tmp_path, drives):
    write(root, {"photos/a": TEXT, "b": TEXT})
    drives.bind(root / "photos", tmp_path / "safe/photos")
    assert markable(root, tmp_path / "safe") == markable(root, tmp_path / "safe/photos") == ["b"]


def test_in_other_letter_case_on_a_drive_that_ignores_it(root, drives):
    drives.new("exfat", root)
    write(root, {"Top/Größe/a": TEXT, "Top/b": TEXT})
    assert markable(root, root / "TOP/GRÖßE") == ["Top/b"]
    assert markable(root / "top", root / "Top/Größe") == ["b"]


def test_other_letter_case_is_another_folder_where_the_drive_says_so(root):
    write(root, {"Safe/a": TEXT, "safe/b": TEXT, "c": TEXT})
    is_one = os.path.samefile(root / "Safe", root / "safe")
    assert markable(root, root / "safe") == (["c"] if is_one else ["Safe/a", "c"])


def test_after_a_rename_until_it_is_unprotected(root):
    write(root, {"safe/a": TEXT, "b": TEXT})
    Desk(root).review.remember_protected((str(root / "safe"),))
    (root / "safe").rename(root / "renamed")
    write(root, {"safe/new": TEXT})
    Desk(root).review.remember_protected((str(root / "safe"),))
    assert markable(root, root / "safe") == ["b"]
    Desk(root).review.remember_protected(())
    assert markable(root, root / "safe") == ["b", "renamed/a"]


def test_a_folder_that_is_protected_after_the_plan_was_made(root):
    write(root, {"a": TEXT, "old/b": TEXT, "older/c": TEXT})
    desk = Desk(root)
    desk.mark("old/b", "older/c")
    save_preferences(Preferences(protected=(str(root / "old"),)), Preferences())
    assert desk.clean_up().failed == [(str(root / "old/b"), Refusal.PROTECTED)]
    assert left_in(root) == ["a", "old/b"]


def test_nothing_moves_while_the_protected_folders_cannot_be_read(root):
    write(root, {"a": TEXT, "b": TEXT})
    desk = Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    locations.private_file(preferences_file()).write_text('{"protected": [')
    assert "is damaged" in desk.clean_up().failed[0][1]
    assert left_in(root) == ["a", "b"]
