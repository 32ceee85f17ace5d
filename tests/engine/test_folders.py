"""Which folders match, and cleaning up by folder."""

import itertools
import os
import random
import shutil
from dataclasses import replace

import pytest
from interrupting import at_step, saver
from looking import linux_only, posix_only
from making import archive, contents_of, files_in, left_in, link, prose, tree_of, write
from reviewing import Desk, undo_latest

import dupfinder
from dupfinder.engine import Folder, Progress, clean_up, locations


def test_same_inside_and_overlaps_whatever_the_names_the_largest_saving_first(root):
    write(root, files_in("Photos", "a/1 a/2 b/3 b/4 b/5") | files_in("Bilder", "x=1 y/2 y/z=3 4 5"))
    write(root, files_in("Tax", "t1 t2 t3 t4") | files_in("Tax part", "t1 t2 t3"))
    write(root, files_in("Work", "w1 w2 own") | files_in("Job", "w1 w2 j1 j2 j3"))
    write(root, files_in("Mail", "m1 m2 m3") | files_in("Post", "m1 p2 p3"))
    assert Desk(root).matches() == [
        "Photos same Bilder",
        "Tax part inside Tax",
        "Work overlaps Job",
    ]
    last = dupfinder.scan(root, report="folders")[-1]
    assert (last.files, last.shared, last.size) == (
        3,
        2,
        sum(map(len, contents_of(root / "Work").values())),
    )


@pytest.mark.parametrize("copies", [3, 70])
def test_each_of_many_equal_folders_names_the_one_to_keep(root, copies):
    for name in [*(f"Backup {at}" for at in range(copies)), "Backlog"]:
        write(root, files_in(name, "a/1 a/2 b/3"))
    assert sorted(Desk(root).matches()) == sorted(
        f"Backup {at} same Backlog" for at in range(copies)
    )


@pytest.mark.parametrize("seed", [*range(25), 157, 219, 241])
def test_every_row_is_true_and_every_folder_within_another_is_covered(root, seed):
    rng, files = random.Random(seed), {}
    for _ in range(rng.randint(5, 60)):
        folder = "/".join(rng.choices("abc", k=rng.randint(1, 3)))
        files[f"{folder}/{rng.randrange(5)}.txt"] = prose(int(rng.expovariate(0.25)), 5)
    write(root, files)
    folders = {
        str(root / name.rsplit("/", up)[0])
        for name in files
        for up in range(1, name.count("/") + 1)
    }
    held = {folder: [*contents_of(root / folder).values()] for folder in folders}
    rows = dupfinder.scan(root, report="folders")
    for row in rows:
        own, other = held[row.folder], held[row.other]
        assert os.path.commonpath([row.folder, row.other]) not in (row.folder, row.other)
        assert (row.files, row.shared) == (len(own), sum(one in other for one in own))
        expected = "same" if {*own} == {*other} else "inside" if {*own} < {*other} else "overlaps"
        assert row.relation == expected and 2 * row.shared >= row.files
    gone = [row.folder for row in rows if row.relation != "overlaps"]
    touched = {f for f in folders if any(os.path.commonpath([f, one]) in (f, one) for one in gone)}
    for folder in folders - touched:
        apart = (
            one
            for one in folders - touched
            if os.path.commonpath([folder, one]) not in (folder, one)
        )
        assert not any({*held[folder]} <= {*held[other]} for other in apart)
    assert not Desk(root).clean_all().failed
    assert set(contents_of(root).values()) == {text.encode() for text in files.values()}


@linux_only
def test_a_spare_folder_goes_as_one_thing_and_comes_back(root):
    write(root, files_in("Live", "a/1 a/2 3 new") | files_in("Old/Backup", "a/1 a/2 3"))
    write(root, files_in("Odd/deep/down", "3") | files_in("Odd", "own own2 own3"))
    (root / "Old/Backup/empty").mkdir(0o700)
    (root / "Odd/deep").chmod(0o750)
    before, outcome = tree_of(root), Desk(root).clean_all()
    assert (len(outcome.done), outcome.files, outcome.failed) == (2, 4, [])
    assert sorted(os.listdir(locations.home_trash() / "files")) == ["3", "Old"]
    assert [name for name in tree_of(root) if "." not in name and (root / name).is_dir()].count(
        "Odd/deep"
    ) == 0
    assert undo_latest().files == 4 and tree_of(root) == before


