"""The command, as a process."""

import codecs
import csv
import datetime
import io
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import making
import pytest
import xxhash
from looking import COMMAND, linux_only, posix_only, rows_of, run, until
from making import contents_of, edited, prose, write
from reviewing import Desk

TEXT = prose(1)
PROJECT = Path(__file__).parent.parent


@pytest.fixture
def folder(root):
    write(root, {"a.txt": TEXT, "b.txt": TEXT, "é draft.txt": edited(TEXT), "c.png": making.png(1)})
    write(root, {"empty": "", "cut.docx": making.docx(TEXT)[:500]})
    return root


def test_the_report(folder, tmp_path):
    before = contents_of(folder)
    Desk(folder).mark("b.txt")
    done = run("scan", folder, "--csv", tmp_path / "out.csv")
    data = (tmp_path / "out.csv").read_bytes()
    header = b"group,role,match,distance,similarity,name,size,modified,digest,path,marked"
    header += b",spare,kept,differs,document,version\r\n"
    assert (done.returncode, done.stdout, data.startswith(codecs.BOM_UTF8 + header)) == (
        0,
        "",
        True,
    )
    first, second, third = rows_of(data.decode())
    assert list(first.values())[:7] == ["1", "reference", "", "0", "100", "a.txt", str(len(TEXT))]
    assert first["digest"] == second["digest"] == xxhash.xxh3_128_hexdigest(TEXT.encode())
    assert datetime.datetime.fromisoformat(first["modified"]).timestamp() == int(
        (folder / "a.txt").stat().st_mtime
    )
    assert [row["marked"] for row in (first, second, third)] == ["no", "yes", "no"]
    assert (third["role"], third["match"], third["path"]) == (
        "duplicate",
        "similar",
        str(folder / "é draft.txt"),
    )
    assert "6 files: 3 compared as text, 2 by bytes only, 1 skipped" in done.stderr
    assert re.search(r"damaged: 1\n.*cut\.docx", done.stderr)
    assert contents_of(folder) == before


def test_readable_groups_and_options(folder):
    lines = run("scan", ".", cwd=folder).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Group", "reference", "identical", "similar"]
    for options in (["--exact-only"], ["--threshold", "0"], ["--exclude", "*draft*"]):
        done = run("scan", *options, folder, "--csv", "-", "--separator", "semicolon")
        assert [row["name"] for row in rows_of(done.stdout, ";")] == ["a.txt", "b.txt"]


@posix_only
def test_names_cannot_run_as_formulas_or_steer_the_terminal(root):
    write(root, dict.fromkeys(["=cmd()", "+1", "-1", "@a", " =1", "\x1b[2J"], TEXT))
    rows = rows_of(run("scan", root, "--csv", "-").stdout)
    assert sum(row["name"].startswith("'") for row in rows) == 5
    assert "\x1b" not in run("scan", root).stdout


@posix_only
@pytest.mark.parametrize(("name", "written"), [("comma", ","), ("semicolon", ";"), ("tab", "\t")])
def test_names_stay_text_under_any_separator(root, name, written):
    odd = [f"x{at}{formula}{at}.txt" for at in ",;\t\n" for formula in ("=1+1", ' "@a', "-1")]
    plain = ["Smith, John - final.txt", f"a{written} -b.txt"]
    write(root, dict.fromkeys([*odd, *plain, "y;+1/z"], TEXT))
    report = run("scan", root, "--csv", "-", "--separator", name).stdout
    for opened in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(report), delimiter=opened) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@"))]
    paths = [row["path"] for row in rows_of(report, written)]
    assert len(paths) == 15 and {str(root / name) for name in plain} <= set(paths)


