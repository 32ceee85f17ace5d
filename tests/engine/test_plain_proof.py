"""What may differ between two plain texts that are the same."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import prose

from dupfinder.engine.proof.plain import of_stream, of_text

WORDS = prose(1, 80)
LIST = [
    "two pints of skimmed milk",
    "bread",
    "a dozen large brown eggs from the farm shop",
    "some tea",
    "plain flour for the cake",
    "jam",
]


def are_same(one, other, as_prose=True):
    return of_text(one, as_prose).whole == of_text(other, as_prose).whole


@given(st.integers(0, 99), st.integers(25, 120), st.sampled_from(["", "- ", "    "]))
def test_prose_may_be_wrapped_at_any_width(seed, width, start):
    paragraphs = [f"{prose((seed, at), 30)}.  {prose(seed, 20)}." for at in range(3)]
    indents = {"initial_indent": start, "subsequent_indent": " " * len(start)}
    wrapped = [textwrap.fill(one, width, **indents) + " " for one in paragraphs]
    whole = "\n\n".join(start + one for one in paragraphs)
    assert are_same(whole, "\n\n".join(wrapped) + "\n\n")
    assert not are_same(whole, "\n\n".join(wrapped), as_prose=False)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "if it is a dry run:\n    say so\n    delete all",
            "if it is a dry run:\n    say so\ndelete all",
        ),
        ("if it is a dry run:\n  delete all of it", "if it is a dry run:\ndelete all of it"),
        ("Rent of the hall\t500\t", "Rent of the hall\t\t500"),
        ("Rent of the hall   500", "Rent of the hall        500"),
        ("Rent of the hall  500", "Rent of the hall 500"),
        ("1 2 3\n4 5 6", "1 2\n3 4\n5 6"),
        (
            "#!/bin/sh\nremove everything here\nand there",
            "#!/bin/sh\nremove everything here and there",
        ),
        ("\n".join(LIST), " ".join(LIST)),
        (f"{WORDS}\n\n{WORDS}", f"{WORDS} {WORDS}"),
        (f"- {WORDS}\n- {WORDS}", f"- {WORDS} - {WORDS}"),
        ("a non\u00a0breaking space", "a non breaking space"),
    ],
    ids=range(11),
)
def test_indents_columns_lists_and_paragraphs_count(one, other):
    assert not are_same(one, other)


@given(st.lists(st.text("ab \t\n", max_size=6), max_size=8))
def test_a_text_in_parts_has_the_proof_of_the_text_whole(parts):
    assert of_stream(parts) == of_text("".join(parts), may_be_prose=False)
