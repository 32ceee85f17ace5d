"""Keep rules, marks, decisions, filters, and the files that hold them."""

import os
import random
import textwrap

import making
import pytest
from containers import changed
from looking import names
from making import edited, invoice, prose, write
from reviewing import Desk

from dupfinder.engine import (
    Arrangement,
    KeepRule,
    Match,
    Merit,
    SortKey,
    plan_for_spare,
)

TEXT = prose(1)


def dated(root, dates):
    for name, date in dates.items():
        os.utime(root / name, (date, date))


def test_bulk_rules_mark_no_more_than_they_say(root):
    draft = edited(TEXT)
    write(root, {"a": TEXT, "a copy": TEXT, "a wrapped": textwrap.fill(TEXT)})
    write(root, {"a draft": draft, "a draft copy": draft})
    desk = Desk(root)
    assert desk.mark_surplus(Match.IDENTICAL) == ["a copy", "a draft copy"]
    assert desk.mark_surplus(Match.SAME_TEXT) == ["a copy", "a draft copy", "a wrapped"]
    assert desk.mark_older() == ["a copy", "a draft", "a draft copy", "a wrapped"]


def test_a_bulk_rule_keeps_what_the_user_left_unmarked(root):
    write(root, {"a": TEXT, "a copy": TEXT})
    desk = Desk(root)
    desk.mark("a")
    assert desk.mark_surplus(Match.IDENTICAL) == ["a"]


def test_no_bulk_rule_marks_files_that_differ_in_numbers(root):
    write(
        root,
        {
            "old 1": invoice(1, "5"),
            "old 2": invoice(1, "-5"),
            "old 3": invoice(2, "9", "1 June 2027"),
        },
    )
    write(root, {"template": invoice("number", "amount", "date")})
    desk = Desk(root)
    assert len(desk.view.groups[0]) == 4
    assert desk.mark_surplus(Match.SAME_TEXT) == desk.mark_older() == []


def test_protected_files_cannot_be_marked(root):
    write(root, {"archive/a": TEXT, "archive/b": TEXT, "archive2/c": TEXT})
    desk = Desk(root, protected=(str(root / "archive"),))
    assert desk.mark("archive/a") == []
    assert desk.mark_surplus(Match.SAME_TEXT) == ["archive2/c"]
    assert desk.look(protected=(str(root),)).marked() == []


def test_marks_survive_all_but_a_change_of_content(root):
    write(root, {"a": TEXT, "b": edited(TEXT), "c": edited(TEXT, seed=2)})
    desk = Desk(root)
    desk.mark("b", "c")
    assert desk.look(threshold=0).look(threshold=None).marked() == ["b", "c"]
    os.utime(root / "b", (5, 5))
    assert Desk(root).marked() == ["b", "c"]
    write(root, {"c": edited(TEXT, seed=3)})
    assert desk.refresh().marked() == ["b"]
    write(root, {"c": edited(TEXT, seed=2)})
    assert Desk(root).marked() == ["b"]


def test_filters(root):
    write(root, {"in/a": TEXT, "in/archive/a": TEXT, "in/b": edited(TEXT)})
    write(root, {"in/Größe": prose(2), "in/d": edited(prose(2))})

    def shown(**how):
        return names(Desk(root, arrangement=Arrangement(**how)).view.groups)

    assert shown(text="GRÖSSE") == [["Größe", "d"]]
    assert shown(match=Match.IDENTICAL) == [["a", "a"]]
    assert shown(match=Match.SIMILAR) == [["Größe", "d"], ["a", "b"]]
    assert shown(spanning=(str(root / "in"), str(root / "in/archive"))) == [["a", "a", "b"]]
    assert shown(match=Match.SAME_TEXT, sort=SortKey.NAME) == []


@pytest.mark.parametrize(
    ("loosest", "marked"),
    [
        (Match.IDENTICAL, ["Acme copy"]),
        (Match.SAME_TEXT, ["Acme copy"]),
        (Match.SIMILAR, ["Acme old"]),
    ],
)
def test_bulk_rules_mark_only_rows_that_match_the_filter(root, loosest, marked):
    clients = {name: f"{TEXT} for {name}" for name in ("Acme", "Bolt", "Cogs")}
    write(root, clients | {f"{name} copy": text for name, text in clients.items()})
    write(root, {"Acme old": edited(clients["Acme"])})
    dated(root, {"Acme": 1})
    desk = Desk(root, arrangement=Arrangement(text="acme"))
    assert len(desk.view.groups[0]) == 7
    assert (desk.mark_older() if loosest == Match.SIMILAR else desk.mark_surplus(loosest)) == marked


def test_a_third_folder_is_not_marked_under_the_two_folder_filter(root):
    write(root, dict.fromkeys(["a/1", "b/1", "c/1"], TEXT))
    dated(root, dict.fromkeys(["a/1", "b/1", "c/1"], 1))
    desk = Desk(root, arrangement=Arrangement(spanning=(str(root / "a"), str(root / "b"))))
    assert desk.mark_surplus(Match.IDENTICAL) == ["b/1"]


@pytest.mark.parametrize("key", SortKey)
def test_sorting_turns_the_groups_round_and_keeps_references_first(root, key):
    write(root, {"a1": TEXT, "a2": TEXT, "b1": prose(2, 500), "b2": edited(prose(2, 500))})
    dated(root, {"a1": 1, "a2": 2, "b1": 3, "b2": 4})
    up, down = (
        Desk(root, arrangement=Arrangement(sort=key, descending=d)).view.groups
        for d in (False, True)
    )
    assert [group[0].name for group in up] == [group[0].name for group in down][::-1]
    assert up[0][0].name[0] == ("b" if key == SortKey.SIMILARITY else "a")
    assert [group[0].match for group in down] == ["", ""]


def test_the_editable_and_fullest_file_is_suggested_and_nothing_is_spare(root):
    values = making.xlsx([["Item", "Total"], [prose(1), 24]])
    source = changed(values, "xl/worksheets/sheet1.xml", "<v>24", "<f>4*6</f><v>24")
    write(root, {"a/budget with formulas.xlsx": source, "a/b.xlsx": values})
    write(root, {"a/b.tsv": f"Item\tTotal\n{prose(1)}\t24"})
    write(root, {"b/minutes copy.docx": making.docx(prose(2)), "b/m.pdf": making.pdf(prose(2))})
    desk = Desk(root)
    advice = [desk.view.group(group).keep for group in range(2)]
    assert [(desk.name(one.path), one.reasons[-1].merit) for one in advice] == [
        ("a/budget with formulas.xlsx", Merit.FULLEST),
        ("b/minutes copy.docx", Merit.EDITABLE),
    ]
    assert desk.mark_surplus(Match.SAME_TEXT) == []


@pytest.mark.parametrize("seed", range(6))
def test_the_report_calls_spare_just_what_the_safety_rule_lets_go(root, seed):
    rng, texts = random.Random(seed), [prose(1), prose(1) + "\n", "\t" + prose(1), edited(prose(1))]
    write(root, {f"{rng.choice(['', 'safe/'])}{at}": rng.choice(texts) for at in range(14)})
    desk = Desk(root, protected=(str(root / "safe"),), keep_rule=rng.choice(list(KeepRule)))
    desk.set_apart(rng.choice(desk.groups()[0]))
    desk.mark(*rng.sample(desk.groups()[0], 4))
    spare = {f.path: f.kept for group in desk.view.reported() for f in group if f.spare}
    assert spare and spare == {r.item.path: r.kept.path for r in plan_for_spare(desk.view).removals}
