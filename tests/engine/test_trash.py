"""The trash of Linux desktops, on every kind of drive, as a file manager sees it."""

import os
import shutil
import subprocess
from urllib.parse import unquote_to_bytes

import pytest
from looking import linux_only
from making import contents_of, left_in, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import Match, locations

pytestmark = linux_only
TEXT = prose(1)


def trashed(root):
    desk = Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    return desk.clean_up()


def listed_by_gio(below):
    if not (shutil.which("gio") and os.path.exists("/usr/share/gvfs/mounts/trash.mount")):
        pytest.skip("needs gio and gvfs")
    command = ["dbus-run-session", "--", "gio", "trash", "--list"]
    environment = os.environ | {"GVFS_DISABLE_FUSE": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    # Other tests' drives may be mounted too.
    return [line.split("\t")[1] for line in done.stdout.splitlines() if str(below) in line]


def test_each_file_has_a_note_that_names_it(root):
    write(root, {"a": TEXT, "x/a b%": TEXT, "y/a b%": TEXT, "n" * 255: TEXT})
    before, trash = contents_of(root), locations.home_trash()
    assert len(trashed(root).done) == 3
    notes = [note.read_text().splitlines() for note in (trash / "info").iterdir()]
    recorded = {os.fsdecode(unquote_to_bytes(note[1].removeprefix("Path="))) for note in notes}
    assert recorded == set(before) - {str(root / "a")}
    assert list(contents_of(trash / "files").values()) == [TEXT.encode()] * 3
    undo_latest()
    assert (contents_of(root), contents_of(trash)) == (before, {})


def test_a_file_that_cannot_go_leaves_no_note(root, permissions):
    write(root, {"a": TEXT, "old/b": TEXT})
    (root / "old").chmod(0o500)
    assert trashed(root).failed and not contents_of(locations.home_trash())


def test_a_drive_has_its_own_trash_and_without_one_nothing_goes(root, drives):
    drives.new("ext4", root)
    own = root / f".Trash-{os.getuid()}"
    write(root, {"a": TEXT, "old/b": TEXT, own.name: "a file is in the way"})
    assert trashed(root).failed == [(str(root / "old/b"), "its drive has no trash")]
    own.unlink()
    assert trashed(root).done[0].target == str(own / "files/b")
    assert "Path=old/b\n" in (own / "info/b.trashinfo").read_text()


def test_a_full_drive_gets_no_orphan_note(root, drives):
    drives.new("ext4", root, megabytes=8)
    write(root, {"a": TEXT, "old/b": TEXT})
    trashed(root)
    undo_latest()
    with pytest.raises(OSError, match="No space"), open(root / "filler", "wb", 0) as filler:
        while True:
            filler.write(bytes(1024))
    assert trashed(root).failed[0][1] == "No space left on device"
    assert left_in(root) == ["a", "filler", "old/b"]


@pytest.mark.parametrize(
    "kind", ["home", "ext4", "exfat", "tmpfs", "bind mount", "subvolume", "mounted subvolume"]
)
def test_the_file_manager_lists_what_was_trashed_and_nothing_else(root, tmp_path, drives, kind):
    if kind == "bind mount":
        (tmp_path / "real").mkdir()
        drives.bind(tmp_path / "real", root)
    elif "subvolume" in kind:
        device, root = drives.new("btrfs", root), root / "volume"
        subprocess.run(["btrfs", "-q", "subvolume", "create", root], check=True)
        if kind == "mounted subvolume":
            drives.unmount(root := root.parent)
            drives.mount(root, "-o", "subvol=volume", device)
    elif kind != "home":
        drives.new(kind, root)
    write(root, {"a": TEXT, "old/b": TEXT})
    assert not trashed(root).failed
    assert listed_by_gio(tmp_path) == [str(root / "old/b")]
    assert undo_latest().done and listed_by_gio(tmp_path) == []
    assert left_in(root) == ["a", "old/b"]


def test_the_home_drive_is_not_filled_up_with_another_drives_files(root, home, drives, monkeypatch):
    monkeypatch.setattr(
        "dupfinder.engine.cleanup.trash.freedesktop.shows_trash_of", lambda point: False
    )
    drives.new("tmpfs", locations.home_trash(), megabytes=10)
    write(root, dict.fromkeys(["a", "b", "c", "d"], b"\1\0" * 1_700_000))
    outcome = trashed(root)
    assert len(outcome.done) == 2
    assert outcome.failed[0][1] == "the drive that holds the trash is nearly full"
