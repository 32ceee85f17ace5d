"""Archives as read-only folders."""

import io
import os
import struct
import tarfile
import zipfile

import pytest
from making import archive, files_in, left_in, tar, tree_of, write
from reviewing import Desk, undo_latest

from dupfinder.engine import Progress, clean_up, locations, plan_for_spare, with_spare_folders
from dupfinder.engine.sources.archives import Problem, read_archive

FILES = files_in("", "1 x/2 x/3")
PACKED = {
    "a.zip": archive(FILES),
    "a.TAR": tar(FILES),
    **{f"a.tar.{kind}": tar(FILES, kind) for kind in ("gz", "bz2", "xz")},
}


@pytest.mark.parametrize("name", PACKED)
def test_an_unpacked_archive_is_spare_and_comes_back(root, name):
    write(root, {name: PACKED[name]} | files_in("unpacked", "eins=1 x/2 x/3"))
    before, desk = tree_of(root), Desk(root)
    assert desk.matches() == [f"{name} same unpacked"]
    assert [desk.name(move.source) for move in desk.clean_all().done] == [name]
    assert not undo_latest().failed and tree_of(root) == before


def test_one_that_is_unpacked_beside_itself(root):
    write(root, {"a.zip": PACKED["a.zip"]} | FILES)
    assert Desk(root).matches() == ["a.zip inside ."]


def test_the_plan_names_where_the_copies_really_stay(root):
    write(root, {"Backup/a.zip": PACKED["a.zip"]} | files_in("Backup/all", "1 2 3"))
    write(root, files_in("live/one", "1 2 a b c") | files_in("live/two", "3 d e f"))
    desk = Desk(root)
    plan = with_spare_folders(plan_for_spare(desk.view), desk.folders(), Progress())
    assert {desk.name(one.item.path): desk.name(one.kept.path) for one in plan.removals} == {
        "Backup/a.zip": "live",
        "Backup/all": "live",
    }


def test_a_member_is_never_the_kept_copy(root):
    write(root, PACKED | files_in("part", "x/2 x/3"))
    desk = Desk(root)
    assert desk.folder_advice()["part"] == "An archive is never the copy to keep"
    assert desk.mark_folders("part", *PACKED) == [] and not desk.clean_all().done


def test_it_stays_for_a_link_a_comment_a_unit_or_a_passing_place(root):
    commented, linked = io.BytesIO(PACKED["a.zip"]), io.BytesIO(PACKED["a.TAR"])
    with zipfile.ZipFile(commented, "a") as packed:
        packed.comment = b"the password is in the drawer"
    with tarfile.open(fileobj=linked, mode="a") as packed:
        (member := tarfile.TarInfo("link")).type = tarfile.SYMTYPE
        packed.addfile(member)
    write(
        root,
        {"a.zip": commented.getvalue(), "b.tar": linked.getvalue()}
        | files_in("all", "1 2 3 Makefile.txt=Makefile"),
    )
    write(root, {"project.zip": archive(files_in("p", "Makefile 1"))})
    write(root, {"filed.zip": archive(files_in("", "7 8"))} | files_in("tmp", "7 8"))
    assert not Desk(root).clean_all().done


def test_one_that_changes_before_the_plan_or_the_move_stays(root):
    write(root, {"a.zip": PACKED["a.zip"]} | files_in("there", "1 2 3"))
    desk = Desk(root)
    desk.mark_folders("a.zip")
    plan = desk.plan()
    write(root, {"a.zip": archive(FILES | {"new": "new"})})
    assert desk.planned() == {"a.zip": "it has changed since the scan"}
    assert clean_up(plan, desk.destination(), Progress()).failed and "a.zip" in left_in(root)


def patched(offset, layout, value):
    """The zip, with a field of its first member's entry in the directory changed."""
    data = bytearray(PACKED["a.zip"])
    struct.pack_into(layout, data, data.index(b"PK\1\2") + offset, value)
    return bytes(data)


def huge_tar():
    (member := tarfile.TarInfo("zeros")).size = 5 << 40
    return member.tobuf() + bytes(10240)


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("a.zip", patched(8, "<H", 1), Problem.ENCRYPTED),
        ("a.zip", patched(10, "<H", 77), Problem.UNSUPPORTED),
        ("a.zip", patched(16, "<I", 0), Problem.DAMAGED),
        ("a.zip", patched(24, "<I", 4_000_000_000), Problem.TOO_LARGE),
        ("a.zip", PACKED["a.zip"][:-30], Problem.DAMAGED),
        ("a.zip", archive(FILES | {"../../evil": "x"}), Problem.UNSAFE),
        ("a.zip", archive(FILES | {"inner.zip": archive({"a": "b"})}), "nested"),
        ("a.zip", archive(FILES | {"d/" * 20_000 + "x": "x"}), Problem.LONG_NAMES),
        ("a.tar", huge_tar(), Problem.TOO_LARGE),
        ("a.tar", tar(FILES | {"/etc/evil": "x"}), Problem.UNSAFE),
        ("a.tar", PACKED["a.TAR"][:2048], Problem.DAMAGED),
        ("a.tar", PACKED["a.TAR"][:1024] + b"!" + PACKED["a.TAR"][1025:], Problem.DAMAGED),
        ("a.tar", PACKED["a.TAR"] + tar({"more": "more"}), Problem.DAMAGED),
        ("a.tgz", PACKED["a.tar.gz"][:-6], Problem.DAMAGED),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_archive_is_listed_with_the_reason_and_stays(root, tmp_path, name, data, why):
    write(root, {name: data} | files_in("there", "1 2 3"))
    before, desk = tree_of(tmp_path), Desk(root)
    ((path, reason),) = desk.folders().notes
    assert path == str(root / name) and why in reason
    assert not desk.clean_all().done and tree_of(tmp_path) == before


@pytest.mark.parametrize("name", ["a.zip", "a.TAR"])
def test_only_members_that_can_have_a_twin_are_read(root, name):
    (path,) = write(root, {name: PACKED[name]})
    members = read_archive(path, {len(FILES["1"])}).members
    assert [bool(member.digest) for member in members] == [True, False, False]


def test_what_was_read_is_cached_and_a_damaged_cache_is_begun_again(root, monkeypatch):
    write(root, {"a.zip": PACKED["a.zip"]} | files_in("there", "1 2 3"))
    expected = Desk(root).matches()
    with monkeypatch.context() as patch:
        patch.setattr("dupfinder.engine.folders.archives.read_archive", None)
        patch.setattr("dupfinder.engine.folders.archives.digest_of", None)
        assert Desk(root).matches() == expected == ["a.zip same there"]
    (cache,) = locations.cache_folder().glob("*archives*")
    cache.write_bytes(os.urandom(5000))
    assert Desk(root).matches() == expected
