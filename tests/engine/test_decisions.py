"""A "not duplicates" decision holds, whatever becomes of its group."""

import itertools
import random

import pytest
from making import edited, left_in, prose, write
from reviewing import Desk

from dupfinder.engine import Arrangement, Match, Progress, clean_up
from dupfinder.engine.cleanup.safety import Refusal

TEXT = prose(1)


def test_one_file_is_taken_out_and_loses_its_mark(root):
    write(root, dict.fromkeys("abcd", TEXT))
    desk = Desk(root)
    desk.mark("b", "c")
    assert desk.set_apart("b").groups() == Desk(root).groups() == [["a", "c", "d"]]
    assert (desk.view.dismissed, desk.marked()) == (1, ["c"])
    desk.review.reconsider([decision.id for decision in desk.review.decisions])
    assert Desk(root).groups() == [list("abcd")]


def test_the_others_get_a_new_reference_when_theirs_is_taken_out(root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": edited(TEXT), "d": edited(TEXT, seed=2)})
    desk = Desk(root)
    reference = desk.view.groups[0][0].name
    (group,) = desk.set_apart(reference).view.groups
    assert [file.match for file in group] == ["", "similar", "similar"]
    assert all(file.distance <= desk.view.groups.threshold for file in group)


def test_a_new_file_brings_back_only_the_one_that_it_is_closest_to(root):
    letters = {f"client {at:02}": f"{TEXT} for {prose(at, 4)}" for at in range(2, 54)}
    write(root, letters)
    assert Desk(root).set_apart(*letters).groups() == []
    write(root, {"a new one": letters["client 07"] + " again"})
    desk = Desk(root)
    assert desk.groups() == [["a new one", "client 07"]]
    write(root, {"client 07 v2": letters["client 07"] + " once more"})
    assert desk.refresh().mark_older() == []


def test_it_follows_a_move_a_copy_and_an_edit(root):
    write(root, {"a": TEXT, "a copy": TEXT, "b": edited(TEXT)})
    Desk(root).set_apart("b")
    write(root, {"b": edited(TEXT) + " more"})
    assert Desk(root).groups() == [["a", "a copy"]]
    write(root, {"moved": edited(TEXT), "moved copy": edited(TEXT), "new": TEXT})
    (root / "b").unlink()
    assert Desk(root).groups() == [["a", "a copy", "new"], ["moved", "moved copy"]]


def test_identical_files_stay_apart_when_one_is_renamed(root):
    write(root, dict.fromkeys("abc", b"\0\1\2"))
    Desk(root).set_apart("c")
    (root / "c").rename(root / "0")
    assert Desk(root).groups() == [["a", "b"]]
    write(root, {"1": b"\0\1\2"})
    assert len(Desk(root).mark_surplus(Match.IDENTICAL)) == 1


def test_a_file_is_set_apart_from_the_rows_that_a_filter_hides(root):
    write(root, {"a": TEXT, "b": TEXT, "c": TEXT, "draft": edited(TEXT)})
    Desk(root, arrangement=Arrangement(match=Match.IDENTICAL)).set_apart("b")
    assert Desk(root).groups() == [["a", "c", "draft"]]


def test_a_mark_cannot_rely_on_a_file_that_was_set_apart(root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": edited(TEXT)})
    desk = Desk(root)
    desk.mark("b", "c")
    assert desk.set_apart("a").planned() == {"b": Refusal.APART, "c": Refusal.APART}


def test_a_decision_that_comes_after_the_plan_is_heeded(root, tmp_path):
    write(root, dict.fromkeys("abc", TEXT))
    desk = Desk(root)
    desk.mark("b", "c")
    plan = desk.plan()
    Desk(root).set_apart("b")
    outcome = clean_up(plan, desk.destination(), Progress())
    assert outcome.failed == [(str(root / "b"), Refusal.APART)]
    assert left_in(root) == ["a", "b"]


@pytest.mark.parametrize("seed", range(20))
def test_no_group_and_no_bulk_rule_ever_crosses_a_decision(root, seed):
    rng, numbers = random.Random(seed), itertools.count()

    def add():
        text = edited(TEXT, rng.choice([0, 2, 9]), rng.randrange(3))
        write(root, {str(next(numbers)): text})

    for _ in range(8):
        add()
    desk, parted, held = Desk(root), set(), set()
    for _ in range(12):
        if groups := desk.groups():
            group = rng.choice(groups)
            chosen = rng.sample(group, rng.choice([1, 1, 2, len(group)]))
            desk.set_apart(*chosen)
            parted |= {(one, other) for one in chosen for other in group if one != other}
            held |= set(chosen)
        add()
        desk.refresh().look(threshold=rng.choice([0, 30, 66, 80]))
        for group in desk.view.groups:
            assert parted.isdisjoint(itertools.permutations([file.name for file in group], 2))
            assert all(file.distance <= desk.view.groups.threshold for file in group)
        assert len(set(desk.view.groups.files.tolist())) == len(desk.view.groups.files)
        assert held.isdisjoint(desk.mark_older())
    assert parted
