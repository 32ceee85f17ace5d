"""What paths tell: folders, places, marks in names, and units."""

import os
import random

import numpy as np
import pytest
from making import prose, write

from dupfinder.engine import Library
from dupfinder.engine.layout.names import UNMARKED, affixes, read_name, stem_of
from dupfinder.engine.layout.tree import Tree


@pytest.mark.parametrize("seed", range(5))
def test_the_tree_agrees_with_the_paths(seed):
    rng, names = random.Random(seed), ["a", "a b", "a.b", "a0", "ä"]
    folders = (rng.choices(names, k=rng.randint(0, 4)) for _ in range(60))
    paths = sorted({os.sep.join(["", *folder, f"{rng.choice(names)}!"]) for folder in folders})
    tree, files = Tree.of(paths), np.arange(len(paths))
    others = np.array(rng.sample(range(len(paths)), len(paths)))
    counts, depths = tree.count_apart(files, others), tree.inherited(np.ones(len(tree), int))
    for folder, prefix in enumerate(tree.paths):
        inside = [at for at, path in enumerate(paths) if path.startswith(prefix)]
        assert inside == list(range(tree.starts[folder], tree.stops[folder]))
        assert tree.totals(files)[folder] == sum(inside)
        assert counts[folder] == sum(others[at] not in inside for at in inside)
        assert depths[folder] == prefix.count(os.sep)
    assert [tree.path(folder) for folder in tree.of_file] == list(map(os.path.dirname, paths))


@pytest.mark.parametrize(
    "name",
    [
        *("Lease.pdf", "LEASE (2).docx", "lease - Copy (3).docx", "Copy of lease.docx"),
        *("Kopie von Lease.odt", "lease copy 2.txt", "lease - копия.docx", "lease のコピー.docx"),
        *(
            "lease.docx.bak",
            "lease.txt~",
            "lease_v2.docx",
            "LeaseV2.docx",
            "lease.v2",
            "lease rev B",
        ),
        *(
            "Draft lease.docx",
            "lease v1.2 (redline).docx",
            "lease_FINAL_final2.docx",
            "lease最终版",
        ),
        *("lease.sync-conflict-20240305-091500-QX7RT2M.txt", "lease-DESKTOP-4K7TQ2B.txt"),
        *("lease (Odile's conflicted copy 2024-03-05).txt", "lease~20240305-091500.txt"),
    ],
)
def test_marks_are_no_part_of_a_title(name):
    assert read_name(name).title == "lease"


@pytest.mark.parametrize("seed", range(3))
def test_letter_case_changes_nothing(seed):
    rng = random.Random(seed)
    words = [
        "lease",
        "v",
        "2",
        "rev",
        "b",
        "copy",
        "of",
        "old",
        "new",
        "final",
        "draft",
        "bak",
        "conflict",
        "desktop",
        "4k7tq2b",
        "clean",
    ]
    for _ in range(3000):
        parts = [
            word + rng.choice(["_", "-", ""]) for word in rng.choices(words, k=rng.randint(1, 3))
        ]
        name = f"{''.join(parts)}.{rng.choice(['txt', 'bak', 'old', 'v'])}"
        assert read_name(name) == read_name(name.upper()), name


def test_a_name_full_of_marks_is_read_to_its_end():
    assert read_name("copy " * 50 + "x.txt").title == "copy" * 50 + "x"


def test_parties_numbers_and_innocent_words_are():
    names = [
        *("lease", "lease 2", "lease_3", "lease Acme", "lease - Bolt", "lease 2024-03-05"),
        *("lease 2024-04-05", "lease (conflict of interest)", "lease (2024)", "lease draft 2023"),
        *(
            "old lease mill",
            "lease copy brief",
            "lease v Jones",
            "lease finalist",
            "C#",
            "C++",
            "C",
        ),
    ]
    assert len({read_name(f"{name}.docx").title for name in names}) == len(names)


