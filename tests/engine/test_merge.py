"""Merging folders into one."""

import os
import random
import sys

import pytest
from interrupting import is_killed_at
from looking import linux_only, posix_only
from making import contents_of, files_in, left_in, link, prose, tree_of, write
from reviewing import undo_latest

from dupfinder.engine import (
    DupfinderError,
    Folder,
    Progress,
    cleanups,
    merge_folders,
    plan_merge,
    recover,
    system_trash,
)
from dupfinder.qt_trash import hand_over


def planned(root, *sources, into="to", protected=()):
    folders = [str(root / name) for name in sources]
    return plan_merge(
        folders, str(root / into), [str(root / name) for name in protected], Progress()
    )


def carried_out(root, plan, progress=None):
    stand_in = Folder(str(root.parent / "moved"), plan.leftovers.roots)
    trash = system_trash(hand_over) if sys.platform == "linux" else stand_in
    return merge_folders(plan, trash, progress or Progress())


def merged(root, *sources, **options):
    """What the target and the sources then hold, once undo has been shown to restore them."""
    before, own = tree_of(root), tree_of(root / "to")
    outcome = carried_out(root, planned(root, *sources, **options))
    assert not outcome.failed and len(cleanups()) == 1
    after = left_in(root)
    assert own.items() <= tree_of(root / "to").items()
    assert not undo_latest().failed and tree_of(root) == before
    return after


def test_what_only_the_sources_have_moves_to_the_matching_place(root):
    write(root, files_in("to", "Steuer/2019/1 Steuer/2019/2 Steuer/3 Photos/p1"))
    write(
        root, files_in("a", "Tax/2019/1 Tax/2019/2 Tax/2019/new Tax/2020/next Tax/3 photos/p2 top")
    )
    write(
        root, files_in("b", "Tax/2020/next Songs/s1 Songs/s1b=s1 moved=p1") | {"b/Songs/empty": ""}
    )
    (root / "to/Hollow").mkdir()
    assert merged(root, "a", "b") == [
        *("to/Photos/p1", "to/Photos/p2", "to/Songs/empty", "to/Songs/s1", "to/Steuer/2019/1"),
        *("to/Steuer/2019/2", "to/Steuer/2019/new", "to/Steuer/2020/next", "to/Steuer/3", "to/top"),
    ]


def test_the_sources_are_left_empty_and_their_empty_folders_are_carried_over(root):
    write(root, files_in("to", "x/1") | files_in("a", "x/1 x/2"))
    for name in ("a/x/plans/later", "a/both", "to/both"):
        (root / name).mkdir(parents=True)
    carried_out(root, planned(root, "a"))
    assert os.listdir(root / "a") == [] and (root / "to/x/plans/later").is_dir()


def test_a_shared_logo_does_not_make_two_folders_one(root):
    write(root, files_in("to", "Acme/logo Acme/lease") | files_in("a", "Bolt/logo Bolt/offer"))
    assert merged(root, "a") == ["to/Acme/lease", "to/Acme/logo", "to/Bolt/offer"]


def test_different_files_for_one_path_are_both_kept_under_telling_names(root):
    write(root, files_in("to", "a.txt x/in") | files_in("2019/Docs", "A.TXT=one b.txt=two x=file"))
    write(root, files_in("2021/Docs", "a.txt=three b.txt=four c.txt=two"))
    assert merged(root, "2019/Docs", "2021/Docs") == [
        *("to/A (2019 Docs).TXT", "to/a (2021 Docs).txt", "to/a.txt", "to/b (2019 Docs).txt"),
        *("to/b (2021 Docs).txt", "to/x (2019 Docs)", "to/x/in"),
    ]


