"""Documents, their versions, and what changed between them."""

import random
import textwrap

import making
import numpy as np
import pytest
from making import edited, invoice, prose, write, write_in_order
from reviewing import Desk

from dupfinder.engine import Arrangement, Match, Merit, SortKey, older_versions, revision_of

TEXT = prose(1)


def contract(party, fee=100, changes=0):
    body = edited(TEXT, changes, changes)
    return f"Agreement with {party} of {party} Lane.\n{body}\nThe fee is {fee} pounds.\n"


def drafts(names):
    return {name: contract("Acme", changes=at + 1) for at, name in enumerate(names)}


def saved(text, edited_at):
    properties = f"<p><modified>{edited_at}</modified></p>"
    return making.docx(text, extra={"docProps/core.xml": properties})


def test_contracts_from_one_template_are_separate_documents(root):
    parties = [prose(at, 1).title() for at in range(41)]
    write(root, {f"{party} contract.txt": contract(party, at) for at, party in enumerate(parties)})
    name = f"{parties[0]} contract"
    write(
        root,
        {f"{name} v2.txt": contract(parties[0], 0, 2), f"{name} (1).txt": contract(parties[0], 0)},
    )
    desk = Desk(root)
    assert desk.view.group(0).advice == "41 documents from one template"
    assert desk.view.group(0).keep is None
    assert [f"{name} (1).txt = {name}.txt", f"{name} v2.txt"] in desk.documents()
    assert desk.advice()[f"{parties[1]} contract.txt"] == "A document of its own"
    assert desk.mark_older(f"{parties[1]} contract.txt") == []
    assert desk.mark_older() == [f"{name} (1).txt", f"{name}.txt"]


@pytest.mark.parametrize(
    "files",
    [
        {"consent0.txt": contract("Odile"), "consent1.txt": contract("Tobin")},
        {"Acme/contract.txt": contract("Acme"), "Bolt/contract.txt": contract("Bolt")},
        {"Acme/old/lease v3.txt": contract("Acme"), "Bolt/old/lease v1.txt": contract("Bolt")},
        {"Acme backup/lease.txt": contract("Acme"), "Bolt backup/lease.txt": contract("Bolt")},
        {"lease.txt": contract("Name"), "Acme/lease.txt": contract("Acme")},
        {f"{at}/lease.txt": contract(at) for at in ("Acme", "Bolt", "Downloads")},
        {"17.txt": invoice(17, 5), "18.txt": invoice(18, 9) + "And one line more"},
        {
            "invoice.txt": invoice(1, 5),
            "invoice (1).txt": invoice(2, 7),
            "invoice (2).txt": invoice(3, 9) + "And one line more",
        },
        {
            "bill.pdf": making.pdf(invoice(1, 5)),
            "bill (1).pdf": making.pdf(invoice(2, 9) + "Extra"),
        },
        {f"letter ({at}).txt": contract(prose(at, 1)) for at in range(1, 7)},
    ],
    ids=lambda files: [*files][-1],
)
def test_in_doubt_they_are_separate_and_none_stands_in_for_another(root, files):
    write(root, files)
    desk = Desk(root)
    assert desk.documents() == sorted([name] for name in files)
    assert desk.view.group(0).keep is None
    assert desk.mark_older() == desk.mark_surplus(Match.SAME_TEXT) == []


@pytest.mark.parametrize(
    "names",
    [
        ["Lease draft.txt", "lease.txt", "lease_v2.txt", "Lease v10.txt", "LEASE FINAL.txt"],
        ["lease v2.txt", "lease v2 redline.txt", "lease v2 (clean).md"],
        ["Acme/Drafts/lease v1.txt", "Backup/Acme/lease v2.txt", "Acme/lease v3.txt"],
        ["Acme/old/lease.txt", "Acme/v2/lease.txt", "Acme/final/lease.txt"],
        ["Acme/lease v1.txt", "Downloads/lease v2 (1).txt"],
        ["Backup 2019/Acme/lease.txt", "Documents/Acme/lease.txt"],
        [".stversions/lease~20240305-091500.txt", "lease.txt"],
        ["lease (conflicted copy 2024-03-05).txt", "lease.txt"],
    ],
    ids=lambda names: names[0],
)
def test_names_and_places_give_the_versions_before_dates_do(root, names):
    write_in_order(root, dict(reversed(drafts(names).items())))
    desk = Desk(root)
    assert desk.documents() == [names]
    assert desk.suggestion()[0] == names[-1]
    assert [desk.name(desk.view.path(desk.view.row_at(0, at))) for at in range(len(names))] == names
    assert desk.mark_older(names[0]) == sorted(names[:-1])
    assert set(desk.planned().values()) == {names[-1]}


