"""The files that hold the user's settings, marks and decisions."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from dupfinder.engine import (
    DupfinderError,
    FingerprintSettings,
    KeepRule,
    Preferences,
    Review,
    ScanSettings,
    load_preferences,
    protected_folders,
    save_preferences,
)
from dupfinder.engine.storage import journal, ledger
from dupfinder.engine.storage.preferences import preferences_file


def test_preferences_come_back_whole():
    fingerprint = FingerprintSettings(64, "char", 7, "log", "md5", (("é", 0.5),))
    chosen = Preferences(
        folders=("/a", "/gr\udcfcn"),
        scan=ScanSettings(fingerprint, True, ("*.x",), ("pdf",), 1, 2),
        threshold=3,
        keep_rule=KeepRule.OLDEST,
        watch=False,
        layout=(("window", "AAAA"),),
    )
    assert load_preferences() == Preferences()
    save_preferences(chosen, Preferences())
    assert load_preferences() == chosen


@pytest.mark.parametrize("junk", [b"{", b"[]", b'{"threshold": 999}', b'{"folders": 1}', b"\xff\0"])
def test_damaged_preferences_are_kept_aside(junk):
    save_preferences(Preferences(), Preferences())
    preferences_file().write_bytes(junk)
    with pytest.raises(DupfinderError, match="damaged"):
        load_preferences()
    assert [path.read_bytes() for path in preferences_file().parent.glob("*.json*")] == [junk]
    assert load_preferences() == Preferences()


def test_files_of_a_newer_version_are_left_alone():
    save_preferences(Preferences(), Preferences())
    edit = journal.Edit(journal.Action.MARK, 1, {"/a": journal.Mark("00")})
    journal.record(edit, "")
    preferences_file().write_text(json.dumps({"version": 99}))
    db = sqlite3.connect(ledger.ledger_file())
    db.execute("PRAGMA user_version = 99")
    db.close()
    before = preferences_file().read_bytes(), ledger.ledger_file().read_bytes()
    for action in (
        lambda: save_preferences(replace(Preferences(), watch=False), Preferences()),
        lambda: journal.record(edit, ""),
        Review().load,
    ):
        with pytest.raises(DupfinderError, match="newer"):
            action()
    assert (preferences_file().read_bytes(), ledger.ledger_file().read_bytes()) == before


def test_a_stale_copy_saves_only_what_it_changed():
    start = Preferences(protected=("/a", "/b"))
    save_preferences(start, Preferences())
    small = ScanSettings(FingerprintSettings(bits=64))
    first = replace(start, protected=("/a", "/c"), theme="dark", scan=small, threshold=9)
    save_preferences(first, start)
    save_preferences(replace(start, protected=("/a", "/b", "/d"), watch=False), start)
    assert load_preferences() == replace(first, protected=("/a", "/c", "/d"), watch=False)
    assert save_preferences(replace(start, threshold=70), start).scan == start.scan


def test_of_saves_at_one_moment_none_is_lost():
    folders = [f"/{at:02}" for at in range(16)]
    with ThreadPoolExecutor(8) as pool:
        for folder in folders:
            pool.submit(save_preferences, Preferences(protected=(folder,)), Preferences())
    assert list(protected_folders()) == folders


def test_damaged_preferences_never_pass_for_no_protection():
    save_preferences(Preferences(protected=("/a",)), Preferences())
    preferences_file().write_bytes(preferences_file().read_bytes()[:40])
    for _ in range(2):
        with pytest.raises(DupfinderError, match="damaged"):
            protected_folders()
