"""Precision and recall against word-level longest common subsequence (LCS).

Two files are alike by 2 * LCS / (words of one + words of the other). Recall is the share of pairs
at least 90% alike that are found. Precision is the share of what is shown that is at least
60% alike.

    python benchmarks/accuracy.py [FOLDER]
"""

import functools
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

import folders
import numpy as np
from rapidfuzz.distance import Indel
from scipy import sparse

import dupfinder

MUST, MAY = 0.9, 0.6
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_SAMPLE = 20_000


@functools.cache
def words(path):
    text = Path(path).read_text(encoding="utf-8", errors="replace")
    return [sys.intern(word) for word in _WORD.findall(text.casefold())]


@functools.cache
def likeness(a, b):
    return Indel.normalized_similarity(words(a), words(b), score_cutoff=MAY)


@functools.cache
def alike_pairs(folder):
    """Every pair that is MUST alike, found without any fingerprint.

    Such a pair shares over 81% of each one's words, so it shares one of each one's rarest 19%
    (prefix filtering). Only those pairs are aligned.
    """
    stored = folder.with_name(f"{folder.name}.alike.json")
    if not stored.exists():
        paths = [path for path in folders.files_in(folder) if words(path)]
        rarity = Counter(token for path in paths for token in _tokens(path))
        rows, columns, numbers = [], [], {}
        for row, path in enumerate(paths):
            tokens = sorted(_tokens(path), key=lambda token: (rarity[token], token))
            for token in tokens[: int(len(tokens) * (1 - MUST / (2 - MUST))) + 1]:
                rows.append(row)
                columns.append(numbers.setdefault(token, len(numbers)))
        rarest = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)))
        lengths = np.array([len(words(path)) for path in paths])
        first, second = sparse.triu(rarest @ rarest.T, 1).nonzero()
        shorter, both = (
            np.minimum(lengths[first], lengths[second]),
            lengths[first] + lengths[second],
        )
        pairs = np.column_stack([first, second])[2 * shorter >= MUST * both].tolist()
        bags = [frozenset(map(hash, _tokens(path))) for path in paths]
        found = [
            (paths[a], paths[b])
            for a, b in pairs
            if 2 * len(bags[a] & bags[b]) >= MUST * (lengths[a] + lengths[b])
            and likeness(paths[a], paths[b]) >= MUST
        ]
        stored.write_text(json.dumps(found))
    return [tuple(pair) for pair in json.loads(stored.read_text())]


def _tokens(path):
    return [(word, at) for word, count in Counter(words(path)).items() for at in range(count)]


def _precision(pairs):
    pairs = random.Random(1).sample(pairs, min(len(pairs), _SAMPLE))
    return sum(likeness(a, b) >= MAY for a, b in pairs) / max(len(pairs), 1)


def of_groups(folder, groups):
    """Precision of rows against their reference, and recall of pairs that share a group."""
    group_of = {path: at for at, group in enumerate(groups) for path in group}
    together = [a in group_of and group_of[a] == group_of.get(b) for a, b in alike_pairs(folder)]
    return _precision([(group[0], p) for group in groups for p in group[1:]]), np.mean(together)


def of_all_pairs(groups):
    """Precision over all pairs within a group, as a peer's is over the pairs that it lists."""
    rng, weights = random.Random(1), [len(group) * (len(group) - 1) for group in groups]
    sample = [sorted(rng.sample(group, 2)) for group in rng.choices(groups, weights, k=_SAMPLE)]
    return _precision(sample)


def of_pairs(folder, pairs):
    found = {tuple(sorted(pair)) for pair in pairs}
    return _precision(sorted(found)), np.mean([pair in found for pair in alike_pairs(folder)])


def paths_of(groups):
    return [
        [groups.path(row) for row in range(*groups.bounds[at : at + 2])]
        for at in range(len(groups))
    ]


def band_recall(groups):
    """The share of the pairs within the threshold, by brute force, that the bands found."""
    pairs, threshold = groups.snapshot.pairs, groups.threshold
    first, second = pairs.unpacked()
    found = set(zip(first.tolist(), second.tolist(), strict=True))
    close = [
        (at, at + 1 + other) in found
        for at, one in enumerate(pairs.fingerprints)
        for other in np.flatnonzero(
            np.bitwise_count(pairs.fingerprints[at + 1 :] ^ one).sum(1) <= threshold
        ).tolist()
    ]
    return np.mean(close), len(close)


def main(folder):
    groups = dupfinder.scan(folder, cache=False)
    precision, recall = of_groups(folder, paths_of(groups))
    print(f"{folder.name}, threshold {groups.threshold}: {len(groups):,} groups")
    print(f"recall    {recall:.4f} of {len(alike_pairs(folder)):,} pairs that are {MUST:.0%} alike")
    print(f"precision {precision:.4f} of {len(groups.files) - len(groups):,} rows")
    print(f"precision {of_all_pairs(paths_of(groups)):.4f} over all pairs of a group")
    print("bands     {:.4f} of {:,} pairs that brute force finds".format(*band_recall(groups)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else folders.folder("docs"))
