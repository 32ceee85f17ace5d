"""Walking real folders, with everything that those hold."""

import os
import random
import stat
import subprocess
import types
import unicodedata

import pytest
from looking import kinds, linux_only, names, posix_only, report, rows_of, statuses
from making import html, png, prose, write

import dupfinder
from dupfinder.engine import Cancelled, Library, Progress, Stage, Status, make_groups
from dupfinder.engine.reading import opening
from dupfinder.engine.sources import same_size, walk

TEXT = prose(1)


@posix_only
def test_one_file_reached_twice_is_not_its_own_duplicate(root, tmp_path):
    write(root, {"sub/a.txt": TEXT})
    (root / "folder link").symlink_to(root / "sub")
    (root / "file link").symlink_to(root / "sub/a.txt")
    (root / "sub/loop").symlink_to(root)
    (root / "z hard link").hardlink_to(root / "sub/a.txt")
    (tmp_path / "alias").symlink_to(root)
    groups = dupfinder.scan([root, root, root / "sub", tmp_path / "alias"])
    assert not groups
    assert groups.snapshot.counts == {Status.TEXT: 1, Status.LINK: 4}


@linux_only
def test_a_bind_mount_is_the_same_files(root):
    write(root, {"one/a.txt": TEXT})
    (root / "two").mkdir()
    if subprocess.run(["mount", "--bind", root / "one", root / "two"], check=False).returncode:
        pytest.skip("may not mount")
    try:
        assert dupfinder.scan(root).snapshot.counts == {Status.TEXT: 1, Status.LINK: 1}
    finally:
        subprocess.run(["umount", root / "two"], check=True)


def test_an_inode_of_zero_merges_nothing(root, monkeypatch):
    write(root, {"a": TEXT, "b": TEXT})
    monkeypatch.setattr(walk, "_FACTS", lambda info: (info.st_size, 1.0, 1.0, 0, 1))
    assert kinds(dupfinder.scan(root)) == ["identical"]


@linux_only
def test_names_that_differ_in_case_or_normal_form_are_two_files(root):
    forms = [unicodedata.normalize(form, "é") for form in ("NFC", "NFD")]
    paths = write(root, dict.fromkeys(["Docs/f", "docs/f", *forms], TEXT))
    assert sorted(member.path for member in dupfinder.scan(root)[0]) == sorted(paths)


def test_tool_folders_are_left_out_unless_named(root):
    folders = [".git", "node_modules", "x.app", "X.PhotosLibrary", ".Trash-1000", "tools"]
    write(root, {f"{folder}/a.txt": TEXT for folder in folders})
    write(root, {"a.txt": TEXT, "tools/pyvenv.cfg": "home = /usr"})
    groups = dupfinder.scan(root)
    assert not groups
    assert groups.snapshot.counts == {Status.TEXT: 1, Status.EXCLUDED: 6}
    assert len(dupfinder.scan([root, root / ".git", root / "tools"])[0]) == 3
    assert len(dupfinder.scan(root, default_excludes=False)[0]) == 7


@pytest.mark.parametrize(
    "glob", ["*.BAK", "old", "old/", "sub/old", "sub/*", "*/old/*", "**/old/**"]
)
def test_exclusions_match_names_and_paths(root, glob):
    write(root, {"a.txt": TEXT, "b.txt": TEXT, "sub/old/c.bak": TEXT})
    assert names(dupfinder.scan(root, exclude=[glob])) == [["a.txt", "b.txt"]]


def test_type_and_size_filters(root):
    write(root, {"a.TXT": TEXT, "b.txt": TEXT, "c.md": TEXT, "d.txt": "tiny", "e.txt": "tiny"})
    assert names(dupfinder.scan(root, types=["txt"], min_size=10)) == [["a.TXT", "b.txt"]]
    assert names(dupfinder.scan(root, max_size=10)) == [["d.txt", "e.txt"]]


def test_there_is_no_minimum_size_and_empty_files_are_set_aside(root):
    write(root, {"a": "hello", "b": "hello"} | {f"empty/{at}": "" for at in range(30_000)})
    groups = dupfinder.scan(root)
    assert names(groups) == [["a", "b"]]
    assert groups.snapshot.counts[Status.EMPTY] == 30_000


@pytest.mark.parametrize("exact_only", [False, True])
def test_unreadable_files_do_not_match(root, permissions, exact_only):
    write(root, {"a": TEXT, "b": TEXT, "shut/c": TEXT})
    for name in ("a", "b", "shut"):
        (root / name).chmod(0)
    groups = dupfinder.scan(root, exact_only=exact_only)
    assert not groups
    assert statuses(groups.snapshot) == dict.fromkeys(["a", "b", "shut"], Status.UNREADABLE)
    for name in ("a", "b", "shut"):
        (root / name).chmod(0o700)
    assert names(dupfinder.scan(root, exact_only=exact_only)) == [["a", "b", "c"]]