@pytest.mark.parametrize("is_scanned", [True, False])
@pytest.mark.parametrize("kind", ["own table", "more columns", "a note", "more rows", "picture"])
def test_only_a_real_report_is_replaced(folder, tmp_path, is_scanned, kind):
    out = (folder if is_scanned else tmp_path) / "out.csv"
    out.touch()
    assert run("scan", folder, "--csv", out, "--separator", "tab").returncode == 0
    assert run("scan", folder, "--csv", out).returncode == 0
    mine = {
        "own table": b"group,role,member\n1,reference,Ada\n",
        "more columns": out.read_bytes().replace(b"marked", b"marked,notes"),
        "a note": out.read_bytes().rstrip() + b",ask Ada\r\n",
        "more rows": out.read_bytes() + b"Ask Ada,,,,,,,,,,\r\n",
        "picture": making.png(1),
    }[kind]
    out.write_bytes(mine)
    done = run("scan", folder, "--csv", out)
    assert (done.returncode, out.read_bytes()) == (1, mine)
    assert "not an earlier report" in done.stderr


def test_watch_leaves_a_report_that_was_edited_meanwhile(folder, tmp_path):
    out = tmp_path / "out.csv"
    with subprocess.Popen(
        [*COMMAND, "scan", folder, "--watch", "--csv", out], stderr=subprocess.PIPE
    ) as app:
        next(line for line in app.stderr if b"compared as text" in line)
        out.write_text("my own notes")
        write(folder, {"new.txt": TEXT})
        assert b"not an earlier report" in app.communicate(timeout=60)[1]
    assert out.read_text() == "my own notes"


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("scan missing", 1, "missing"),
        ("missing", 1, "missing"),
        ("scan a.txt", 1, "a.txt"),
        ("scan . --csv missing/out.csv", 1, "folder does not exist"),
        ("scan . --csv .", 1, "is a folder"),
        ("scan . --csv a.txt", 1, "not an earlier report"),
        ("scan", 2, "FOLDER"),
        ("scan . --bits 100", 2, "--bits"),
        ("scan . --threshold 999", 2, "from 0 to 80"),
        ("scan . --threshold -1", 2, "from 0 to 80"),
        ("scan . --shingle-size 0", 2, "shingle size"),
        ("scan . --min-size big", 2, "not a size"),
        ("scan . --word-weights a.txt", 2, "line 1"),
        ("scan . --what", 2, "--what"),
        ("text missing", 1, "unreadable"),
        ("text c.png", 1, "not read as a document"),
        ("text cut.docx", 1, "damaged"),
        ("text empty", 1, "empty"),
        ("text .", 1, "not a regular file"),
    ],
)
def test_a_mistake_gets_one_clear_line(folder, arguments, status, said):
    done = run(*arguments.split(), cwd=folder)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert said in done.stderr
    assert (folder / "a.txt").read_text() == TEXT


@linux_only
def test_a_full_disk_is_an_error(folder):
    done = run("scan", folder, "--csv", "/dev/full")
    assert (done.returncode, done.stderr) == (
        1,
        "dupfinder: cannot write /dev/full: No space left on device\n",
    )


def test_text_prints_utf8_whatever_the_locale(root):
    write(root, {"a.docx": making.docx("Grüße\n中文")})
    done = run(
        "text", root / "a.docx", env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stdout.split()) == (0, ["Grüße", "中文"])


