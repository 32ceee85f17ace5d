"""The cache saves time and changes nothing."""

import contextlib
import importlib.metadata
import os
import random
import shutil
import signal
import sqlite3
import time

import forking
import making
import pytest
from looking import kinds, linux_only, names, posix_only, report, run
from making import edited, prose, write

import dupfinder
from dupfinder.engine import Cancelled, Library, Progress, Stage, cache_size, clear_cache
from dupfinder.engine.reading import opening, parsing
from dupfinder.engine.sources import same_size
from dupfinder.engine.storage import cache, pages

TEXT = prose(1)
NOISE = random.Random(1).randbytes(300_000)


@pytest.fixture
def spy(monkeypatch):
    """The names of the files that were opened, and of those whose text was extracted."""
    seen = {"opened": [], "parsed": []}

    def watch(module, function, kind):
        real = getattr(module, function)

        def noting(first, *rest):
            seen[kind].append(os.path.basename(getattr(first, "path", first)))
            return real(first, *rest)

        monkeypatch.setattr(module, function, noting)

    watch(opening, "examine", "opened")
    watch(same_size, "digest_of", "opened")
    watch(same_size, "digest_of_ends", "opened")
    watch(parsing, "begin_reading", "parsed")

    def take():
        taken = sorted(seen["opened"]), sorted(seen["parsed"])
        for found in seen.values():
            found.clear()
        return taken

    return take


def stored_records(kind):
    query = "SELECT total(length(keys)) / 8 FROM pages JOIN shelves ON name = shelf WHERE kind = ?"
    with contextlib.closing(sqlite3.connect(cache.cache_file())) as db:
        return db.execute(query, [kind]).fetchone()[0]


@pytest.fixture
def library(root):
    write(
        root,
        {"a.txt": TEXT, "b.txt": edited(TEXT), "c.docx": making.docx(TEXT), "bad.pdf": b"%PDF-1"},
    )
    write(root, {"big": NOISE, "big copy": NOISE, "big other": NOISE[::-1]})
    return root


@pytest.mark.parametrize("options", [{}, {"weights": "tfidf"}, {"exact_only": True}], ids=str)
def test_a_rescan_opens_nothing(library, spy, options):
    first = report(dupfinder.scan(library, **options))
    assert spy()[0]
    assert report(dupfinder.scan(library, **options)) == first
    assert spy() == ([], [])


def test_only_what_changed_is_read_and_copies_are_not_parsed_again(library, tmp_path, spy):
    dupfinder.scan(library)
    write(library, {"b.txt": prose(2)})
    shutil.copy(library / "c.docx", library / "d.docx")
    (library / "c.docx").rename(library / "e.docx")
    spy()
    assert ["a.txt", "d.docx", "e.docx"] in names(dupfinder.scan(library))
    assert spy() == (["b.txt", "d.docx", "e.docx"], ["b.txt"])
    write(tmp_path, {"elsewhere/f.docx": (library / "d.docx").read_bytes()})
    dupfinder.scan(tmp_path / "elsewhere")
    assert spy() == (["f.docx"], [])


@pytest.mark.parametrize(
    "options", [{"bits": 64}, {"weights": "tfidf"}, {"shingle_size": 2}], ids=str
)
def test_other_settings_or_other_files_never_get_stale_fingerprints(root, options):
    write(root, {"a.txt": TEXT, "b.txt": edited(TEXT), "c": NOISE, "d": NOISE})
    dupfinder.scan(root)
    for extra in range(3):
        write(root, {f"extra {extra}": edited(TEXT, 9, extra)})
        assert report(dupfinder.scan(root, **options)) == report(
            dupfinder.scan(root, cache=False, **options)
        )


def test_another_version_of_the_readers_reads_again(library, spy, monkeypatch):
    dupfinder.scan(library)
    opened, parsed = spy()
    monkeypatch.setattr(cache, "READERS_VERSION", cache.READERS_VERSION + 1)
    dupfinder.scan(library)
    assert spy() == (sorted(set(opened)), parsed)


def test_another_version_of_a_parser_parses_again(library, spy, monkeypatch):
    dupfinder.scan(library)
    parsed = spy()[1]
    monkeypatch.setattr(cache, "installed", lambda *names: ("99",) * len(names))
    dupfinder.scan(library)
    assert spy() == (parsed, parsed)


