"""Candidates against brute force, and the rules that every grouping obeys."""

import random

import numpy as np
import pytest
from looking import names, sketched
from making import edited, prose, write

import dupfinder
from dupfinder.engine import FingerprintSettings, Progress
from dupfinder.engine.relate.centres import find_centres
from dupfinder.engine.relate.closeness import first_thresholds
from dupfinder.engine.relate.families import connected, families_of
from dupfinder.engine.relate.pairs import BANDS, CROWD, LOOSENESS_SHIFT, find_pairs
from dupfinder.engine.sketch.fingerprints import Fingerprinter
from dupfinder.engine.sketch.minhash import overlaps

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
    return find_pairs(prints, rows, SETTINGS, old, 2, Progress())


def centres_of(pairs, threshold=SETTINGS.default_threshold):
    ones = np.ones(len(pairs.texts), np.int64)
    return find_centres(pairs, families_of(pairs), threshold, ones, ones)


def all_distances(pairs):
    return np.array(
        [np.bitwise_count(pairs.fingerprints ^ one).sum(1) for one in pairs.fingerprints]
    )


def test_bands_find_the_pairs_that_brute_force_finds():
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), families(1, 400, 12)))
    distances = all_distances(pairs)
    wanted = set(zip(*np.nonzero(np.triu(distances <= SETTINGS.default_threshold, 1)), strict=True))
    first, second = pairs.unpacked()
    found = list(zip(first, second, strict=True))
    assert len(wanted) > 3000
    assert len(wanted & set(found)) >= 0.999 * len(wanted)
    assert len(found) == len(set(found))
    # The closest come first, by an estimate that is near their distance.
    assert np.corrcoef(distances[first, second], np.arange(len(first)))[0, 1] > 0.9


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
def test_members_match_their_centre_and_a_match_is_left_alone_only_for_a_closer_pair(seed):
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), families(seed, 12, 40 * (seed + 1))))
    distances, texts = all_distances(pairs), np.arange(len(pairs.texts))
    first, second = pairs.unpacked()
    looseness = (pairs.packed >> LOOSENESS_SHIFT).astype(int)
    needed = first_thresholds(pairs.measures, first, second)
    for threshold in (0, 20, 35, 50, 62, 80):
        centres = centres_of(pairs, threshold)
        assert distances[texts, centres].max() <= threshold
        assert first_thresholds(pairs.measures, texts, centres).max() <= threshold
        assert (centres[centres] == centres).all()
        closest = np.full(len(texts), 255)
        for ends in (first, second):
            together = centres[first] == centres[second]
            np.minimum.at(closest, ends[together], looseness[together])
        for own, other in ((first, second), (second, first)):
            is_left = (needed <= threshold) & (np.bincount(centres)[centres[own]] == 1)
            assert (closest[other] < looseness)[is_left].all()


@pytest.mark.parametrize("count", [50, 400, 5000])
@pytest.mark.parametrize("own_words", [70, 85, 100])
def test_no_revision_is_parted_from_its_original_among_letters_from_one_template(count, own_words):
    template, revised = prose("template", 300 - own_words), max(40, count // 5)
    letters = [f"{prose(at, own_words)} {template}" for at in range(count)]
    revisions = [edited(letters[at], 2, at) for at in range(revised)]
    prints = sketched(Fingerprinter(SETTINGS), letters + revisions)
    centres = centres_of(pairs_of(prints))[np.argsort(np.argsort(prints["summary"]["text"]))]
    assert centres[:revised].tolist() == centres[count:].tolist()


def test_a_pair_near_the_threshold_must_show_its_overlap():
    texts = [f"{prose(at, 110)} {prose(('shared', at // 2), 110)}" for at in range(3000)]
    pairs = pairs_of(sketched(Fingerprinter(SETTINGS), texts))
    first, second = pairs.unpacked()
    distance = np.bitwise_count(pairs.fingerprints[first] ^ pairs.fingerprints[second]).sum(1)
    overlap = overlaps(pairs.signatures, pairs.slots[first], pairs.slots[second])
    # They overlap by a third, and chance alone brings some within the threshold.
    by_chance = (distance <= SETTINGS.default_threshold) & (overlap < 0.43)
    centres = centres_of(pairs)
    assert by_chance.any()
    assert (centres[first] != centres[second])[by_chance].all()


def test_connected_things_go_by_the_lowest_of_them():
    first, second = np.random.default_rng(1).integers(300, size=(2, 200))
    lowest = list(range(300))
    for a, b in list(zip(first, second, strict=True)) * 300:
        lowest[a] = lowest[b] = min(lowest[a], lowest[b])
    assert connected(300, first, second).tolist() == lowest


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
    assert len(pairs.packed) < BANDS * count  # of 8 million
    for threshold in (SETTINGS.default_threshold, SETTINGS.max_threshold):
        assert len(set(centres_of(pairs, threshold).tolist())) == 1
    assert len(set(centres_of(pairs, 0).tolist())) == count
