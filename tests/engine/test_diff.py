import textwrap

from hypothesis import given
from hypothesis import strategies as st
from making import edited, prose, write
from rapidfuzz.distance import LCSseq

from dupfinder.engine import FingerprintSettings, diff_files, explain, loss_of
from dupfinder.engine.compare import diff as diff_module
from dupfinder.engine.compare.diff import diff_texts

TEXT = prose(1)
words = st.lists(st.sampled_from(["one", "two", "three", "four"]), max_size=7)


def changes(diff):
    left, right = diff.texts
    return [
        (left[a:b], right[c:d])
        for a, b, c, d in zip(*diff.changes[0], *diff.changes[1], strict=True)
    ]


def test_whole_words_and_numbers_are_marked():
    diff = diff_texts("Pay 1,240.50 now, or -5 later 😀 ok", "Pay 1,240.75 now, or 5 latter 😀 ok")
    assert changes(diff) == [("1,240.50", "1,240.75"), ("-5 later", "5 latter")]


def test_rewrapping_is_no_change():
    diff = diff_texts(TEXT, textwrap.fill(TEXT, 40))
    assert (changes(diff), diff.percent_same) == ([], 100)


def test_the_figures_are_exact():
    diff = diff_texts(f"{TEXT} {prose(2, 40)} shared {prose(3, 20)}", f"new {TEXT} shared")
    assert (diff.words_shared, diff.words_only, diff.percent_same) == (301, (60, 1), 90)
    assert diff_texts(TEXT * 9, TEXT * 9 + "!").percent_same == 99


@given(words, words)
def test_what_is_unmarked_is_common_and_the_count_is_that_of_the_lcs(left, right):
    diff = diff_texts(" ".join(left), "\n".join(right))
    rest = list(diff.texts)
    for side, spans in enumerate(diff.changes):
        for start, stop in zip(spans.starts[::-1], spans.stops[::-1], strict=True):
            rest[side] = rest[side][:start] + " " + rest[side][stop:]
    assert rest[0].split() == rest[1].split()
    assert diff.words_shared <= LCSseq.similarity(left, right)
    assert [diff.words_shared + only for only in diff.words_only] == [len(left), len(right)]


def test_a_very_long_pair_is_shown_from_where_it_differs(root, monkeypatch):
    monkeypatch.setattr(diff_module, "MAX_DIFF_CHARACTERS", 10_000)
    lines = [f"{prose(at, 8)}\n" for at in range(3000)]
    left, right = write(
        root, {"a.log": "".join(lines), "b.log": "".join([*lines[:2000], "new\n", *lines[2000:]])}
    )
    diff = diff_files(left, right)
    assert (changes(diff), diff.is_cut, diff.is_code) == ([("", "new")], True, True)
    assert diff.texts[0].startswith(lines[diff.lines_before])


def test_loss_of_is_what_only_the_first_file_has(root):
    longer, shorter = write(root, {"a": f"{TEXT} a closing thought", "b": TEXT})
    assert (loss_of(longer, shorter).words, loss_of(longer, shorter).excerpt) == (
        3,
        "a closing thought",
    )
    assert loss_of(shorter, longer).words == 0


def test_an_explanation_counts_the_shared_shingles(root):
    refrain = " and so on" * 5
    left, right = write(root, {"a": TEXT + refrain, "b": edited(TEXT, 1) + refrain})
    found = explain(left, right, FingerprintSettings(weights="count"))
    assert (found.shingles, found.shared) == ((303, 303), 300)
    assert found.heaviest[0] == ("and so on", 5, 5)
