"""`dupfinder clean` and `dupfinder undo`, as processes."""

import os
import signal
import subprocess

import pytest
from looking import COMMAND, linux_only, posix_only, rows_of, run
from making import contents_of, edited, left_in, prose, write
from reviewing import Desk, undo_latest

from dupfinder.engine import Preferences, Progress, Stage, locations, save_preferences
from dupfinder.engine.cleanup.moves import alone
from dupfinder.engine.storage.ledger import ledger_file
from dupfinder.engine.storage.preferences import preferences_file

TEXT = prose(1)


@pytest.fixture
def clean(root, tmp_path):
    write(root, dict.fromkeys(["a", "new/a", "old/a"], TEXT) | {"draft": edited(TEXT)})
    for date, name in enumerate(["new/a", "a", "old/a"], 1):
        os.utime(root / name, (date, date))
    return lambda *options: run("clean", root, "--to", tmp_path / "out", *options)


def test_without_yes_they_print_the_plan_and_change_nothing(root, tmp_path, clean):
    before, done = contents_of(root), clean()
    assert [line.split(maxsplit=1) for line in done.stdout.splitlines()] == [
        ["keep", str(root / "new/a")],
        ["move", str(root / "a")],
        ["move", str(root / "old/a")],
    ]
    assert "Would move 2 files" in done.stderr and done.returncode == 0
    assert contents_of(root) == before
    assert not (tmp_path / "out").exists() and not ledger_file().exists()

    assert "dupfinder undo 1 --yes" in clean("--yes").stderr
    done = run("undo")
    assert str(root / "old/a") in done.stdout and "Would put back 2 files" in done.stderr
    assert left_in(root) == ["draft", "new/a"]
    assert run("undo", "--yes").returncode == 0 and contents_of(root) == before
    assert run("undo", "--yes").stderr == "There is nothing to undo.\n"


@linux_only
def test_files_go_to_the_trash_and_the_window_can_undo_it(root, clean):
    assert run("clean", root, "--yes").returncode == 0
    assert len(left_in(locations.home_trash() / "files")) == 2
    assert len(undo_latest().done) == 2


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (["--keep", "newest"], ["old/a"]),
        (["--keep", "shortest-path"], ["a"]),
        (["--prefer", "old"], ["old/a"]),
        (["--protect", "old", "--keep", "oldest"], ["old/a"]),
        (["--protect", "old", "--protect", "new"], ["new/a", "old/a"]),
        (["--exclude", "old"], ["new/a", "old/a"]),
    ],
)
def test_what_stays(root, clean, monkeypatch, options, left):
    monkeypatch.chdir(root)
    clean("--yes", *options)
    assert left_in(root) == sorted([*left, "draft"])


def test_scan_says_what_would_stay(root, clean):
    assert f"{root / 'old/a'}  (keep)" in run("scan", root, "--keep", "newest").stdout
    assert f"{root / 'old/a'}  (protected)" in run("scan", root, "--protect", root / "old").stdout


def test_it_follows_the_windows_protection_and_decisions_but_moves_no_mere_mark(root, clean):
    save_preferences(Preferences(protected=(str(root / "old"),)), Preferences())
    Desk(root).set_apart("a").mark("draft")
    report = rows_of(clean("--yes", "--csv", "-").stdout)
    assert [row["path"] for row in report if row["marked"] == "yes"] == [str(root / "new/a")]
    assert left_in(root) == ["a", "draft", "old/a"]


@pytest.mark.parametrize("store", [preferences_file, ledger_file])
def test_nothing_moves_if_what_the_window_stored_is_damaged(root, clean, store):
    locations.private_file(store()).write_text("{ neither JSON nor SQLite" * 9)
    done = clean("--yes")
    assert (done.returncode, "damaged" in done.stderr, len(left_in(root))) == (1, True, 4)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--protect", "olb"], 1, "cannot protect 'olb': there is no such folder"),
        (["--protect", ""], 1, "cannot protect '': there is no such folder"),
        (["--keep", "preferred-folder"], 2, "go together"),
        (["--keep", "luckiest"], 2, "invalid choice"),
        (["--watch"], 2, "unrecognized"),
        (["--to", "a/below"], 1, "it is not a folder"),
        (["--to", ""], 1, "it is not a folder"),
        (["--to", "."], 1, "there already"),
        (["--to", ".."], 1, "there already"),
    ],
)
def test_wrong_options_move_nothing(root, clean, monkeypatch, options, status, message):
    monkeypatch.chdir(root)
    done = clean("--yes", *options)
    assert (done.returncode, message in done.stderr, len(left_in(root))) == (status, True, 4)


def test_a_destination_within_the_scan_does_not_hold_the_copy_to_keep(root, clean):
    write(root, {"spare/draft": edited(TEXT)})
    for _ in range(2):
        clean("--to", root / "spare", "--yes")
    assert left_in(root) == ["draft", "new/a", "spare/draft", "spare/root/a", "spare/root/old/a"]


def test_the_list_and_undoing_by_number_and_by_file(root, clean):
    clean("--yes")
    write(root, {"old/draft": edited(TEXT)})
    clean("--yes")
    headings = [line for line in run("undo", "--list").stdout.splitlines() if line[0] != " "]
    assert [line.split()[1] for line in headings] == ["2", "1"]
    assert "2 files" in headings[1] and headings[1].endswith("out; 2 can be put back")
    run("undo", "--file", root / "a", "--yes")
    assert left_in(root) == ["a", "draft", "new/a"]
    assert f"{root / 'a'}  (was put back)" in run("undo", "--list", "1").stdout

    write(root, {"old/a": "new work"})
    done = run("undo", "1", "--yes")
    assert (done.returncode, "another file has that name now" in done.stderr) == (1, True)
    assert run("undo", "7").returncode == run("undo", "--file", root / "b").returncode == 1


@posix_only
def test_it_waits_for_another_clean_up_and_a_signal_ends_that(root, tmp_path, clean):
    command = [*COMMAND, "clean", root, "--to", tmp_path / "out", "--yes"]
    with alone(Progress()), subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
        assert any(Stage.WAITING in line for line in app.stderr)
        app.send_signal(signal.SIGTERM)
        assert (app.wait(), app.stderr.read()) == (1, "Stopped.\n")
    assert len(left_in(root)) == 4
