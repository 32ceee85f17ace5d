"""One file's move, while it is saved, while the process is killed, and to other kinds of drive."""

import itertools
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from interrupting import at_step, is_killed_at, saver
from looking import linux_only, posix_only
from making import contents_of, left_in, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import Folder, Progress, clean_up, latest_standing, recover

TEXT = prose(1, 40)
NEW = TEXT[::-1]


@pytest.fixture(params=["same drive", "other drive"])
def out(request, tmp_path):
    is_far = request.param == "other drive"
    return request.getfixturevalue("other_drive") if is_far else tmp_path.resolve() / "out"


@pytest.fixture
def public():
    """A folder that everybody may enter, which pytest's own are not."""
    if os.name != "posix":
        pytest.skip("needs POSIX")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


def desk_for(root, name="old/b"):
    write(root, {"a": TEXT, name: TEXT})
    desk = Desk(root)
    desk.mark(name)
    return desk


def move(desk, out):
    return desk.clean_up(Folder(str(out), desk.snapshot.roots))


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("how", ["by rename", "in place", "unseen"])
def test_a_save_by_another_process_at_any_step_is_never_lost(root, out, how):
    plan, path, went = desk_for(root).plan(), root / "old/b", set()
    with saver() as save:
        for step in itertools.count():
            write(root, {"old/b": TEXT})
            with at_step(step, lambda: save(how, path, NEW)) as saved:
                outcome = clean_up(plan, Folder(str(out), plan.roots), Progress())
            if not saved:
                break
            if saved[0] and how == "unseen":  # with its size and date as they were
                assert NEW.encode() in (contents_of(root) | contents_of(out)).values()
            elif saved[0]:
                assert path.read_text() == NEW, step
                assert list(contents_of(out).values()) == [TEXT.encode()] * len(outcome.done)
            assert set(left_in(root)) <= {"a", "old/b"}
            went.add(bool(outcome.done))
            shutil.rmtree(out / "root", ignore_errors=True)
    assert step > 10 and went == {False, True}


def test_a_save_of_the_kept_file_before_the_other_is_taken_keeps_both(root, out):
    plan, path = desk_for(root).plan(), root / "old/b"
    with saver() as save:
        for step in itertools.count():
            write(root, {"a": TEXT, "old/b": TEXT})
            with at_step(
                step, lambda: path.exists() and save("by rename", root / "a", NEW)
            ) as saved:
                clean_up(plan, Folder(str(out), plan.roots), Progress())
            if not saved:
                break
            assert path.exists() == saved[0], step
    assert step > 10


@posix_only
@pytest.mark.parametrize("job", ["clean-up", "undo"])
@pytest.mark.parametrize("to_trash", [False, True])
def test_a_kill_at_any_step_loses_nothing_and_leaves_nothing_behind(
    root, out, monkeypatch, job, to_trash
):
    if to_trash:
        monkeypatch.setattr("dupfinder.engine.locations.home_trash", lambda: out / "Trash")
        monkeypatch.setattr(
            "dupfinder.engine.cleanup.trash.freedesktop.shows_trash_of", lambda point: False
        )
        monkeypatch.setattr("dupfinder.engine.cleanup.trash.freedesktop._RESERVE_BYTES", 0)
    desk = desk_for(root)
    plan, before = desk.plan(), contents_of(root)

    def clean():
        destination = desk.destination() if to_trash else Folder(str(out), plan.roots)
        assert clean_up(plan, destination, Progress()).done

    for step in itertools.count():
        if job == "undo":
            clean()
        was_killed = is_killed_at(step, undo_latest if job == "undo" else clean)
        assert list((contents_of(root) | contents_of(out)).values()).count(TEXT.encode()) >= 2
        recover(Progress())
        undo_latest()
        assert contents_of(root) == before and not latest_standing(), step
        # Just one moment leaves a whole copy at both ends, and one in the trash is left there.
        left = [name for name in left_in(out) if not name.endswith("b.trashinfo")]
        assert left in ([], ["Trash/files/b"]), step
        assert len(left_in(out)) == len(left) * (2 if to_trash and sys.platform == "linux" else 1)
        shutil.rmtree(out / "Trash", ignore_errors=True)
        shutil.rmtree(out / "root", ignore_errors=True)
        if not was_killed:
            break
    assert step > 3


@linux_only
def test_a_file_that_is_open_for_writing_stays(root, out):
    desk = desk_for(root)
    with open(root / "old/b", "a"):
        assert move(desk, out).failed[0][1] == "another program is writing to it"
    assert left_in(out) == [] and move(desk, out).done


def test_two_views_of_one_file_are_not_two_copies(root, tmp_path, drives):
    write(root, {"real/a": TEXT})
    drives.mount(root / "view", root / "real", program="bindfs")
    for name in ("real/a", "view/a"):
        desk = Desk(root)
        desk.review.unmark_all()
        desk.look().mark(name)
        assert not move(desk, tmp_path / "out").done
        assert (left_in(root / "real"), left_in(tmp_path / "out")) == (["a"], [])