@linux_only
def test_odd_files_never_end_a_scan(root):
    odd = ["x" * 250, os.fsdecode(b"gr\xfcn"), 'say "hi"', "two\nlines", "=1+1", "1969", "9999"]
    write(root, dict.fromkeys(odd, TEXT))
    os.utime(root / "1969", (-1e7, -1e7))
    os.utime(root / "9999", (1e12, 1e12))
    os.mkfifo(root / "notes.txt")
    deep = str(root)
    for _ in range(1000):
        os.mkdir(deep := deep + "/d")
    write(root, {deep + "/deep": TEXT})
    try:
        groups = dupfinder.scan(root)
    finally:
        subprocess.run(["rm", "-r", root / "d"], check=True)
    rows = {row["name"]: row for row in rows_of(report(groups).decode())}
    assert set(rows) == {*odd[:1], "gr\\xfcn", *odd[2:4], "'=1+1", "1969", "9999", "deep"}
    assert rows["1969"]["modified"].startswith("1969-")
    assert statuses(groups.snapshot)["notes.txt"] == Status.SPECIAL


@posix_only
def test_files_that_change_between_listing_and_reading(root):
    write(root, {"a": TEXT, "gone": TEXT, "grows": TEXT[:50], "pipe": TEXT})

    def meddle(step):
        if step.stage == Stage.READING and not step.done:
            write(root, {"grows": TEXT})
            (root / "gone").unlink()
            (root / "pipe").unlink()
            os.mkfifo(root / "pipe")

    groups = dupfinder.scan(root, progress=Progress(meddle))
    assert names(groups) == [["a", "grows"]]
    assert statuses(groups.snapshot)["gone"] == Status.UNREADABLE


@pytest.mark.parametrize(
    "marks",
    [{"st_file_attributes": 0x400000}, {"st_file_attributes": 0x1000}, {"st_flags": 1 << 30}],
)
def test_online_only_files_are_never_opened(root, monkeypatch, marks):
    """Linux has no such files, so the attributes of Windows and macOS are put on here."""
    write(root, {"here": TEXT, "cloud": TEXT})
    placeholder = types.SimpleNamespace(st_mode=stat.S_IFREG, **marks)
    real_lstat, real_open, opened = os.lstat, os.open, []
    monkeypatch.setattr(walk, "HAS_PLACEHOLDERS", True)
    monkeypatch.setattr(
        os, "lstat", lambda p, **k: placeholder if str(p).endswith("cloud") else real_lstat(p, **k)
    )
    monkeypatch.setattr(
        os, "open", lambda p, *a, **k: opened.append(str(p)) or real_open(p, *a, **k)
    )
    real_read = opening.read_small
    monkeypatch.setattr(opening, "read_small", lambda p, *a: opened.extend(p) or real_read(p, *a))
    assert statuses(dupfinder.scan(root).snapshot)["cloud"] == Status.ONLINE_ONLY
    assert str(root / "here") in opened
    assert str(root / "cloud") not in opened


@pytest.mark.parametrize("exact_only", [False, True])
def test_large_files_without_text_are_read_no_further_than_needed(root, monkeypatch, exact_only):
    data = random.Random(1).randbytes(400_000)
    middle = data[:200_000] + b"!" + data[200_001:]
    write(root, {"a": data, "b": data, "middle": middle, "end": data[:-1] + b"!", "size": data[1:]})
    read, real = [], same_size.digest_of
    monkeypatch.setattr(same_size, "digest_of", lambda path, p: read.append(path) or real(path, p))
    assert names(dupfinder.scan(root, exact_only=exact_only)) == [["a", "b"]]
    assert sorted(map(os.path.basename, read)) == ["a", "b", "middle"]


def test_equal_bytes_are_identical_whatever_their_names_say(root):
    page = html(TEXT)[15:].replace(b"<html>", b"")
    write(root, {"a.html": page, "a.txt": page, "b.png": png(1), "b.docx": png(1), "c.md": TEXT})
    groups = dupfinder.scan(root)
    assert names(groups) == [["a.html", "a.txt", "c.md"], ["b.docx", "b.png"]]


def test_a_stopped_refresh_loses_nothing(root):
    write(root, {"a": TEXT})
    library, progress = Library([root]), Progress()
    library.refresh()
    changed = write(root, {"b": TEXT})
    progress.cancel()
    with pytest.raises(Cancelled):
        library.refresh(changed, progress)
    assert names(make_groups(library.refresh([]))) == [["a", "b"]]