@posix_only
def test_a_folder_goes_to_another_drive_and_back(root, other_drive):
    write(root, files_in("a", "x/1 2") | files_in("b copy", "x/1 2"))
    (root / "b copy/x").chmod(0o710)
    before, desk = tree_of(root), Desk(root)
    assert not desk.clean_all(Folder(str(other_drive), desk.snapshot.roots)).failed
    assert left_in(other_drive) == ["root/b copy/2", "root/b copy/x/1"] and os.listdir(root) == [
        "a"
    ]
    assert not undo_latest().failed and tree_of(root) == before and not os.listdir(other_drive)


@pytest.mark.parametrize(
    "odd", [".git/HEAD", "node_modules/x", "x/Thumbs.db", "link", "unreadable"]
)
@pytest.mark.parametrize("in_both", [False, True])
def test_nothing_that_was_not_compared_is_trashed(root, permissions, odd, in_both):
    write(root, files_in("a", "1 x/2") | files_in("b copy", "1 x/2"))
    for path in [root / folder / odd for folder in ["b copy", *["a"] * in_both]]:
        link(path, root / "a/1") if odd == "link" else write(path.parent, {path.name: "odd"})
        if odd == "unreadable":
            path.chmod(0)
    desk = Desk(root)
    assert desk.mark_folders("b copy") == []
    assert ("b copy same a" in desk.matches()) == odd.endswith("Thumbs.db")
    assert not desk.clean_all().failed
    assert os.path.lexists(root / "b copy" / odd) and os.path.lexists(root / "a" / odd) == in_both


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"b/x/new": "new"}, "was not compared"),
        ({"b/x/2": "edited"}, "in it must stay: it has changed"),
        ({"a/1": "edited"}, "in it must stay: the copy to keep has changed"),
    ],
)
def test_the_last_check_looks_at_every_file_of_both(root, change, why):
    write(root, files_in("a", "1 x/2") | files_in("b", "1 x/2"))
    desk = Desk(root)
    assert desk.mark_folders("b") == ["b"]
    plan = desk.plan()
    write(root, change)
    before, outcome = tree_of(root), clean_up(plan, desk.destination(), Progress())
    assert why in outcome.failed[0][1] and tree_of(root) == before


def test_equal_folders_with_empty_files_are_the_same_but_those_alone_make_no_match(root):
    write(
        root,
        files_in("a", "1") | files_in("b", "1") | dict.fromkeys(["a/e", "b/e", "c/e", "d/e"], ""),
    )
    desk = Desk(root)
    assert desk.matches() == ["b same a"]
    assert not desk.clean_all().failed and left_in(root) == ["a/1", "a/e", "c/e", "d/e"]


@pytest.mark.parametrize("other", ["a=b b=a", "a lib/b"])
def test_a_unit_is_the_same_only_if_its_paths_agree(root, other):
    write(root, files_in("one", "a b") | files_in("two", other))
    assert Desk(root).matches() == ["two same one"]
    write(root, files_in("one", "Makefile") | files_in("two", "Makefile"))
    desk = Desk(root)
    assert desk.matches() == ["two overlaps one"] and "other paths" in desk.folder_advice()["two"]
    assert desk.mark_folders("two") == [] and not desk.clean_all().done


def test_a_unit_goes_whole_or_not_at_all(root):
    write(
        root,
        files_in("site", "index.html css/a css/b") | files_in("site (1)", "index.html css/a css/b"),
    )
    write(root, files_in("shop", "index.html=own css/a css/b p1 p2 p3"))
    desk = Desk(root)
    assert desk.folder_advice()["site (1)"] == "Spare"
    assert {desk.name(move.source) for move in desk.clean_all().done} == {"site (1)"}


