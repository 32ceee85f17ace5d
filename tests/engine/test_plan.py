"""Which marked files may go, and the kept file that each relies on."""

import making
import pytest
from making import edited, left_in, prose, write
from reviewing import Desk

from dupfinder.engine import Arrangement, Match
from dupfinder.engine.cleanup.safety import Refusal

TEXT = prose(1)
GONE = "the copy to keep is gone"


@pytest.mark.parametrize("doomed", "abc")
@pytest.mark.parametrize("filtered", [False, True])
def test_a_group_with_every_file_marked_is_refused(root, doomed, filtered):
    write(root, {f"{group}{at}": prose(group) for group in "abc" for at in (1, 2)})
    write(root, {f"{group}3": edited(prose(group)) for group in "abc" if filtered})
    desk = Desk(root, arrangement=Arrangement(match=Match.IDENTICAL if filtered else None))
    desk.mark("a2", "b2", "c2", f"{doomed}1")
    assert [(desk.name(path), why) for path, why in desk.plan().refused] == [
        (f"{doomed}{at}", Refusal.ALL_MARKED) for at in (1, 2)
    ]
    desk.clean_up()
    assert [name for name in left_in(root) if name[1] == "2"] == [f"{doomed}2"]


def test_a_marked_file_that_is_out_of_view_stays(root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": prose(2), "d": prose(2)})
    desk = Desk(root)
    desk.mark("b", "d")
    assert desk.look(threshold=0).plan().out_of_view == 1
    assert not desk.look(arrangement=Arrangement(text="nothing")).clean_up().done
    desk.look(arrangement=Arrangement()).clean_up()
    assert left_in(root) == ["a", "b", "c"]


def test_a_marked_copy_whose_twin_went_is_not_traded_for_a_similar_file(root):
    write(root, {"a": TEXT, "a copy": TEXT, "draft": edited(TEXT)})
    desk = Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    (root / "a").unlink()
    plan = desk.refresh().plan()
    assert (plan.removals, plan.refused) == ([], [(str(root / "a copy"), GONE)])


def test_the_plan_names_the_closest_copy_that_stays(root):
    far = edited(TEXT, 8)
    write(root, {"a": TEXT, "a2": TEXT, "same": TEXT + "\n", "far": far, "near far": far + " more"})
    desk = Desk(root)
    desk.mark("a", "near far")
    assert desk.planned() == {"a": "a2", "near far": "far"}
    assert {one.match for one in desk.plan().removals} == {Match.IDENTICAL, Match.SIMILAR}


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("mishap", ["cut short", "edited", "removed"])
@pytest.mark.parametrize("moment", ["before a rescan", "after a rescan", "after a restart"])
def test_marked_copies_do_not_count_as_copies(root, by_hand, mishap, moment):
    write(root, {"a": TEXT, "a copy": TEXT, "a copy 2": TEXT, "draft": edited(TEXT, seed=9)})
    desk = Desk(root)
    desk.mark("a copy", "a copy 2") if by_hand else desk.mark_surplus(Match.IDENTICAL)
    (root / "a").unlink()
    if mishap != "removed":
        write(root, {"a": TEXT[:-150] if mishap == "cut short" else edited(TEXT)})
    if moment != "before a rescan":
        desk = desk.refresh() if moment == "after a rescan" else Desk(root)
        reason = GONE if mishap == "removed" else "the copy to keep has changed since the scan"
        assert desk.planned() == {"a copy": reason, "a copy 2": reason}
        desk.mark("draft")
        desk.unmark("draft")
    assert not desk.clean_up().done
    assert {"a copy", "a copy 2"} <= set(left_in(root))


def test_only_the_same_bytes_stand_in_for_the_kept_file(root):
    write(root, {"a": TEXT, "old": edited(TEXT), "other": edited(TEXT, 9, seed=5)})
    desk = Desk(root)
    desk.mark("old")
    (root / "a").rename(root / "renamed")
    assert desk.refresh().planned() == {"old": "renamed"}
    write(root, {"renamed": TEXT + "\n"})
    assert desk.refresh().planned() == {"old": GONE}


def test_marks_follow_what_the_user_marks_and_unmarks(root):
    write(root, {"1": TEXT, "1 again": TEXT, "2": TEXT + " two", "3": edited(TEXT + " two", 9)})
    desk = Desk(root)
    desk.mark("1")
    assert desk.planned() == {"1": "1 again"}
    desk.mark("1 again")
    assert desk.planned() == {"1": "2", "1 again": "2"}
    desk.mark("2")
    assert set(desk.planned().values()) == {"3"}
    desk.mark("3")
    assert set(desk.planned().values()) == {Refusal.ALL_MARKED}
    desk.unmark("3")
    desk.unmark("1")
    assert Desk(root).planned() == {"1 again": "1", "2": "3"}
    (root / "1").unlink()
    assert desk.refresh().planned() == {"1 again": GONE, "2": "3"}


def test_a_mark_does_not_turn_to_another_file_when_the_slider_parts_it_from_its_own(root):
    far = edited(TEXT, 8)
    write(root, {"a v2": TEXT, "a v1": far, "far too": far + "\n"})
    desk = Desk(root)
    assert desk.mark_older() == ["a v1", "far too"]
    assert set(desk.look(threshold=0).planned().values()) == {Refusal.APART}


def test_a_bulk_rule_finds_a_new_kept_file_for_a_mark_that_lost_its_own(root):
    write(root, {"a": TEXT, "a copy": TEXT, "b": TEXT + "\n"})
    desk = Desk(root)
    desk.mark_surplus(Match.IDENTICAL)
    (root / "a").unlink()
    assert desk.refresh().planned() == {"a copy": GONE}
    desk.mark_surplus(Match.SAME_TEXT)
    assert desk.planned() == {"a copy": "b"}


def test_a_mark_relies_on_a_file_of_its_own_format_before_another_with_its_words(root):
    text = prose(1)
    files = {"a.pdf": making.pdf(text), "b.docx": making.docx(text), "c.txt": text}
    write(root, files | {"d.docx": making.docx(text, extra={"word/media/a.png": "x"})})
    desk = Desk(root)
    desk.mark("d.docx")
    (removal,) = desk.plan().removals
    assert (desk.name(removal.kept.path), removal.is_spare) == ("b.docx", False)