@posix_only
def test_a_private_file_is_at_no_step_more_readable(root, other_drive, monkeypatch):
    # As on a drive that cannot hold a file without a name.
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY, raising=False)
    desk, seen = desk_for(root), set()
    (root / "old").chmod(0o700)
    (root / "old/b").chmod(0o600)
    plan = desk.plan()

    def look():
        for path in (other_drive / "root").rglob("*"):
            seen.add((path.suffix, mode_of(path)))
        return True

    for step in itertools.count():
        with at_step(step, look) as looked:
            clean_up(plan, Folder(str(other_drive), plan.roots), Progress())
        undo_latest()
        if not looked:
            break
    assert seen == {("", 0o700), ("", 0o600), (".dupfinder-partial", 0o600)}


def test_what_closed_folders_kept_private_stays_so(public):
    root = public / "home/root"
    desk = desk_for(root)
    (root / "old/b").chmod(0o644)
    (public / "home").chmod(0o700)
    move(desk, public / "new")
    assert mode_of(public / "new/root") == 0o700
    undo_latest()
    (public / "open/root/old").mkdir(parents=True)
    move(desk_for(root), public / "open")
    assert mode_of(public / "open/root/old/b") == 0o600
    undo_latest()
    assert mode_of(root / "old/b") == 0o644


@linux_only
def test_owner_mode_date_and_attributes_go_along_and_come_back(root, out):
    desk, path = desk_for(root), root / "old/b"

    def facts(path):
        info, names = path.stat(), os.listxattr(path)
        attributes = {name: os.getxattr(path, name) for name in names}
        return info.st_mode, info.st_uid, info.st_gid, info.st_mtime_ns, attributes

    try:
        os.setxattr(path, "user.comment", b"signed")
        os.setxattr(out if out.exists() else root, "user.trial", b"")
    except OSError:
        pytest.skip("needs extended attributes on both drives")
    for one, mode in ((path, 0o440), (path.parent, 0o2750)):
        if not os.geteuid():
            os.chown(one, 1234, 5678)
        one.chmod(mode)
    before, folder = facts(path), facts(path.parent)[:3]
    assert facts(out / "root/old/b" if move(desk, out).done else None) == before
    assert not (root / "old").exists()
    undo_latest()
    assert (facts(path), facts(path.parent)[:3]) == (before, folder)


def test_a_drive_without_modes_takes_only_what_undo_can_restore(public, drives):
    root, stick = public / "root", public / "stick"
    drives.new("exfat", stick)
    write(root, dict.fromkeys(["a", "plain", "private", "tagged", "linked"], TEXT))
    os.chown(root / "plain", 1234, 5678)
    (root / "private").chmod(0o600)
    os.setxattr(root / "tagged", "user.comment", b"signed")
    os.link(root / "linked", public / "other name")
    before, desk = (root / "plain").stat(), Desk(root)
    desk.mark("plain", "private", "tagged", "linked")
    assert {desk.name(path): reason for path, reason in move(desk, stick).failed} == {
        "private": "others could read it on that drive",
        "tagged": "the other drive cannot hold its attributes",
        "linked": "it has hard links, which a copy would not have",
    }
    assert left_in(stick) == ["root/plain"]
    undo_latest()
    after = (root / "plain").stat()
    for fact in ("st_mode", "st_uid", "st_gid", "st_mtime_ns"):
        assert getattr(after, fact) == getattr(before, fact)


@linux_only
def test_the_acl_of_the_new_folder_does_not_open_the_file(root, other_drive):
    desk = desk_for(root)
    (root / "old/b").chmod(0o640)
    setting = ["setfacl", "--default", "--modify", "user:1234:rwx", other_drive]
    if not shutil.which("setfacl") or subprocess.run(setting, check=False).returncode:
        pytest.skip("needs ACLs")
    assert os.listxattr(move(desk, other_drive).done[0].target) == []


def test_a_full_drive_leaves_the_file_and_no_trace(root, tmp_path, drives):
    drives.new("tmpfs", tmp_path / "small", megabytes=1)
    write(root, dict.fromkeys(["a", "b"], b"\1\0" * (1 << 20)))
    desk = Desk(root)
    desk.mark("b")
    assert move(desk, tmp_path / "small").failed[0][1] == "No space left on device"
    assert (left_in(root), os.listdir(tmp_path / "small")) == (["a", "b"], [])


def test_a_read_only_file_moves_and_comes_back_read_only(root, out):
    desk = desk_for(root)
    (root / "old/b").chmod(0o444)
    assert move(desk, out).done and left_in(out) == ["root/old/b"]
    assert undo_latest().done and (left_in(out), mode_of(root / "old/b")) == ([], 0o444)