def test_the_folder_of_a_saved_page_does_not_go_without_it(root):
    for name in "ab":
        write(root, files_in("", f"{name}.html") | files_in(f"{name}_files", "index.html site.css"))
    desk = Desk(root)
    assert desk.folder_advice() == {"b_files": "It is part of a project or another unit"}
    assert not desk.clean_all().done


def test_a_unit_that_is_spread_over_two_others_is_not_spare(root):
    write(root, files_in("Backup/site", "index.html a"))
    write(root, files_in("live/one", "index.html a=x") | files_in("live/two", "index.html=y a"))
    assert not Desk(root).clean_all().done


def test_something_always_stays_and_protection_wins(root):
    write(root, files_in("a", "1 2 2b=2") | files_in("b", "1 2"))
    write(root, files_in("parent", "3 4 child/3 child/4") | files_in("only/child", "5 6"))
    write(root, files_in("safe/x", "7 8") | files_in("safe/y", "7 8") | files_in("out", "7 8"))
    desk = Desk(root, protected=(str(root / "safe"),))
    assert sorted(desk.matches()) == ["b same a", "out same safe", "safe/y same safe/x"]
    assert desk.mark_folders("safe/y") == []
    assert not desk.clean_all().failed
    assert left_in(root) == [
        *("a/1", "a/2", "only/child/5", "only/child/6", "parent/3", "parent/4"),
        *("safe/x/7", "safe/x/8", "safe/y/7", "safe/y/8"),
    ]


def test_the_live_folder_is_not_spare_for_lying_in_its_backup(root):
    write(root, files_in("Documents", "1 2") | files_in("Backup", "1 2 deleted"))
    desk = Desk(root)
    assert desk.folder_advice() == {"Documents": "It holds the copies to keep"}
    desk.clean_all()
    assert left_in(root) == ["Backup/deleted", "Documents/1", "Documents/2"]


def test_hard_links_are_the_same_but_not_spare(root):
    write(root, files_in("a", "1 2"))
    (root / "b").mkdir()
    for name in "12":
        os.link(root / "a" / name, root / "b" / name)
    desk = Desk(root)
    assert desk.matches() == ["b same a"] and desk.folder_advice() == {
        "b": "Its files are hard links"
    }


def test_marks_on_folders_and_files_never_rely_on_each_other(root):
    write(root, files_in("a", "1 2") | files_in("b", "1 2"))
    desk = Desk(root)
    desk.mark("a/1")
    assert desk.mark_folders("b") == ["b"] and Desk(root).marked() == ["a/1", "b/1", "b/2"]
    assert not desk.plan().removals and len(desk.plan().refused) == 2
    assert desk.unmark("b/2") == ["a/1"] and not desk.view.marked_folders
    desk.unmark("a/1")
    desk.mark_folders("b")
    folders = desk.folders()
    desk.review.mark_folders(folders, [folders.line(0, turned=True)])
    assert desk.look().planned() == {"a": "b"}
    write(root, files_in("a", "new"))
    assert desk.refresh().marked() == []


