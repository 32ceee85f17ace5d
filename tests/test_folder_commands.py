"""The folder reports, cleaning by folder and `dupfinder merge`, as processes."""

from looking import linux_only, rows_of, run
from making import archive, files_in, left_in, tree_of, write

from dupfinder.engine import Preferences, save_preferences


def test_the_folders_report(root, tmp_path):
    write(root, files_in("a", "1 2") | files_in("b;=copy", "1 2") | {"bad.zip": "no zip"})
    for report in ("folders", "unique", "folders"):
        done = run("scan", root, "--report", report, "--csv", tmp_path / "out.csv")
    size = str(sum(map(len, files_in("", "1 2").values())))
    assert rows_of((tmp_path / "out.csv").read_text("utf-8")) == [
        {
            "folder": str(root / "b;'=copy"),
            "relation": "same",
            "other": str(root / "a"),
            "files": "2",
            "shared": "2",
            "size": size,
        }
    ]
    assert f"{root / 'bad.zip'}: it is damaged" in done.stderr
    assert (
        f"is the same as {root / 'a'}\n  2 of 2 files"
        in run("scan", root, "--report", "folders").stdout
    )


def test_the_unique_report_replaces_no_table_of_the_users(root, tmp_path):
    write(root, files_in("a", "1 2") | files_in("b", "1"))
    scan = "scan", root / "a", root / "b", "--report", "unique", "--csv"
    (row,) = rows_of(run(*scan, "-").stdout)
    assert list(row) == ["path", "size", "modified"] and row["path"] == str(root / "a/2")
    (own,) = write(tmp_path, {"own.csv": "path,size,modified\nshoes,42,yes\n"})
    assert run(*scan, own).returncode == 1


def test_clean_takes_folders_and_archives_or_only_those(root, tmp_path):
    write(
        root,
        files_in("a", "1 2 3 3b=3")
        | files_in("b", "1 2")
        | {"c.zip": archive(files_in("", "2 3"))},
    )
    before, clean = tree_of(root), ("clean", root, "--to", tmp_path / "out")
    assert "Would move 4 files" in run(*clean).stderr and tree_of(root) == before
    run(*clean, "--report", "folders", "--yes")
    assert left_in(root) == ["a/1", "a/2", "a/3", "a/3b"]
    assert "Put back 2 files" in run("undo", "--file", root / "b/1", "--yes").stderr
    assert "Put back 1 file" in run("undo", "--yes").stderr and tree_of(root) == before


@linux_only
def test_merge_prints_its_plan_heeds_the_windows_protection_and_is_one_undo(root):
    write(root, files_in("to", "1") | files_in("a", "1 2") | files_in("b", "3"))
    save_preferences(Preferences(protected=(str(root / "b"),)), Preferences())
    before, merge = tree_of(root), ("merge", root / "a", root / "b", "--into", root / "to")
    done = run(*merge)
    assert [line.split(maxsplit=1) for line in done.stdout.splitlines()] == [
        *(["move", str(root / "a/2")], ["to", str(root / "to/2")]),
        *(["copy", str(root / "b/3")], ["to", str(root / "to/3")], ["trash", str(root / "a/1")]),
    ]
    assert "Would bring 2 files" in done.stderr and tree_of(root) == before
    assert run(*merge, "--yes").returncode == 0
    assert left_in(root) == ["b/3", "to/1", "to/2", "to/3"]
    assert "nothing to merge" in run(*merge).stderr
    assert run("undo", "--list").stdout.startswith("Merge 1 ")
    assert run("undo", "--yes").returncode == 0 and tree_of(root) == before
    assert run("merge", root, "--into", root / "to").returncode == 1