def test_units_stay_whole(root):
    write(root, files_in("to", "app/.git/HEAD app/LICENSE site/index.html site/css 1.png 2.png"))
    write(
        root,
        files_in("a", "app/.git/HEAD=other app/LICENSE app/node_modules/x www/index.html www/css"),
    )
    write(root, files_in("a", "1.png 1.xmp 2.png=other2 2.xmp site/loose"))
    assert merged(root, "a") == [
        *("to/1.png", "to/1.xmp", "to/2 (a)/2.png", "to/2 (a)/2.xmp", "to/2.png"),
        *("to/app (a)/.git/HEAD", "to/app (a)/LICENSE", "to/app (a)/node_modules/x"),
        *(
            "to/app/.git/HEAD",
            "to/app/LICENSE",
            "to/site (a)/loose",
            "to/site/css",
            "to/site/index.html",
        ),
    ]


def test_a_saved_page_arrives_with_its_folder_under_their_own_names(root):
    write(root, files_in("to", "b.html=other b_files/logo"))
    write(root, files_in("a", "a.html a_files/logo b.html b_files/logo"))
    assert merged(root, "a") == [
        *("to/a.html", "to/a_files/logo", "to/b (a)/b.html", "to/b (a)/b_files/logo"),
        *("to/b.html", "to/b_files/logo"),
    ]


def test_a_source_that_is_a_unit_arrives_in_a_folder_of_its_name(root):
    write(root, files_in("to", "LICENSE") | files_in("app", "Makefile LICENSE src/a"))
    assert merged(root, "app") == [
        "to/LICENSE",
        "to/app/LICENSE",
        "to/app/Makefile",
        "to/app/src/a",
    ]


def test_what_is_not_compared_stays_and_a_recycle_folder_is_no_home(root):
    write(
        root, files_in("to", "1 #recycle/2 p/Makefile") | files_in("a", "1 2 Thumbs.db p/Makefile")
    )
    link(root / "a/link", root / "a/1")
    link(root / "a/p/link", root / "to/1")
    assert len(planned(root, "a").leftovers.refused) == 3
    (root / "a/link").unlink()
    assert merged(root, "a") == [
        *(
            "a/Thumbs.db",
            "a/p/Makefile",
            "a/p/link",
            "to/#recycle/2",
            "to/1",
            "to/2",
            "to/p/Makefile",
        )
    ]


def test_dupfinders_own_folders_are_not_merged(root, home):
    write(root, files_in("to", "1"))
    write(home, files_in("", "2") | {".local/share/dupfinder/note": "own"})
    assert [one.source for one in planned(root, home).arrivals] == [str(home / "2")]


def test_a_protected_source_is_copied_from_and_left_alone(root):
    write(root, files_in("to", "1") | files_in("a", "1 x/2 p/Makefile p/1") | files_in("b", "2"))
    sources = ["a/1", "a/p/1", "a/p/Makefile", "a/x/2"]
    assert merged(root, "a", "b", protected=["a"]) == [
        *sources,
        *(f"to{name[1:]}" for name in sources),
    ]


def test_undo_leaves_a_copy_whose_source_is_gone(root):
    write(root, files_in("to", "1") | files_in("a", "2"))
    carried_out(root, planned(root, "a", protected=["a"]))
    (root / "a/2").unlink()
    assert undo_latest().failed and left_in(root) == ["to/1", "to/2"]


def test_changes_since_the_plan_lose_nothing(root):
    write(root, files_in("to", "1 2") | files_in("a", "1 2 3 4") | files_in("b", "3 4"))
    plan = planned(root, "a", "b")
    write(root, files_in("to", "1=edited 3=squatter") | files_in("a", "2=edited2 4=edited4"))
    before, outcome = set(contents_of(root).values()), carried_out(root, plan)
    assert len(outcome.failed) == 5 and set(contents_of(root).values()) == before


@pytest.mark.parametrize(
    ("source", "into"), [("to", "to"), ("to/x", "to"), ("to", "to/x"), ("none", "to")]
)
def test_nested_or_missing_folders_are_refused(root, source, into):
    write(root, files_in("to", "x/1"))
    with pytest.raises(DupfinderError):
        planned(root, source, into=into)