@pytest.mark.parametrize("seed", range(20))
def test_no_mix_of_marks_loses_a_content_or_breaks_a_unit(root, seed):
    rng, names = random.Random(seed), ["1", "2", "x/3", "x/4", "Makefile", "y/1"]
    models = [files_in("", " ".join(rng.sample(names, rng.randint(1, 4)))) for _ in range(3)]
    for at in range(8):
        model, place = rng.choice(models), f"{rng.choice(['', 'Backup/', 'p/'])}{at}"
        write(root, {f"{place}.zip": archive(model)}) if at > 5 else write(root / place, model)
    units = [path.parent for path in root.rglob("Makefile")]
    before, loose, desk = (
        tree_of(root),
        {*map(str.encode, (t for m in models for t in m.values()))},
        Desk(root),
    )
    loose &= set(contents_of(root).values())
    whole = {unit: left_in(unit) for unit in units}
    for _ in range(10):
        if folders := desk.folders():
            desk.review.mark_folders(
                folders, [folders.line(rng.randrange(len(folders)), rng.random() < 0.4)]
            )
        free = [name for name, advice in desk.look().advice().items() if "Part of" not in advice]
        if free := [
            name for name in free if not any((root / name).is_relative_to(one) for one in units)
        ]:
            rng.choice([desk.mark, desk.keep, desk.unmark])(rng.choice(free))
    assert not desk.clean_up().failed
    assert loose <= set(contents_of(root).values())
    assert all(left_in(unit) in (files, []) for unit, files in whole.items())
    assert not undo_latest().failed and tree_of(root) == before


@posix_only
@pytest.mark.parametrize("saved", ["b/x/2", "b/x/new"])
@pytest.mark.parametrize("is_far", [False, True])
def test_a_save_into_a_folder_at_any_step_of_its_move_stays_in_place(
    root, other_drive, saved, is_far
):
    out, went = other_drive if is_far else root.parent / "out", set()
    with saver() as save:
        for step in itertools.count(step=5):
            for folder in (root / "b", out / "root"):
                shutil.rmtree(folder, ignore_errors=True)
            write(root, files_in("a", "1 x/2") | files_in("b", "1 x/2"))
            desk = Desk(root)
            desk.mark_folders("b")
            plan, destination = desk.plan(), Folder(str(out), desk.snapshot.roots)
            with at_step(step, lambda: save("in place", root / saved, "new")) as results:
                went.add(bool(clean_up(plan, destination, Progress()).done))
            if not results:
                break
            assert not results[0] or (root / saved).read_text() == "new", step
    assert went == {False, True}


def test_a_chosen_folder_itself_stays(root):
    write(root, files_in("a", "1 x/2 x/3") | files_in("b", "1 x/2 x/3"))
    desk = Desk(root)
    desk.library = type(desk.library)([root / "a", root / "b"])
    assert sorted(desk.name(move.source) for move in desk.refresh().clean_all().done) == [
        "b/1",
        "b/x",
    ]
    assert os.listdir(root / "b") == []


@pytest.mark.parametrize("files", ["1", "1 2"])
def test_the_systems_downloads_folder_is_emptied_but_stays(home, files):
    write(home, files_in("Filed", "1 2 3") | files_in("Downloads", files))
    assert not Desk(home).clean_all().failed and os.listdir(home / "Downloads") == []


def test_only_here(root):
    write(
        root,
        files_in("a", "both new twice x/again=twice inner/own inner/both")
        | files_in("b", "x=both old"),
    )
    os.link(root / "b/old", root / "a/linked")
    found = dupfinder.scan([root / "a", root / "b", root / "a/inner"], report="unique")
    assert [os.path.basename(file.path) for file in found] == ["own", "new", "twice", "again"]


def test_side_by_side_follows_renames(root):
    write(
        root,
        files_in("a", "tax/1 tax/2 tax/plan=old tax/gone")
        | files_in("b", "Steuer/1 Steuer/zwei=2 Steuer/plan Steuer/new"),
    )
    folders = Desk(root).folders()
    (line,) = folders
    match = replace(line.match, folder=str(root / "a"), other=str(root / "b"))
    lines = {
        (one.presence.value, one.here, one.there, one.place) for one in folders.side_by_side(match)
    }
    assert {tuple(text.replace(os.sep, "/") for text in one) for one in lines} == {
        ("in both", "tax/1", "Steuer/1", "tax/1"),
        ("in both", "tax/2", "Steuer/zwei", "tax/2"),
        ("changed", "tax/plan", "Steuer/plan", "tax/plan"),
        ("only here", "tax/gone", "", "tax/gone"),
        ("only there", "", "Steuer/new", "tax/new"),
    }
