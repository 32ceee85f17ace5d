"""What a release stored in format 1 opens whole."""

import contextlib
import itertools
import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from looking import linux_only, names
from making import contents_of, edited, left_in, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import (
    DupfinderError,
    FingerprintSettings,
    KeepRule,
    Preferences,
    ScanSettings,
    load_preferences,
    locations,
)
from dupfinder.engine.storage import journal, schema
from dupfinder.engine.storage.ledger import ledger_file
from dupfinder.engine.storage.preferences import preferences_file

STORED = Path(__file__).parent.parent / "format-1"
FILES = {
    "a": prose(1),
    **dict.fromkeys(["b", "b copy", "b copy 2"], prose(2)),
    "b draft": edited(prose(2)),
    "c": prose(3),
    "c draft": edited(prose(3)),
    "d": prose(4),
    "d other": edited(prose(4)),
    **dict.fromkeys(["e", "e twin"], prose(5)),
    **dict.fromkeys(["f", "safe/f"], prose(6)),
}


def install(root, home, kind="folder"):
    def here(path):
        path = path.replace("/example/home", str(home)).replace("/example", str(root.parent))
        return path and os.path.normpath(path)

    write(root, FILES)
    if kind == "folder":
        write(root.parent, {"out/root/old/a é": prose(1)})
    else:
        note = f"[Trash Info]\nPath={root}/old/a%20%C3%A9\nDeletionDate=2027-01-04T19:00:32\n"
        write(locations.home_trash(), {"files/a é": prose(1), "info/a é.trashinfo": note})
    shutil.copyfile(STORED / f"review-{kind}.sqlite", locations.private_file(ledger_file()))
    with contextlib.closing(sqlite3.connect(ledger_file())) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.create_function("here", 1, lambda path: os.fsencode(here(path.decode())))
        db.create_function("all_here", 1, lambda text: json.dumps([*map(here, json.loads(text))]))
        db.execute("UPDATE marks SET path = here(path)")
        db.execute("UPDATE decisions SET paths = all_here(paths)")
        db.execute(
            "UPDATE moves SET source = here(source), target = here(target), note = here(note)"
        )


def test_settings_carry_over():
    shutil.copyfile(STORED / "settings.json", locations.private_file(preferences_file()))
    assert load_preferences() == Preferences(
        folders=("/example/root",),
        protected=("/example/root/safe",),
        recent=("/example/root",),
        scan=ScanSettings(FingerprintSettings(word_weights=(("draft", 0.5),)), min_size=10),
        threshold=60,
        keep_rule=KeepRule.OLDEST,
        watch=False,
        separator=";",
        theme="dark",
    )


@pytest.mark.parametrize("kind", ["folder", pytest.param("trash", marks=linux_only)])
def test_marks_decisions_and_a_pending_undo_carry_over(root, home, kind):
    install(root, home, kind)
    desk = Desk(root)
    assert desk.planned() == {"b copy": "b", "b copy 2": "b", "c draft": "c"}
    assert [group[0] for group in names(desk.view.groups)] == ["b", "c", "f"]
    assert len(desk.review.decisions) == 2
    assert len(desk.clean_up().done) == 3
    assert [len(undo_latest().done) for _ in range(2)] == [3, 1]
    assert left_in(root) == sorted([*FILES, "old/a é"])
    assert not contents_of(locations.home_trash())


def test_a_carried_mark_accepts_no_looser_match_than_it_had(root, home):
    install(root, home)
    write(root, {"b": prose(2)[:-150]})
    gone = "the copy to keep is gone"
    assert Desk(root).planned() == {"b copy": gone, "b copy 2": gone, "c draft": "c"}


def test_a_migration_that_fails_half_way_leaves_the_file_as_it_was(root, home, monkeypatch):
    install(root, home)
    before = ledger_file().read_bytes()

    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(schema, "_adopt_cleanup", full)
    with pytest.raises(DupfinderError, match="full"):
        journal.marks()
    assert ledger_file().read_bytes() == before


def test_several_readers_at_once_migrate_it_once(root, home):
    install(root, home)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: len(journal.decisions()), range(8))) == {2}


def test_marks_of_format_2_count_as_made_by_hand(root):
    write(root, dict.fromkeys(["a", "b"], prose(1)))
    Desk(root).mark("b")
    with contextlib.closing(sqlite3.connect(ledger_file())) as db, db:
        for table, column in itertools.product(["marks", "former_marks"], ["rule", "stays"]):
            db.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
        db.execute("ALTER TABLE cleanups DROP COLUMN is_merge")
        db.execute("ALTER TABLE moves DROP COLUMN files")
        db.execute("PRAGMA user_version = 2")
    desk = Desk(root, keep_rule=KeepRule.NEWEST)
    assert desk.planned() == {"b": "a"} and desk.review.outdated_marks(desk.view) == 0