def test_then_the_documents_own_dates_and_last_the_files(root):
    first, second = contract("Acme"), contract("Acme", changes=2)
    write_in_order(
        root, {"a.docx": saved(second, "2026-02-01"), "a (1).docx": saved(first, "2026-01-01")}
    )
    assert Desk(root).documents() == [["a (1).docx", "a.docx"]]
    assert "The latest, by its own date, is a.docx" in Desk(root).view.group(0).advice
    write_in_order(root, {"a.docx": making.docx(second), "a (1).docx": saved(first, "2026-01-01")})
    assert Desk(root).documents() == [["a.docx", "a (1).docx"]]


def test_two_versions_may_differ_only_in_the_fee(root):
    write(root, {"lease v1.txt": contract("Acme", 100), "lease v2.txt": contract("Acme", 120)})
    assert Desk(root).documents() == [["lease v1.txt", "lease v2.txt"]]


def test_a_stamp_on_every_page_makes_no_other_document(root):
    def paper(stamp):
        return making.paged_pdf([f"{prose(page, 240)} {stamp}" for page in range(3)])

    write(root, {"paper.pdf": paper("From 192.0.2.1 on 5 March"), "plain.pdf": paper("")})
    write(root, {"paper (1).pdf": paper("From 192.0.2.7 on 9 June"), "48213.pdf": paper("For Ada")})
    desk = Desk(root)
    assert desk.documents() == [["48213.pdf = paper (1).pdf = paper.pdf = plain.pdf"]]
    assert desk.spare() == {} and desk.view.group(0).advice.endswith("3 others are not spare")


def test_a_stamp_in_the_header_makes_no_other_document_of_one_name(root):
    stamps = {"a.docx": "Printed 5 May", "a (1).docx": "Printed 9 June", "b.docx": "To Bolt"}
    write(root, {name: making.docx(TEXT, header=stamp) for name, stamp in stamps.items()})
    assert Desk(root).documents() == [["a (1).docx = a.docx"], ["b.docx"]]


def test_copies_and_exports_stand_beside_their_version_and_match_their_closest(root):
    first, second = contract("Acme"), contract("Acme", 120, 3)
    files = {"a v1.docx": making.docx(first), "sent.pdf": making.pdf(first)}
    write(root, files | dict.fromkeys(["a v2.docx", "Downloads/x.docx"], making.docx(second)))
    desk = Desk(root)
    assert desk.documents() == [["a v1.docx = sent.pdf", "Downloads/x.docx = a v2.docx"]]
    assert desk.advice() == {
        "a v1.docx": "An older version",
        "sent.pdf": "An older version",
        "a v2.docx": "Keep",
        "Downloads/x.docx": "Spare",
    }
    view, names = desk.view, [*files, "a v2.docx", "Downloads/x.docx"]
    rows = [view.row_of(str(root / name)) for name in names]
    assert [view.file(row).match for row in rows] == [Match.SAME_TEXT] * 2 + [Match.IDENTICAL] * 2
    assert [
        [desk.name(view.snapshot.files.paths[f]) for f in view.to_compare(row)] for row in rows
    ] == [
        ["a v1.docx", "a v2.docx"],
        ["a v1.docx", "sent.pdf"],
        ["a v1.docx", "a v2.docx"],
        ["a v1.docx", "Downloads/x.docx"],
    ]


def test_an_export_with_page_numbers_is_no_later_version_of_its_source(root):
    first, second = contract("Acme"), contract("Acme", changes=4)
    files = {"a v1.docx": making.docx(first), "a v2.docx": making.docx(second)}
    files |= {"a v1.pdf": making.pdf(first + " Page 1"), "a v2.pdf": making.pdf(second + " Page 1")}
    write_in_order(root, files)
    desk = Desk(root)
    assert desk.documents() == [["a v1.docx = a v1.pdf", "a v2.docx = a v2.pdf"]]
    assert desk.suggestion() == ("a v2.docx", Merit.EDITABLE)
    write(root, {"a signed.pdf": making.pdf(second + " Ada")})
    older = older_versions(desk.refresh().view, np.arange(5))
    assert [desk.name(one.file.path) for one in older if one.is_source] == [
        "a v1.docx",
        "a v2.docx",
    ]