@linux_only
def test_it_checks_for_room(root, drives):
    drives.new("tmpfs", small := root / "small", megabytes=1)
    write(root, {"a/large": os.urandom(2 << 20), "a/1": "one"})
    with pytest.raises(DupfinderError, match="not enough room"):
        carried_out(root, planned(root, "a", into=small))
    assert left_in(root) == ["a/1", "a/large"] and not os.listdir(small)


@linux_only
def test_a_unit_comes_back_from_exfat_as_it_was_and_a_private_one_stays(root, drives):
    drives.new("exfat", stick := root / "stick")
    write(root, files_in("a", "open/Makefile open/bin/run shut/Makefile=2 shut/keys/key"))
    (root / "a/open/bin/run").chmod(0o755)
    (root / "a/shut/keys").chmod(0o700)
    before, outcome = tree_of(root / "a"), carried_out(root, planned(root, "a", into=stick))
    assert outcome.failed == [(str(root / "a/shut"), "others could read it on that drive")]
    assert left_in(stick) == ["open/Makefile", "open/bin/run"]
    assert not undo_latest().failed and tree_of(root / "a") == before and not os.listdir(stick)


def test_a_stop_leaves_a_merge_that_can_be_undone_or_finished(root):
    write(root, files_in("to", "1") | files_in("a", "1 2 x/3 x/4"))
    before, progress = tree_of(root), Progress()
    advance = progress.advance
    progress.advance = lambda items=1: (advance(items), items and progress.cancel())
    outcome = carried_out(root, planned(root, "a"), progress)
    assert outcome.stopped and 0 < len(outcome.done) < 4
    assert not undo_latest().failed and tree_of(root) == before


def random_tree(rng, top):
    files = {}
    for _ in range(rng.randint(1, 7)):
        folder = "".join(rng.choices(["x/", "y/", "X/", "p/"], k=rng.randrange(3)))
        name = rng.choice(["1.txt", "2.txt", "1.xmp", "3", "Makefile", "x2"])
        files[folder + name] = rng.choice(["", *[prose(rng.randrange(6), 9)] * 5])
    write(top, files)
    (top / rng.choice(["x/hollow", "hollow"])).mkdir(rng.choice([0o700, 0o755]), parents=True)
    if rng.random() < 0.3:
        link(
            top
            / rng.choice([*files])
            .replace(".", "-link.")
            .replace("3", "l")
            .replace("x2", "m")
            .replace("Makefile", "n"),
            top / "nowhere",
        )


@posix_only
@pytest.mark.parametrize("seed", range(24))
def test_no_content_is_ever_lost_and_undo_restores_the_trees_whatever_is_killed(
    root, other_drive, seed
):
    rng, target = random.Random(seed), other_drive / "to" if seed % 3 == 0 else root / "to"
    tops, protected = [target, root / "a", root / "b"], ["b"] * (seed % 4 == 0)
    for top in tops:
        random_tree(rng, top)

    def contents():
        return {one[2] for top in tops for one in tree_of(top).values() if isinstance(one, tuple)}

    before, distinct = list(map(tree_of, tops)), contents()
    for step in (*rng.sample(range(90), 4), 10**9):
        plan = planned(root, "a", "b", into=target, protected=protected)
        was_killed = is_killed_at(step, lambda plan=plan: carried_out(root, plan))
        assert contents() == distinct
        recover(Progress())
        assert contents() == distinct and before[0].items() <= tree_of(target).items()
        if not was_killed:
            again = planned(root, "a", "b", into=target, protected=protected)
            assert not again.arrivals and not again.leftovers.removals
        is_killed_at(rng.randrange(60), undo_latest)
        assert contents() == distinct
        recover(Progress())
        assert not undo_latest().failed
        assert list(map(tree_of, tops)) == before