def test_every_parser_is_installed_under_the_name_that_keys_the_cache():
    assert cache.installed(*cache.PARSERS) == tuple(map(importlib.metadata.version, cache.PARSERS))


def test_other_settings_read_only_the_files_with_text_again(library, spy):
    dupfinder.scan(library)
    spy()
    dupfinder.scan(library, bits=64)
    assert spy() == (["a.txt", "b.txt", "c.docx"],) * 2


@pytest.mark.parametrize(
    "options",
    [{"types": "txt"}, {"min_size": 10**5}, {"exclude": ["sub", "*.docx"]}, {"exact_only": True}],
    ids=str,
)
def test_a_narrower_scan_evicts_nothing(library, spy, options):
    write(library, {"sub/d.pdf": making.pdf(TEXT)})
    expected = report(dupfinder.scan(library))
    dupfinder.scan(library, **options)
    dupfinder.scan(library / "sub")
    spy()
    assert (report(dupfinder.scan(library)), spy()) == (expected, ([], []))


def test_a_folder_that_is_away_is_not_forgotten(library, tmp_path, spy):
    dupfinder.scan(library)
    library.rename(tmp_path / "unplugged")
    assert Library([library]).refresh().offline
    (tmp_path / "unplugged").rename(library)
    spy()
    dupfinder.scan(library)
    assert spy() == ([], [])


def test_the_counts_of_many_libraries_do_not_evict_the_usual_sketches(library, tmp_path, spy):
    dupfinder.scan(library)
    for at in range(6):
        write(tmp_path, {f"{at}/a": prose(at)})
        dupfinder.scan(tmp_path / str(at), weights="tfidf")
    spy()
    dupfinder.scan(library)
    assert spy() == ([], [])


def test_it_holds_with_over_a_thousand_folders(root, spy):
    roots = [os.path.dirname(p) for p in write(root, {f"{at}/a": f"{at}" for at in range(1100)})]
    dupfinder.scan(roots)
    assert len(spy()[0]) == 1100
    dupfinder.scan(roots)
    assert spy() == ([], [])


def test_its_statements_are_those_of_old_sqlite_versions(library, monkeypatch):
    """An upsert without a target came in 3.35, and RETURNING with it."""
    statements, run_one = [], pages.Pages._run
    monkeypatch.setattr(
        pages.Pages, "_run", lambda *given: statements.append(given[1]) or run_one(*given)
    )
    dupfinder.scan(library)
    (library / "b.txt").unlink()
    dupfinder.scan(library)
    assert statements
    assert not [one for one in statements if "CONFLICT" in one or "RETURNING" in one]


def test_a_sketch_that_has_gone_from_the_cache_is_made_again(library, tmp_path):
    expected = names(dupfinder.scan(library))
    with contextlib.closing(sqlite3.connect(cache.cache_file())) as db, db:
        db.execute(
            "DELETE FROM pages WHERE shelf IN (SELECT name FROM shelves WHERE kind = 'sketches')"
        )
    assert names(dupfinder.scan(shutil.copytree(library, tmp_path / "copy"))) == expected


def test_many_small_updates_leave_it_small(root):
    library = Library([root])
    for at in range(60):
        library.refresh(write(root, {f"{at % 5}.txt": prose(at, 30)}))
    assert [stored_records(kind) for kind in ("openings", "contents", "sketches")] == [5] * 3
    with contextlib.closing(sqlite3.connect(cache.cache_file())) as db:
        assert db.execute("SELECT count(*) FROM pages").fetchone()[0] <= 6


def test_a_flipped_bit_anywhere_changes_nothing(root):
    write(root, {"a.txt": TEXT, "b.txt": edited(TEXT), "c": NOISE[:999], "d": NOISE[:999]})
    expected, rng = report(dupfinder.scan(root)), random.Random(1)
    whole = cache.cache_file().read_bytes()
    for at in rng.sample([at for at, byte in enumerate(whole) if byte], 100):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << rng.randrange(8)
        cache.cache_file().write_bytes(flipped)
        assert report(dupfinder.scan(root)) == expected, at


