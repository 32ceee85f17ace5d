"""Candidates against brute force, and the rules that every grouping obeys."""

import random

import numpy as np
import pytest
from looking import names, sketched
from making import edited, prose, write

import dupfinder
from dupfinder.engine import FingerprintSettings, Progress
from dupfinder.engine.relate.centres import find_centres
from dupfinder.engine.relate.pairs import BANDS, CROWD, find_pairs
from dupfinder.engine.sketch.fingerprints import Fingerprinter

SETTINGS = FingerprintSettings()


def families(seed, count, largest):
    """Texts that descend from each other by edits of all sizes."""
    rng, texts = random.Random(seed), []
    for family in range(count):
        members = [prose((seed, family), 200)]
        for _ in range(rng.randint(0, largest)):
            members.append(edited(rng.choice(members), rng.randint(1, 20), rng.random()))
        texts += members
    return texts


def pairs_of(prints, rows=None, old=None):
    rows = np.arange(len(prints["simhash"])) if rows is None else np.array(sorted(rows))
    rows = rows[np.argsort(prints["summary"]["text"][rows])]
    return find_pairs(prints, rows, SETTINGS.max_threshold, old, 2, Progress())


def all_distances(pairs):
    return np.array(
        [np.bitwise_count(pairs.fingerprints ^ one).sum(1) for one in pairs.fingerprints]
    )


def test_bands_find_the_pairs_that_brute_force_finds():
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), families(1, 400, 12)))
    distances = all_distances(pairs)
    wanted = set(zip(*np.nonzero(np.triu(distances <= SETTINGS.default_threshold, 1)), strict=True))
    first, second, distance = pairs.unpacked()
    found = list(zip(first, second, strict=True))
    assert len(wanted) > 3000
    assert len(wanted & set(found)) >= 0.999 * len(wanted)
    assert len(found) == len(set(found))
    assert (distances[first, second] == distance).all()


@pytest.mark.parametrize("seed", range(3))
def test_updating_pairs_equals_searching_afresh_even_in_crowds(seed):
    rng, template = random.Random(seed), prose("template", 200)
    crowd = [edited(template, 4, at) for at in range(2 * CROWD)]
    prints = sketched(Fingerprinter(SETTINGS), families(seed, 30, 8) + crowd)
    everything, pairs = range(len(prints["simhash"])), None
    present = set(rng.sample(everything, len(everything) * 2 // 3))
    crowds = set()
    for _ in range(60):
        present ^= set(rng.sample(everything, rng.choice([1, 1, 2, 10])))
        pairs = pairs_of(prints, present, pairs)
        assert pairs.packed.tolist() == pairs_of(prints, present).packed.tolist()
        crowds.add(int(pairs.crowded.any(axis=1).sum()))
    assert len(crowds) > 1


@pytest.mark.parametrize("seed", range(6))
def test_members_are_near_their_centre_and_no_match_is_left_alone(seed):
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), families(seed, 12, 40 * (seed + 1))))
    distances, texts = all_distances(pairs), np.arange(len(pairs.texts))
    first, second, distance = pairs.unpacked()
    for threshold in (0, 20, 35, 50, 62, 80):
        centres = find_centres(pairs, threshold, np.ones_like(texts), np.zeros_like(texts))
        matched = np.union1d(first[distance <= threshold], second[distance <= threshold])
        assert distances[texts, centres].max() <= threshold
        assert (centres[centres] == centres).all()
        assert (np.bincount(centres)[centres[matched]] > 1).all()


def test_a_chain_of_edits_does_not_tie_its_ends_together(root):
    words = prose(1, 2000).split()
    write(root, {f"{at:02}.txt": " ".join(words[at * 50 : at * 50 + 400]) for at in range(20)})
    groups = dupfinder.scan(root)
    assert sum(map(len, groups)) == 20
    assert not any({"00.txt", "10.txt"} <= set(group) for group in names(groups))
    assert groups.distance.max() <= groups.threshold


def test_letters_from_one_template_are_one_group_from_few_pairs():
    template, count = prose("template", 300), 4000
    letters = [f"{prose(at, 4)} {template} {prose(-at, 3)}" for at in range(1, count + 1)]
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), letters))
    ones = np.ones(count, np.int64)
    assert len(pairs.packed) < BANDS * count  # of 8 million
    for threshold in (SETTINGS.default_threshold, SETTINGS.max_threshold):
        assert len(set(find_centres(pairs, threshold, ones, ones).tolist())) == 1
    assert len(set(find_centres(pairs, 0, ones, ones).tolist())) == count
