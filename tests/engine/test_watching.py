"""Watching, with a real observer."""

import contextlib
import errno
import os
import shutil
import tempfile
import threading
import time
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from looking import kinds, linux_only, names, posix_only, report, until
from making import edited, png, prose, write

import dupfinder
from dupfinder.engine import (
    Cancelled,
    FolderState,
    Library,
    Progress,
    Stage,
    make_groups,
    save_report,
    snapshots,
)
from dupfinder.engine.reading import opening
from dupfinder.engine.sources import mounts, watch

TEXT = prose(1)


class Watched:
    def __init__(self, *roots, listener=lambda step: None, **options):
        self.seen, self.states, self.refreshes = [], {}, []
        self._library, self._progress = Library(roots, **options), Progress(listener)
        refresh = self._library.refresh
        self._library.refresh = lambda paths, p: self.refreshes.append(paths) or refresh(paths, p)
        self._thread = threading.Thread(target=self._run, daemon=True)

    def _run(self):
        with contextlib.suppress(Cancelled):
            for snapshot in snapshots(self._library, self._progress, True, self.states.update):
                self.seen.append(snapshot)

    def __enter__(self):
        self._thread.start()
        until(lambda: self.seen)
        return self

    def __exit__(self, *error):
        self._progress.cancel()
        self._thread.join()

    @property
    def groups(self):
        return make_groups(self.seen[-1])

    def catches_up(self):
        fresh = dupfinder.scan(self._library.scope.roots, cache=False)
        expected = report(fresh), fresh.snapshot.files.paths
        until(lambda: (report(self.groups), self.seen[-1].files.paths) == expected)


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(watch, "CHECK_SECONDS", 0.1)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.2)


def test_idle_does_no_work_even_with_its_own_files_in_the_folder(home):
    write(home, {"a": TEXT, "b": TEXT})
    for folder in (".cache", ".config", ".local/share", ".local/state"):
        (home / folder).mkdir(parents=True)
    with Watched(home, ignored=[str(home / "report.csv")]) as watched:
        save_report(str(home / "report.csv"), lambda out: out.write(b"report"))
        assert (home / "a").read_text() == TEXT
        time.sleep(1)
        assert watched.refreshes == [None]


def test_an_update_reads_only_the_changed_file(root, monkeypatch):
    write(root, {f"{at}": prose(at) for at in range(50)})
    with Watched(root) as watched:
        read, real = [], opening.examine
        monkeypatch.setattr(
            opening, "examine", lambda path, *rest: read.append(path) or real(path, *rest)
        )
        changed = write(root, {"new": edited(prose(7))})
        until(lambda: names(watched.groups) == [["7", "new"]])
        assert read == changed


@linux_only
def test_saving_is_one_update_once_the_file_settles(root):
    write(root, {"a.txt": TEXT, "b.txt": prose(2)})
    with Watched(root) as watched:
        write(root, {"~$b.txt": "lock", ".~lock.b.txt#": "lock"})
        with open(root / "b.tmp", "w") as file:
            for part in (TEXT[:900], TEXT[900:]):
                file.write(part)
                file.flush()
                time.sleep(0.6)
        (root / "b.tmp").replace(root / "b.txt")
        (root / "~$b.txt").unlink()
        until(lambda: kinds(watched.groups) == ["identical"])
        time.sleep(0.6)
        assert len(watched.seen) == 2


def test_a_change_during_the_scan_is_not_lost(root):
    write(root, {"a": TEXT})
    meddled = []

    def meddle(step):
        if step.stage == Stage.READING and not meddled:
            meddled.extend(write(root, {"b": TEXT}))

    with Watched(root, listener=meddle) as watched:
        assert not make_groups(watched.seen[0])
        until(lambda: names(watched.groups) == [["a", "b"]])


@posix_only
def test_an_edit_through_one_hard_link_shows_in_the_other(root):
    write(root, {"a": prose(2), "b": TEXT})
    (root / "z").hardlink_to(root / "a")
    with Watched(root) as watched:
        write(root, {"z": TEXT})
        until(lambda: names(watched.groups) == [["a", "b"]])


def test_twenty_thousand_files_at_once(root):
    with Watched(root) as watched:
        write(root, {f"{at % 40}/{at}": f"file number {at % 15_000}" for at in range(20_000)})
        watched.catches_up()
        assert len(watched.groups) == 5000


