"""What matches what, through the Python API."""

import os
import textwrap
import unicodedata

import making
import pytest
from looking import kinds, names, report, run
from making import edited, invoice, prose, write

import dupfinder
from dupfinder.engine import (
    BIT_WIDTHS,
    HASHES,
    SHINGLE_UNITS,
    WEIGHTINGS,
    Library,
    Match,
    make_groups,
)
from dupfinder.engine.relate.relations import Relation

TEXT = prose(1)
EVERY_TUNING = [
    *({"bits": bits} for bits in BIT_WIDTHS),
    *({"weights": weights} for weights in WEIGHTINGS[1:]),
    *({"hash": name} for name in HASHES[1:]),
    {"shingle_unit": "char"},
    {"shingle_size": 2},
    {"word_weights": {"the": 0, TEXT.split()[0]: 2}},
]


@pytest.mark.parametrize("options", EVERY_TUNING, ids=str)
def test_every_tuning_gives_the_same_answer(root, options):
    files = {"a": TEXT, "a copy": TEXT, "wrapped": textwrap.fill(TEXT), "draft": edited(TEXT, 2)}
    write(root, files | {"other": prose(2), "blank": " \n"})
    (group,) = dupfinder.scan(root, **options)
    found = [(member.name, member.match) for member in group]
    assert found == [
        ("a", ""),
        ("a copy", "identical"),
        ("wrapped", "same-text"),
        ("draft", "similar"),
    ]
    assert [member.similarity == 100 for member in group] == [True, True, True, False]


def test_tiny_texts_match_only_their_equals(root):
    write(root, {"1": "cat", "2": "dog", "3": "!!!", "4": " ", "5": "???", "6": "\n", "7": "Cat"})
    assert not dupfinder.scan(root, threshold=80)
    write(root, {"8": "cat\r\n"})
    assert names(dupfinder.scan(root)) == [["1", "8"]]


def test_each_script_matches_its_own_copy_and_nothing_else(root):
    scripts = {
        "arabic": ("ابتثجحخدذرزسشصضطظعغفقكلمنهوي", " "),
        "russian": ("абвгдежзиклмнопрстуфхцчшэюя", " "),
        "hindi": ("कखगघचछजझटठडतथदधनपफबभमािीुूेैो", " "),
        "thai": ("กขคงจฉชซญดตถทธนบปผพฟภมยรลวสหอะาิีุู", ""),
        "chinese": ("".join(map(chr, range(0x4E00, 0x5200))), ""),
    }
    for name, (letters, space) in scripts.items():
        text = prose(name, 300, letters, space)
        other = prose((name, 2), 300, letters, space)
        write(root, {name: text, f"{name} copy": text[:500] + text[520:], f"{name} other": other})
    assert names(dupfinder.scan(root)) == [[name, f"{name} copy"] for name in sorted(scripts)]


@pytest.mark.parametrize("weights", WEIGHTINGS)
@pytest.mark.parametrize("unit", SHINGLE_UNITS)
def test_repetition_neither_matches_nor_overflows(root, weights, unit):
    zeros = {f"zeros {at}": prose(at, 60) + " 0" * 200 for at in range(2)}
    echoes = {f"echo {at}": prose(at + 5, 60) + " word" * 70_000 for at in range(2)}
    write(root, zeros | echoes | {"only": "word " * 70_000, "only other": "other " * 70_000})
    options = {"weights": weights, "shingle_unit": unit, "word_weights": {"word": 1000}}
    assert not dupfinder.scan(root, **options)


def test_line_ends_wrapping_and_encodings_are_the_same_text(root):
    text = (
        "Le café de la gare ouvre très tôt, même en été. Les élèves y déjeunent à côté des "
        "ouvriers, et le patron, déjà âgé, connaît par cœur ce que chacun préfère boire.\n"
    ) * 3
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    write(root, {encoding: text.encode(encoding) for encoding in encodings})
    write(root, {"crlf": text.replace("\n", "\r\n"), "wrapped": textwrap.fill(text, 30)})
    write(root, {"nfd": unicodedata.normalize("NFD", text), "soft": text.replace("tr", "t\xadr")})
    assert kinds(dupfinder.scan(root, threshold=0)) == ["same-text"] * 10