def test_equal_words_are_two_versions_if_names_and_pictures_differ(root):
    pictured = making.docx(TEXT, extra={"word/media/a.png": "x"})
    write(root, {"a v1.docx": pictured, "a v2.docx": making.docx(TEXT), "b.pdf": making.pdf(TEXT)})
    assert Desk(root).documents() == [["a v1.docx", "a v2.docx = b.pdf"]]


def test_a_blank_form_does_not_tie_two_clients_together(root):
    for party in ("Acme", "Bolt"):
        write(root, {f"{party} v1.txt": contract("Name"), f"{party} v2.txt": contract(party)})
    assert Desk(root).documents() == [["Acme v1.txt = Bolt v1.txt", "Acme v2.txt"], ["Bolt v2.txt"]]


def test_one_path_in_two_mirrors_is_one_document(root):
    for changes, drive in enumerate(["laptop", "usb"]):
        write(root, {f"{drive}/photos/{at}": making.png(at) for at in range(9)})
        for party in ("Acme", "Bolt"):
            write(root, {f"{drive}/{party}/legal/lease.txt": contract(party, changes=changes)})
    assert [one for one in Desk(root).documents() if len(one) > 1] == [
        [f"{drive}/{party}/legal/lease.txt" for drive in ("laptop", "usb")]
        for party in ("Acme", "Bolt")
    ]


def test_no_older_version_is_taken_from_a_unit_or_a_protected_folder(root):
    write(root, drafts(["Drafts/a v1.txt", "Sent/a v2.txt", "a v3.txt", "a v4.txt"]))
    write(root, {"Sent/.git/HEAD": "ref"})
    desk = Desk(root, protected=(str(root / "Drafts"),))
    assert desk.suggestion() == ("a v4.txt",)
    assert desk.mark_older() == ["a v3.txt"]


def test_a_newer_file_without_a_mark_may_be_the_one_in_use(root):
    write_in_order(root, drafts(["a v1.txt", "a v2.txt", "a.txt"]))
    desk = Desk(root)
    older = older_versions(desk.view, np.arange(3))
    assert {desk.name(one.file.path): one.may_be_later for one in older} == {
        "a v1.txt": False,
        "a.txt": True,
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_window_and_the_report_agree_under_any_arrangement(root, seed):
    rng = random.Random(seed)
    for at in range(45):
        texts = [prose(at, 80), edited(prose(at, 80), 1), textwrap.fill(prose(at, 80))]
        names = [f"{rng.choice('ab')}{at} v{version}" for version in range(rng.randint(2, 5))]
        write(root, {name: rng.choice(texts) for name in names})
    desk = Desk(root)
    report = {file.path: file for group in desk.view.reported() for file in group}
    for how in ({}, {"match": Match.SIMILAR}, {"sort": SortKey.SIZE}, {"text": "a1"}):
        view = desk.look(arrangement=Arrangement(**how)).view
        assert view.row_count
        for row in range(view.row_count):
            line, file = view.file(row), report[view.path(row)]
            assert (line.standing.version, line.kept) == (file.version, file.kept)
            assert view.row_at(line.group, view.place_of(row)) == row


@pytest.mark.parametrize(
    ("first", "second", "are_particulars"),
    [
        ("I, Odile Farrow of 3 Alder Lane, agree", "I, Tobin Marsh of 17 Birch Row, agree", True),
        ("Write to odile@alder.org by 5 May", "Write to tobin@birch.net by 9 June", True),
        ("甲方：王小明 同意", "甲方：李华 同意", True),
        ("Acme shall pay within 30 days", "Acme may refuse to pay within 60 days", False),
        ("It is so", "It is so. The Tenant keeps the garden tidy", False),
    ],
)
def test_names_and_numbers_are_told_from_other_changes(root, first, second, are_particulars):
    paths = write(root, {"a": f"{first}\n{TEXT}", "b": f"{second}\n{TEXT}"})
    assert revision_of(*paths).differs_in_particulars == are_particulars
