"""Which copy stays, and why."""

import os
import random
from collections import Counter

import pytest
from making import contents_of, edited, png, prose, write, write_in_order
from reviewing import Desk

from dupfinder.engine import KeepRule, Match, Merit, last_done, plan_for_spare

TEXT = prose(1)


@pytest.mark.parametrize(
    ("stays", "goes", "why"),
    [
        ("Invoices/Acme 17.pdf", "Downloads/document.pdf", "it is not in “Downloads”"),
        (
            "Books/The Old Mill.txt",
            "Téléchargements/dl_48213.txt",
            "it is not in “Téléchargements”",
        ),
        ("Work/Advert copy brief.txt", "tmp/untitled.txt", "it is not in “tmp”"),
        ("Sync/a.txt", "Sync/.stversions/a~20240305-091500.txt", "it is not in “.stversions”"),
        ("Box/a.txt", "Box/.dropbox.cache/2024/a.txt", "it is not in “.dropbox.cache”"),
        ("nas/a.txt", "nas/#recycle/a.txt", "it is not in “#recycle”"),
        ("Downloads/a.txt", "qnap/@Recycle/a.txt", "it is not in “@Recycle”"),
        ("Recycling/Templates/a.txt", "Temp/a.txt", "it is not in “Temp”"),
        ("Documents/a.txt", "Backup 2019/a.txt", "it is not in the backup “Backup 2019”"),
        ("Tax/a.txt", "Tax - Copy/a.txt", "it is not in the backup “Tax - Copy”"),
        *(
            ("a plan.txt", name, f"it is not named like a copy, as “{name}” is")
            for name in (
                *("a plan.sync-conflict-20240305-091500-QX7RT2M.txt", "A PLAN-Odiles-Mac.txt"),
                *("a plan (Odile's conflicting copy 2024-03-05).txt", "Afrit af a plan.txt"),
                *("a plan 的副本.txt", "b (1).txt", "a plan.txt~"),
            )
        ),
        ("a final.txt", "a draft.txt", "its name gives the latest version"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_live_filed_plainly_named_file_stays_whatever_its_date(root, stays, goes, why, step):
    write_in_order(root, dict.fromkeys([stays, goes][::step], TEXT))
    desk = Desk(root)
    assert desk.spare() == {goes: stays}
    assert desk.view.group(0).advice.endswith(f"{os.path.basename(stays)}: {why}")


def test_the_reason_is_true_among_all_and_tells_files_of_one_name_apart(root):
    names = ["Downloads/a.txt", "Tax/2020/a.txt", "Work/2020/a.txt"]
    write_in_order(root, dict.fromkeys(names, TEXT))
    kept = os.path.join("Tax", "2020", "a.txt")
    why = "it is not in “Downloads”, and of those it is the oldest"
    assert Desk(root).view.group(0).advice == f"Keep {kept}: {why}"


@pytest.mark.parametrize(
    ("rule", "kept", "why"),
    [
        (KeepRule.BEST, "first", Merit.OLDEST),
        (KeepRule.NEWEST, "latest copy", Merit.NEWEST),
        (KeepRule.OLDEST, "first", Merit.OLDEST),
        (KeepRule.SHORTEST_PATH, "s", Merit.SHORTEST_PATH),
        (KeepRule.PREFERRED_FOLDER, "mine/a", Merit.PREFERRED),
    ],
)
def test_each_rule(root, rule, kept, why):
    write_in_order(root, dict.fromkeys(["first", "s", "mine/a", "latest copy"], TEXT))
    desk = Desk(root, keep_rule=rule, preferred_folder=str(root / "mine"))
    assert (desk.suggestion()[0], desk.suggestion()[-1]) == (kept, why)
    assert set(desk.spare().values()) == {kept}
    assert desk.look(protected=(str(root / "mine"),)).suggestion() == ("mine/a", Merit.PROTECTED)


def test_a_rule_also_chooses_among_versions(root):
    write(root, {"a v1": TEXT + " and more", "a v2": TEXT})
    assert Desk(root).suggestion() == ("a v2",)
    assert Desk(root, keep_rule=KeepRule.MOST_WORDS).suggestion() == ("a v1", Merit.RULE)


UNITS = [
    {"{}/.git/HEAD": "ref", "{}/LICENSE": None},
    {"{}/index.html": "own", "{}/css/style.css": None},
    {"{}/metadata.db": "own", "{}/Quill/Butts.txt": None},
    {"{}.html": "own", "{}_files/site.css": None},
    {"{}.rtfd/TXT.txt": "own", "{}.rtfd/crest.png": None},
    {"{}/pond.png.xmp": "own", "{}/pond.png": None},
    {"{}.png": "own", "{}.png.json": None},
]


def unit(layout, name, shared):
    return {
        path.format(name): prose((name, path), 30) if own else shared
        for path, own in layout.items()
    }


@pytest.mark.parametrize("layout", UNITS, ids=lambda layout: [*layout][-1])
def test_nothing_is_taken_out_of_a_unit_and_its_row_says_so(root, layout):
    write_in_order(root, {"loose": TEXT} | unit(layout, "one", TEXT) | unit(layout, "two", TEXT))
    desk, (one, two) = Desk(root), ([*layout][-1].format(name) for name in ("one", "two"))
    assert desk.spare() == {"loose": one}
    assert desk.mark_surplus(Match.IDENTICAL) == ["loose"]
    assert desk.advice()[two].startswith("Part of ")
    desk.mark(two)
    removals = {desk.name(one.item.path): one for one in desk.plan().removals}
    assert removals["loose"].is_spare and removals[two].unit and not removals[two].is_spare


def test_a_filed_copy_does_not_rely_on_a_unit_in_the_recycle_folder(root):
    write(root, {"Filed/a": TEXT} | unit(UNITS[0], "#recycle/project", TEXT))
    assert Desk(root).spare() == {}


def test_photos_are_not_split_between_two_backups(root):
    photos = {f"{2019 + at % 3}/{at}.png": png(at) for at in range(9)}
    order = [(at % 2 == turn, name) for turn in (0, 1) for at, name in enumerate(photos)]
    write_in_order(root, {f"{'AB'[is_b]}/{name}": photos[name] for is_b, name in order})
    desk = Desk(root)
    assert desk.spare() == {f"A/{name}": f"B/{name}" for name in photos}
    merits = {desk.view.group(group).keep.reasons[0].merit for group in range(9)}
    assert merits == {Merit.OLDEST, Merit.TOGETHER}


def test_the_folder_that_has_to_stay_anyway_stays_whole(root):
    write_in_order(
        root, {f"part/{at}": png(at) for at in range(3)} | {f"all/{at}": png(at) for at in range(5)}
    )
    assert sorted(Desk(root).spare()) == ["part/0", "part/1", "part/2"]


@pytest.mark.parametrize("seed", range(25))
def test_bulk_marks_break_no_unit_and_leave_one_of_two_equal_folders_whole(root, seed):
    rng, contents = random.Random(seed), [png(at, 8) for at in range(14)]
    places = ["", "Work/", "Downloads/", "Backup/", "Work/deep/", "Misc/"]
    album = {f"{rng.choice(['', 'x/', 'x/y/', 'z/'])}{at}": contents[at] for at in range(8)}
    album["own"] = png("own", 8)
    twins = [f"{rng.choice(places)}{name}/" for name in ("album", "pictures")]
    files = {twin + name: content for twin in twins for name, content in album.items()}
    units = {}
    for at in range(rng.randrange(5)):
        units |= unit(rng.choice(UNITS), f"{rng.choice(places)}unit{at}", rng.choice(contents))
    loose = {
        f"{rng.choice(places)}loose {at}": rng.choice(contents) for at in range(rng.randrange(20))
    }
    everything = [*(files | units | loose).items()]
    write_in_order(root, dict(rng.sample(everything, len(everything))))
    before, desk = contents_of(root), Desk(root)
    marked = desk.mark_surplus(rng.choice([Match.IDENTICAL, Match.SAME_TEXT]))
    assert marked and set(marked).isdisjoint(units)
    assert not all(any(name.startswith(twin) for name in marked) for twin in twins)
    assert sorted(desk.spare()) == sorted(marked)
    assert not desk.clean_up().failed
    assert set(contents_of(root).values()) == set(before.values())
    assert Counter(contents_of(root).values())[album["own"]] == 1


def test_keep_this_one_outlasts_bulk_commands_and_is_one_undo(root):
    write_in_order(root, dict.fromkeys(["a", "b", "c"], TEXT) | unit(UNITS[0], "project", TEXT))
    write(root, {"b v2": edited(TEXT)})
    desk = Desk(root)
    assert desk.mark_surplus(Match.SAME_TEXT) == ["a", "b", "c"]
    assert desk.keep("b") == ["a", "c"]
    assert desk.planned() == {"a": "b", "c": "b"}
    assert desk.suggestion() == ("b", Merit.CHOSEN)
    desk.review.unmark_all()
    going = {desk.name(one.item.path) for one in plan_for_spare(Desk(root).view).removals}
    assert going == {"a", "c"}
    assert desk.look().keep("c") == ["a", "b"]
    desk.review.revert(last_done(desk.review.author, 0))
    assert (desk.look().marked(), desk.suggestion()[0]) == ([], "b")


def test_only_the_marks_that_a_rule_made_are_redone(root):
    write_in_order(root, {f"{name}{at}": prose(name) for name in "abc" for at in (1, 2, 3)})
    desk = Desk(root)
    desk.mark("b2", "b3")
    desk.keep("c2")
    desk.mark_surplus(Match.SAME_TEXT)
    desk = Desk(root)
    assert desk.review.outdated_marks(desk.view) == 0
    assert desk.review.outdated_marks(desk.look(keep_rule=KeepRule.NEWEST).view) == 1
    desk.review.redo_marks(desk.view)
    assert desk.look().planned() == {
        "a1": "a3",
        "a2": "a3",
        "b2": "b1",
        "b3": "b1",
        "c1": "c2",
        "c3": "c2",
    }
    assert desk.review.outdated_marks(desk.look(keep_rule=KeepRule.OLDEST).view) == 1