def test_unrelated_books_do_not_match(root):
    # Few short words, so that long texts share many phrases, as books do.
    write(root, {f"{at}.txt": prose(at, 60_000, "abc") for at in range(20)})
    assert not dupfinder.scan(root)


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        (invoice(1, "10.00"), invoice(2, "1,250.50", "17 June 2026"), "numbers-differ"),
        (invoice("INV001", 5), invoice("INV002", 5), "numbers-differ"),
        (invoice(1, "-5"), invoice(1, "5"), "numbers-differ"),
        (invoice(1, "-$5"), invoice(1, "$5"), "numbers-differ"),
        (invoice(1, "5%"), invoice(1, "5"), "numbers-differ"),
        (invoice(1, "1.5"), invoice(1, "1 5"), "numbers-differ"),
        (invoice(1, "12 3"), invoice(1, "1 23"), "numbers-differ"),
        (invoice(1, "10⁵"), invoice(1, "105"), "similar"),
        (TEXT, TEXT.upper(), "similar"),
        (TEXT, TEXT + "!", "similar"),
        (TEXT + " you may go", TEXT + " you go", "similar"),
    ],
    ids=range(11),
)
def test_numbers_case_and_signs_count(root, one, other, kind):
    write(root, {"one": one, "other": other})
    ((_, duplicate),) = dupfinder.scan(root)
    assert (duplicate.match, duplicate.similarity < 100) == (kind, True)


def test_word_weights_silence_words(root):
    write(root, {"a": TEXT, "b": TEXT.replace(" ", " Draft ")})
    assert not dupfinder.scan(root)
    assert dupfinder.scan(root, word_weights={"DRAFT": 0})[0][1].distance == 0


def test_tfidf_plays_down_a_letterhead(root):
    write(root, {f"{at}": f"{prose('head', 200)} {prose(at, 50)}" for at in range(30)})
    write(root, {"0 again": (root / "0").read_text() + " end"})
    assert max(map(len, dupfinder.scan(root))) > 10
    assert names(dupfinder.scan(root, weights="tfidf")) == [["0", "0 again"]]


def test_the_report_depends_on_nothing_but_the_files(root):
    for at in range(150):
        text = edited(prose(at % 25), at % 7 * 4, at % 11)
        write(root, {f"{'ab'[at % 2]}/{at}.txt": text})
    a, b = root / "a", root / "b"
    expected = report(dupfinder.scan([a, b], cache=False))
    assert expected.count(b"\n") > 100
    for threads in (1, 3, 8):
        assert report(make_groups(Library([b, a], threads=threads).refresh())) == expected
    for seed in ("1", "2"):
        done = run("scan", b, a, "--csv", "-", env=os.environ | {"PYTHONHASHSEED": seed})
        assert done.stdout.splitlines() == expected.decode().splitlines()


def test_the_api_names_what_is_wrong(root):
    with pytest.raises(dupfinder.DupfinderError, match="missing"):
        dupfinder.scan(root / "missing")
    for options in ({"bits": 100}, {"threshold": 81}, {"shingle_size": 0}, {"hash": "crc"}):
        with pytest.raises(ValueError, match="must be"):
            dupfinder.scan(root, **options)


def test_a_relation_says_how_much_of_each_text_is_in_the_other(root):
    text = prose(1, 1500)
    write(root, {"a": text, "b": text + prose(2, 500), "c": text, "d": making.png(1)})
    snapshot = dupfinder.scan(root).snapshot
    grown, shrunk = snapshot.relation(0, 1), snapshot.relation(1, 0)
    assert grown.first_in_second >= 92 and 68 <= grown.second_in_first <= 82
    assert (shrunk.second_in_first, shrunk.first_in_second) == (
        grown.first_in_second,
        grown.second_in_first,
    )
    assert snapshot.relation(0, 2) == Relation(Match.IDENTICAL, 0, 100, 100, 100, True, True, ())
    assert snapshot.relation(0, 3) is None