@posix_only
def test_a_terminal_gets_a_progress_bar(folder):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run([*COMMAND, "scan", folder], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"Reading: 0 of 5 |" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_watch_rewrites_the_report_and_ends_cleanly(folder, stop):
    out = folder / "out.csv"
    with subprocess.Popen(
        [*COMMAND, "scan", folder, "--watch", "--csv", out], stderr=subprocess.PIPE
    ) as app:
        try:
            until(out.exists)
            write(folder, {"new.txt": TEXT})
            until(lambda: b"new.txt" in out.read_bytes())
        finally:
            app.send_signal(stop)
        said = app.communicate()[1].decode()
    assert (app.returncode, said.count("compared as text"), "Traceback" in said) == (0, 2, False)


@linux_only
def test_lost_events_cause_a_rescan(folder):
    """While the process is suspended, the kernel's queue overflows and drops the new file."""
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if limit > 100_000:
        pytest.skip("the kernel's queue is too long to fill")
    out = folder / "out.csv"
    write(folder, {"x": "x", "y": "y"})
    with subprocess.Popen([*COMMAND, "scan", folder, "--watch", "--csv", out]) as app:
        try:
            until(out.exists)
            app.send_signal(signal.SIGSTOP)
            os.waitpid(app.pid, os.WUNTRACED)
            for at in range(limit + 100):
                os.utime(folder / "xy"[at % 2])
            write(folder, {"unheard.txt": TEXT})
            app.send_signal(signal.SIGCONT)
            until(lambda: b"unheard.txt" in out.read_bytes())
        finally:
            app.kill()
    assert out.read_bytes().count(b",unheard.txt,") == 1
    paths = [row["path"] for row in rows_of(out.read_text(encoding="utf-8"))]
    assert paths.count(str(folder / "unheard.txt")) == 1


@linux_only
@pytest.mark.parametrize(
    ("platform", "said"), [("", "no display"), ("absent", "apt-get install libegl1")]
)
def test_where_qt_cannot_start_the_user_is_told_why(platform, said):
    screenless = {"QT_QPA_PLATFORM": platform, "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    done = run(env=os.environ | screenless)
    assert (done.returncode, said in done.stderr) == (1, True)


def documented(language):
    pages = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in pages for block in pattern.findall(page.read_text(encoding="utf-8"))]


@pytest.fixture
def documents(home):
    write(home, {"Documents/report.docx": making.docx(TEXT), "Backup/report.pdf": making.pdf(TEXT)})
    write(home, {"Documents/draft.txt": edited(TEXT), "Backup/draft.txt": edited(TEXT)})
    write(home, {"weights.txt": documented("text")[0]})
    return home


@posix_only
def test_the_documented_commands_run(documents):
    lines = [line for block in documented("sh") for line in block.splitlines()]
    examples = [
        shlex.split(line, comments=True)[1:]
        for line in lines
        if re.match("dupfinder (scan|clean|merge|undo|text)", line)
    ]
    assert len(examples) >= 6
    for example in examples:
        command = [*COMMAND, *map(os.path.expanduser, example)]
        with subprocess.Popen(
            command, cwd=documents, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as app:
            if "--watch" in example:
                next(line for line in app.stderr if b"compared as text" in line)
                app.terminate()
            assert app.communicate() != (b"", b"") or "--watch" in example
        assert app.returncode == 0, example


def test_the_documented_python_runs(documents, monkeypatch, capsys):
    monkeypatch.chdir(documents)
    for block in documented("python"):
        exec(block, {})
    assert "report.pdf" in capsys.readouterr().out


def test_spare_kept_and_differs(root, tmp_path):
    plain = making.docx(TEXT)
    titled = making.docx(TEXT, extra={"docProps/core.xml": "<title>Lease</title>"})
    signed = making.docx(TEXT, extra={"word/media/a.png": "x", "_xmlsignatures/sig1.xml": "x"})
    write(root, {"a.docx": plain, "a copy.docx": plain, "b (1).docx": titled, "c.docx": signed})
    write(root, {"d.pdf": making.pdf(TEXT)})
    # The report of an earlier version, which has fewer columns, is replaced too.
    old = "group,role,match,distance,similarity,name,size,modified,digest,path,marked\n"
    (out,) = write(tmp_path, {"out.csv": old + "1,reference,,0,100,a,1,,,/a,no\n"})
    assert run("scan", root, "--csv", out).returncode == 0
    rows = rows_of(Path(out).read_text(encoding="utf-8"))
    kept = str(root / "a.docx")
    assert {row["name"]: (row["match"], *list(row.values())[-5:-2]) for row in rows} == {
        "a copy.docx": ("", "yes", kept, ""),
        "a.docx": ("identical", "no", "", ""),
        "b (1).docx": ("same-text", "yes", kept, ""),
        "c.docx": ("similar", "no", "", "pictures; a signature"),
        "d.pdf": ("same-text", "no", "", ""),
    }
    assert "c.docx  (differs: pictures; a signature)" in run("scan", root).stdout
    assert run("clean", root, "--to", tmp_path / "spare", "--yes").returncode == 0
    assert sorted(os.listdir(root)) == ["a.docx", "c.docx", "d.pdf"]
