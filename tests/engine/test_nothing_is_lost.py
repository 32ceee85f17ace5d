"""Random reviews and clean-ups, among random changes to the files."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
import reviewing
from making import contents_of, edited, invoice, prose, write
from reviewing import Desk

from dupfinder.engine import Arrangement, KeepRule, Match, Progress, cleanups, files_of, undo

RULES = Match.IDENTICAL, Match.SAME_TEXT, Match.SIMILAR


class Life:
    """A folder, its owner's whims, and what must be true whatever they are."""

    def __init__(self, root, seed):
        self.root, self.rng = root, random.Random(seed)
        write(root, {self.any_name(): self.any_content() for _ in range(20)})
        self.desk = Desk(root, protected=(str(root / "safe"),))
        self.scanned = contents_of(root)
        self.relied_on = {}  # marked path: the bytes of the kept file, as the user last left it
        self.away = {}  # id of a move: its path and bytes

    def any_content(self):
        rng = self.rng
        text = edited(prose(rng.randrange(3)), rng.choice([0, 0, 3, 14]), rng.randrange(2))
        return rng.choice([text, text, text + "\n", text[:-90], invoice(rng.randrange(3), 5)])

    def any_name(self):
        return f"{self.rng.choice(['', 'Backup/', 'safe/'])}{self.rng.randrange(8)}"

    def any_victim(self):
        """Often a file that some mark relies on."""
        kept = [mark.kept for mark in self.desk.review.marks.values() if mark.kept]
        return self.rng.choice([self.any_name(), *map(self.desk.name, kept[:2])])

    def mark_by_hand(self):
        if shown := [name for group in self.desk.groups() for name in group]:
            self.marking(lambda: self.desk.mark(*self.rng.choices(shown, k=3)))

    def mark_in_bulk(self):
        self.desk.look(keep_rule=self.rng.choice(list(KeepRule)))
        self.marking(lambda: self.desk.mark_surplus(self.rng.choice(RULES[:2])))

    def mark_older(self):
        self.marking(self.desk.mark_older)

    def keep_one(self):
        if shown := [name for group in self.desk.groups() for name in group]:
            self.marking(lambda: self.desk.keep(self.rng.choice(shown)))

    def redo_marks(self):
        self.desk.look(keep_rule=self.rng.choice(list(KeepRule)))
        self.marking(lambda: (self.desk.review.redo_marks(self.desk.view), self.desk.look()))

    def marking(self, action):
        before = dict(self.desk.review.marks)
        action()
        for path, mark in self.desk.review.marks.items():
            if mark != before.get(path):
                self.relied_on[path] = self.scanned.get(mark.kept)

    def look_otherwise(self):
        arrangement = Arrangement(match=self.rng.choice([None, None, *RULES]))
        self.desk.look(threshold=self.rng.randrange(81), arrangement=arrangement)

    def save(self):
        write(self.root, {self.any_victim(): self.any_content()})

    def delete(self):
        (self.root / self.any_victim()).unlink(missing_ok=True)

    def rescan(self):
        self.desk.review.load()
        self.desk.refresh()
        self.scanned = contents_of(self.root)

    def clean_up(self):
        before, marked = contents_of(self.root), self.desk.marked()
        kept = {one.item.path: one.kept.path for one in self.desk.plan().removals}
        moved = self.desk.clean_up().done
        after, gone = contents_of(self.root), {move.source for move in moved}
        assert after == {path: data for path, data in before.items() if path not in gone}
        for move in moved:
            data, name = self.scanned[move.source], self.desk.name(move.source)
            assert name in marked and not name.startswith("safe/")
            assert Path(move.target).read_bytes() == data
            # The very file that was shown is unchanged, and is what the mark named, or a twin.
            assert after[kept[move.source]] == self.scanned[kept[move.source]]
            assert after[kept[move.source]] in (self.relied_on[move.source], data)
            self.away[move.id] = move.source, data

    def undo_some(self):
        if cleanups():
            cleanup = self.rng.choice(cleanups())
            ids = [move.id for move, _ in files_of(cleanup) if move.id in self.away]
            self.undo(cleanup, self.rng.sample(ids, self.rng.randint(0, len(ids))))

    def undo(self, cleanup, ids):
        before = contents_of(self.root)
        free = {self.away[id][0]: id for id in ids if self.away[id][0] not in before}
        assert {move.id for move in undo(cleanup, Progress(), ids).done} == set(free.values())
        assert contents_of(self.root) == before | dict(map(self.away.pop, free.values()))

    def undo_all(self):
        for cleanup in self.rng.sample(cleanups(), len(cleanups())):
            ids = [move.id for move, _ in files_of(cleanup) if move.id in self.away]
            for id in ids:
                Path(self.away[id][0]).unlink(missing_ok=True)
            self.undo(cleanup, ids)
        assert not self.away


@pytest.mark.parametrize("seed", range(25))
def test_the_very_file_relied_on_survives_and_clean_ups_are_undone_in_any_order(root, seed):
    life = Life(root, seed)
    steps = [life.mark_by_hand, life.mark_in_bulk, life.look_otherwise, life.save, life.delete]
    steps += [life.rescan, life.rescan, life.clean_up, life.undo_some]
    steps += [life.mark_older, life.keep_one, life.redo_marks]
    for step in life.rng.choices(steps, k=75):
        step()
    write(root, {"last": "the end", "last copy": "the end"})
    life.desk.look(arrangement=Arrangement())
    for step in (life.rescan, life.mark_in_bulk, life.clean_up):
        step()
    assert life.away
    life.undo_all()


_RIVAL = """
import pathlib, random, sys, reviewing
from dupfinder.engine import Progress, clean_up
desk, rng = reviewing.Desk(pathlib.Path(sys.argv[1])), random.Random(sys.argv[2])
desk.review.unmark_all()
desk.look().mark(*(name for group in desk.groups() for name in rng.sample(group, len(group) - 1)))
plan = desk.plan()
print("planned", flush=True)
input()
print(len(clean_up(plan, desk.destination(), Progress()).done))
"""


@pytest.mark.parametrize("seed", range(3))
def test_two_processes_that_keep_different_copies_leave_one_of_each(root, seed):
    write(root, {f"{copy}/{at}": prose(at, 20) for at in range(60) for copy in "abc"})
    before, rivals = contents_of(root), []
    folders = os.pathsep.join([str(Path(reviewing.__file__).parent), *sys.path])
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for rival in "ab":
        command = [sys.executable, "-c", _RIVAL, root, f"{seed}{rival}"]
        rivals.append(
            subprocess.Popen(command, env=os.environ | {"PYTHONPATH": folders}, **options)
        )
        assert rivals[-1].stdout.readline() == "planned\n"
    for rival in rivals:
        print(file=rival.stdin, flush=True)
    assert sum(int(rival.communicate()[0]) for rival in rivals) == 120
    assert sorted(contents_of(root).values()) == sorted(set(before.values()))
    for cleanup in cleanups():
        undo(cleanup, Progress())
    assert contents_of(root) == before