@pytest.mark.parametrize(
    "marks",
    [
        ["old", "draft", "", "v2", "v9", "v10", "v10.2", "v10.10", "final", "signed"],
        ["v1", "v2 draft", "v2", "v2 redline", "v2 clean", "v2 final", "v3 draft"],
        ["draft 1", "draft2", "draft v3", "redline", "clean", "final", "final 2", "final v3"],
        ["rev A", "rev B", "final draft", "FINAL", "final final"],
    ],
)
def test_marks_give_the_order(marks):
    versions = [read_name(f"lease {mark}.docx").version or UNMARKED for mark in marks]
    assert versions == sorted(set(versions))


@pytest.mark.parametrize(
    ("name", "is_derived"),
    [
        *(
            (name, True)
            for name in ("plan-PC7.txt", "Afrit af plan.txt", "plan2.txt", "plan.txt.1a")
        ),
        *((name, True) for name in ("报告副本.txt", "PLAN (copia).md")),
        *((name, False) for name in ("plan.txt", "planning.txt", "plan.md", "2024.txt")),
    ],
)
def test_an_affix_needs_no_word_list(name, is_derived):
    assert bool(affixes(stem_of(name), {"plan", "报告", "20"})) == is_derived


def units_in(root, names, scanned=""):
    write(root, {name: prose(name, 20) for name in names})
    snapshot = Library([root / scanned]).refresh()
    units = {path: snapshot.units.of(file) for file, path in enumerate(snapshot.files.paths)}
    return {name: str(units[str(root / name)] or "") for name in names if str(root / name) in units}


@pytest.mark.parametrize(
    ("unit", "names"),
    [
        ("the project “a”", ["a/.git/HEAD", "a/LICENSE", "a/web/index.html"]),
        ("the project “a”", ["a/Package.JSON", "a/src/deep/x.js"]),
        ("the project “a”", ["a/a.xcodeproj/project", "a/main.swift"]),
        ("the project “a”", ["a/paper.tex", "a/figures/plot.png"]),
        ("the web site “a”", ["a/index.html", "a/img/logo.png"]),
        ("the web site “a”", ["a/home.html", "a/css/style.css"]),
        ("the library “a”", ["a/metadata.db", "a/Quill/Butts (12)/Butts.pdf"]),
        ("the package “a.rtfd”", ["a.rtfd/TXT.rtf", "a.rtfd/crest.png"]),
        (
            "the saved page “Fähre.htm”",
            ["Fähre.htm", "Fähre-Dateien/x/logo.png", "Fähre-Dateien/index.html"],
        ),
        ("“a.CR2” and its sidecar files", ["a.CR2", "a.jpg", "a.XMP"]),
        ("“a.png” and its sidecar files", ["a.png", "a.png.supplemental-metadata.json"]),
        ("“a.mkv” and its sidecar files", ["a.mkv", "a.en.srt"]),
    ],
)
def test_units(root, unit, names):
    found = units_in(root, [*names, "loose.txt", "a notes/b.txt"])
    assert found.pop("loose.txt") == found.pop("a notes/b.txt") == ""
    assert set(found.values()) == {unit}


def test_a_stray_marker_or_a_like_name_makes_no_unit(root):
    names = ["Downloads/index.html", "Downloads/setup.py", "Documents/Makefile", "Documents/a.pdf"]
    names += ["x/data.csv", "x/data.json", "x/a.txt", "x/a.txt.bak", "x/page.html", "y/a.xmp"]
    names += ["y/letter.tex"]
    assert set(units_in(root, names).values()) == {""}


def test_a_unit_above_the_scanned_folder_counts_unless_it_is_the_home(root, home):
    names = [".git/HEAD", "docs/a.txt"]
    assert units_in(root, names, "docs") == {"docs/a.txt": "the project “root”"}
    assert units_in(home, names, "docs") == {"docs/a.txt": ""}