@linux_only
@pytest.mark.parametrize("from_the_start", [True, False])
def test_at_the_watch_limit_it_says_so_and_polls(root, monkeypatch, from_the_start):
    """The limit is the whole system's, so the test refuses one folder as the kernel would."""
    from watchdog.observers.inotify_c import InotifyFD

    def add(self, path, *rest):
        if os.fsdecode(path).endswith("over"):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return real(self, path, *rest)

    real = InotifyFD.add_callback
    monkeypatch.setattr(InotifyFD, "add_callback", add)
    write(root, {"over/a" if from_the_start else "a": TEXT})
    with Watched(root) as watched:
        (root / "over").mkdir(exist_ok=True)
        until(lambda: watched.states == {str(root): FolderState.POLLING})
        write(root, {"over/b": TEXT})
        until(lambda: names(watched.groups) == [["a", "b"]])


def test_a_network_share_is_polled(root, monkeypatch):
    assert not watch.is_remote(str(root))
    monkeypatch.setattr(mounts, "_listed", lambda: [mounts.Mount(str(root), kind="nfs4")])
    with Watched(root) as watched:
        assert watched.states == {str(root): FolderState.POLLING}
        write(root, {"a": TEXT, "b": TEXT})
        watched.catches_up()


@posix_only
@pytest.mark.parametrize("mishap", ["renamed", "removed", "unreadable"])
def test_a_root_goes_offline_and_recovers(root, tmp_path, permissions, mishap):
    write(tmp_path, {"root/a": TEXT, "other/b": TEXT})
    leave, come_back = {
        "renamed": (lambda: root.rename(tmp_path / "x"), lambda: (tmp_path / "x").rename(root)),
        "removed": (lambda: shutil.rmtree(root), lambda: write(root, {"a": TEXT})),
        "unreadable": (lambda: root.chmod(0), lambda: root.chmod(0o700)),
    }[mishap]
    with Watched(root, tmp_path / "other") as watched:
        leave()
        until(lambda: watched.states[str(root)] == FolderState.OFFLINE and watched.seen[-1].offline)
        assert not watched.groups
        come_back()
        until(lambda: names(watched.groups) == [["a", "b"]])
        assert watched.states[str(root)] == FolderState.WATCHING
        write(root, {"c": TEXT})
        watched.catches_up()


contents = st.one_of(
    st.builds(
        lambda seed, changes: edited(prose(seed), changes), st.integers(0, 2), st.integers(0, 25)
    ),
    st.builds(png, st.integers(0, 1), st.sampled_from([8, 400])),
    st.just(""),
)
new_names = st.builds("{}{}".format, st.sampled_from(["", "x/", "x/y/", "z/"]), st.integers(0, 5))


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = contextlib.ExitStack()
        self.outside = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.root, self.made = self.outside / "root", 0
        write(self.root, {"0": prose(0), "x/1": prose(1)})
        patch = self.cleanup.enter_context(pytest.MonkeyPatch.context())
        for delay in ("SETTLE_SECONDS", "_OPEN_FILE_SECONDS"):
            patch.setattr(watch, delay, 0.02)
        self.watched = self.cleanup.enter_context(Watched(self.root))

    def pick(self, data, files_only=False):
        paths = [path for path in self.root.rglob("*") if path.is_file() or not files_only]
        return data.draw(st.sampled_from(sorted(paths)))

    def unused(self, folder):
        self.made += 1
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"n{self.made}"

    def has_files(self):
        return any(path.is_file() for path in self.root.rglob("*"))

    @rule(name=new_names, content=contents)
    def create(self, name, content):
        write(self.root, {name: content})

    @precondition(has_files)
    @rule(data=st.data(), content=contents)
    def edit(self, data, content):
        write(self.root, {self.pick(data, True): content})

    @precondition(has_files)
    @rule(data=st.data())
    def copy(self, data):
        shutil.copy2(self.pick(data, True), self.unused(self.root / "z"))

    @precondition(has_files)
    @rule(data=st.data(), out=st.booleans())
    def rename_or_move_out(self, data, out):
        self.pick(data).rename(self.unused(self.outside if out else self.root))

    @rule(content=contents, whole_folder=st.booleans())
    def move_in(self, content, whole_folder):
        arrival = self.unused(self.outside)
        write(self.outside, {arrival / "deep/a" if whole_folder else arrival: content})
        arrival.rename(self.unused(self.root / "x"))

    @precondition(has_files)
    @rule(data=st.data())
    def delete(self, data):
        path = self.pick(data)
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    @rule()
    def pause(self):
        self.watched.catches_up()

    @invariant()
    def the_watcher_lives(self):
        assert self.watched._thread.is_alive()

    def teardown(self):
        with self.cleanup:
            self.watched.catches_up()


TestChanges = Changes.TestCase
TestChanges.settings = settings(max_examples=30, stateful_step_count=25)