@posix_only
def test_a_changed_byte_is_noticed_though_size_and_date_are_restored(root):
    write(root, {"a": TEXT, "b": TEXT})
    assert kinds(dupfinder.scan(root)) == ["identical"]
    before = (root / "b").stat()
    write(root, {"b": "!" + TEXT[1:]})
    os.utime(root / "b", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert kinds(dupfinder.scan(root)) == ["similar"]


def test_a_stopped_scan_resumes(root, spy, monkeypatch):
    write(root, {f"{at}.txt": prose(at // 2, 2000) + " x" * (at % 2) for at in range(600)})
    monkeypatch.setattr("dupfinder.engine.runtime.progress._REPORT_SECONDS", 0)
    progress = Progress(
        lambda step: step.stage == Stage.READING and step.done > 200 and progress.cancel()
    )
    with pytest.raises(Cancelled):
        dupfinder.scan(root, progress=progress)
    spy()
    resumed = report(dupfinder.scan(root))
    assert 0 < len(spy()[0]) <= 400
    assert resumed == report(dupfinder.scan(root, cache=False))


def test_it_is_private_holds_no_text_and_forgets_vanished_files(library, tmp_path):
    write(tmp_path, {"root2/neighbour.txt": TEXT})
    dupfinder.scan([library, tmp_path / "root2"])
    assert os.name != "posix" or cache.cache_file().stat().st_mode & 0o077 == 0
    stored = cache.cache_file().read_bytes()
    assert not any(word.encode() in stored for word in TEXT.split() if len(word) > 5)
    (library / "b.txt").unlink()
    dupfinder.scan(library)
    with sqlite3.connect(cache.cache_file()) as db:
        paths = b"".join(data for (data,) in db.execute("SELECT paths FROM pages"))
    db.close()
    assert (b"a.txt" in paths, b"b.txt" in paths, b"neighbour" in paths) == (True, False, True)
    assert stored_records("sketches") == 2
    assert cache_size() > 0
    clear_cache()
    assert cache_size() == 0


def test_no_cache_writes_none(library):
    dupfinder.scan(library, cache=False)
    assert not cache.cache_file().exists()


@pytest.mark.parametrize("harm", ["locked", "junk", "cut", "flipped", "newer", "folder"])
def test_a_cache_that_cannot_be_used_changes_nothing(library, harm):
    expected, path = report(dupfinder.scan(library)), cache.cache_file()
    data, db = path.read_bytes(), sqlite3.connect(path)
    if harm == "locked":
        db.execute("BEGIN EXCLUSIVE")
    elif harm == "newer":
        db.executescript("DROP TABLE pages; CREATE TABLE pages (future)")
    else:
        db.close()
        path.unlink()
        at = data.index(b"a.txt", data.index(b"b.txt") - 200) - 200
        harmed = {
            "junk": NOISE,
            "cut": data[:40_000],
            "flipped": data[:at] + b"\xff" * 99 + data[at + 99 :],
        }
        path.mkdir() if harm == "folder" else path.write_bytes(harmed[harm])
    assert [report(dupfinder.scan(library)) for _ in range(2)] == [expected] * 2
    db.close()


@posix_only
def test_a_full_disk_changes_nothing(library):
    import resource

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    expected = run("scan", library, "--csv", "-", "--no-cache").stdout
    assert run("scan", library, "--csv", "-", preexec_fn=fill_disk).stdout == expected


@linux_only
def test_being_killed_at_any_moment_never_changes_the_next_report(root, tmp_path):
    def texts(numbers, changes):
        return {f"{at}.txt": edited(prose(at // 3, 100), changes, rng.random()) for at in numbers}

    arguments, rng = ["scan", root, "--csv", tmp_path / "out.csv"], random.Random(1)
    write(root, texts(range(150), 1))
    assert run(*arguments).returncode == 0
    journal = cache.cache_file().with_name(cache.cache_file().name + "-journal")
    killed, longest = 0, 0.1
    while killed < 50:
        if rng.random() < 0.3:
            clear_cache()
        write(root, texts(rng.sample(range(150), 10), 2))
        scan = forking.Fork(arguments, [os.devnull] * 3)
        # At a random moment, or every other time as soon as the cache is being written.
        deadline = time.monotonic() + rng.uniform(0.3, 1) * longest
        while time.monotonic() < deadline and not (killed % 2 and journal.exists()):
            time.sleep(0.0002)
        scan.kill()
        was_killed = scan.wait() == -signal.SIGKILL
        killed += was_killed
        longest *= 1.03 if was_killed else 0.85
        assert report(dupfinder.scan(root)) == report(dupfinder.scan(root, cache=False))
        assert (tmp_path / "out.csv").read_bytes().endswith(b",1\r\n")
