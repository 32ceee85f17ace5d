"""Parsers that really crash, hang and swell."""

import errno
import os
import shutil
import subprocess
import sys
import threading

import bad_readers
import making
import psutil
import pytest
from bad_readers import document
from looking import kinds, linux_only, names, posix_only, statuses, text_in, until
from making import prose, write

import dupfinder
from dupfinder.engine import Cancelled, Library, Progress, Status, make_groups
from dupfinder.engine.formats import extract
from dupfinder.engine.runtime import kernels, workers

pytestmark = pytest.mark.fresh_workers


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def hung_worker(note):
    until(lambda: note.exists() and note.read_text())
    return int(note.read_text())


@linux_only
def test_a_crash_a_hang_or_a_swelling_costs_one_file(root, tmp_path, monkeypatch):
    bad_readers.use(monkeypatch)
    monkeypatch.setattr(extract, "PARSE_SECONDS", 2)
    orders = {
        "crash": "crash",
        "crash copy": "crash",
        "swell": "swell",
        "hang": f"hang {tmp_path}/pid",
    }
    orders |= {f"fine {at}": f"say {prose(at)}" for at in range(20)}
    write(root, {name: document(order) for name, order in orders.items()})
    groups = dupfinder.scan(root)
    assert names(groups) == [["crash", "crash copy"]]
    assert groups.snapshot.counts == {Status.TEXT: 20, Status.DAMAGED: 3, Status.TOO_LARGE: 1}
    assert not [one for one in psutil.Process().children() if "--worker" in one.cmdline()]


@posix_only
def test_stop_ends_a_hung_worker(root, tmp_path, monkeypatch):
    bad_readers.use(monkeypatch)
    write(root, {"a.pdf": document(f"hang {tmp_path}/pid")})
    progress = Progress()
    threading.Thread(target=lambda: (hung_worker(tmp_path / "pid"), progress.cancel())).start()
    with pytest.raises(Cancelled):
        dupfinder.scan(root, progress=progress)
    assert not is_running(hung_worker(tmp_path / "pid"))


@posix_only
def test_a_worker_killed_from_outside_is_not_held_against_the_file(root, tmp_path, monkeypatch):
    write(root, {"a.pdf": document(f"hang {tmp_path}/pid")})
    bad_readers.use(monkeypatch)
    threading.Thread(target=lambda: os.kill(hung_worker(tmp_path / "pid"), 9)).start()
    assert statuses(dupfinder.scan(root).snapshot) == {"a.pdf": Status.DAMAGED}
    bad_readers.use(monkeypatch, "bad_readers.mended")
    assert statuses(dupfinder.scan(root).snapshot) == {"a.pdf": Status.TEXT}


@linux_only
@pytest.mark.parametrize("failure", ["time", "memory", "crash", "no start", "exit", "no reader"])
def test_a_passing_failure_is_tried_again(root, tmp_path, monkeypatch, failure):
    def refuse():
        raise OSError(errno.EAGAIN, "no more processes")

    order = {"time": f"hang {tmp_path}/pid", "memory": "swell"}.get(failure, "crash")
    write(root, {"a.pdf": document(order), "b.pdf": document(order)})
    kernels.load(Progress())
    library = Library([root])
    with monkeypatch.context() as patch:
        bad_readers.use(patch, "absent.read" if failure == "no reader" else "bad_readers.read")
        patch.setattr(extract, "PARSE_SECONDS", 0.3 if failure == "time" else 60)
        if failure == "no start":
            patch.setattr(workers, "_start", refuse)
        elif failure == "exit":
            patch.setattr(sys, "executable", shutil.which("false"))
        first = library.refresh()
    assert first.totals == (0, 2, 0)
    assert kinds(make_groups(first)) == ["identical"]
    bad_readers.use(monkeypatch, "bad_readers.mended")
    assert dupfinder.scan(root).snapshot.totals == (2, 0, 0)
    assert library.refresh().totals == (2, 0, 0)


@linux_only
def test_workers_end_with_a_killed_app(root, tmp_path):
    write(root, {"a.pdf": document(f"hang {tmp_path}/pid")})
    script = (
        "import sys, pytest, bad_readers, dupfinder\n"
        "bad_readers.use(pytest.MonkeyPatch()); dupfinder.scan(sys.argv[1])"
    )
    folder = os.path.dirname(bad_readers.__file__)
    with subprocess.Popen([sys.executable, "-c", script, root], cwd=folder) as app:
        worker = hung_worker(tmp_path / "pid")
        app.kill()
    until(lambda: not is_running(worker), 20)


def test_plain_text_starts_no_worker(root, monkeypatch):
    write(root, {"a.txt": prose(1), "b.md": prose(1) + "\n", "c.png": making.png(1)})
    dupfinder.scan(root, cache=False)  # compiling the kernels, if it is due, does start some
    monkeypatch.setattr(workers, "_start", None)
    assert kinds(dupfinder.scan(root)) == ["same-text"]


def test_a_script_needs_no_main_guard_and_loads_no_qt(root, tmp_path):
    write(root, {"a.docx": making.docx(prose(1)), "b.pdf": making.pdf(prose(1))})
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, dupfinder, dupfinder.cli\n"
        "print(len(dupfinder.scan(sys.argv[1])), {'PySide6', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, script, root], text=True) == "1 set()\n"


def test_a_worker_needs_no_numpy_to_parse(root):
    paths = write(root, {"a.docx": making.docx(prose(1)), "b.pdf": making.pdf(prose(1))})
    with workers.Workers(1) as some, some.borrowed() as worker:
        assert all(text_in(path, worker) for path in paths)
        loaded = worker.submit(eval, "list(__import__('sys').modules)", seconds=60)
        assert {"pypdfium2", "numpy"} & set(loaded.result(Progress())) == {"pypdfium2"}
