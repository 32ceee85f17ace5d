"""The kernels against plain-Python statements of what they compute."""

import functools
import hashlib
import itertools
import math
import random
import re
import unicodedata
from collections import Counter

import numpy as np
import pytest
import simhash as simhash_package
import xxhash
from hypothesis import example, given, settings
from hypothesis import strategies as st
from looking import sketched
from making import edited, prose

from dupfinder.engine import (
    BIT_WIDTHS,
    HASHES,
    SHINGLE_UNITS,
    WEIGHTINGS,
    FingerprintSettings,
    Progress,
)
from dupfinder.engine.sketch import fingerprints, minhash, simhash
from dupfinder.engine.sketch.fingerprints import Fingerprinter
from dupfinder.engine.sketch.shingles import Shingles
from dupfinder.engine.sketch.weights import Frequencies
from dupfinder.engine.sketch.words import split_words
from dupfinder.engine.sketch.writing_systems import INVISIBLE, UNSPACED

is_unspaced = re.compile(f"[{UNSPACED}]").match
MASK = 2**64 - 1
VOCABULARY = (
    "the The a cat CAT dog Straße café cafe\u0301 ﬁn ５ -5 7,5 да ДА 中 文 한국 ไทย हिंदी … , ! \n"
)
texts = st.lists(st.sampled_from(VOCABULARY.split(" ")), max_size=60).map(" ".join)


@functools.lru_cache(maxsize=8)
def plain_words(text):
    text = unicodedata.normalize("NFKC", re.sub(f"[{INVISIBLE}]", "", text))
    spaced = ""
    for character in unicodedata.normalize("NFKC", text.casefold()):
        if unicodedata.category(character)[0] not in "LNM":
            spaced += " "
        else:
            spaced += f" {character} " if is_unspaced(character) else character
    return spaced.split()


@functools.lru_cache(maxsize=8)
def plain_shingles(text, chosen):
    """Each shingle's tokens, with its count and the mean word weight where it first occurs."""
    stress = dict(chosen.word_weights)
    tokens = [(word, stress.get(word, 1)) for word in plain_words(text) if stress.get(word, 1)]
    if chosen.shingle_unit == "char":
        tokens = [(letter, weight) for word, weight in tokens for letter in word]
    counts, emphasis, size = Counter(), {}, chosen.shingle_size
    for start in range(len(tokens) - size + 1):
        shingle, weights = zip(*tokens[start : start + size], strict=True)
        counts[shingle] += 1
        emphasis.setdefault(shingle, sum(weights) / size)
    return counts, emphasis


def mix(value):
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
    return value ^ value >> 31


def plain_key(shingle):
    key = 0
    for token in shingle:
        word = 0
        for letter in token:
            word = word * 3 + (mix(ord(letter) | 1 << 32) >> 24 << 24) + letter.isdecimal() & MASK
        key = key * 0xD6E8FEB86659FD93 + mix(word >> 24 << 24) & MASK
    return key ^ key >> 32


def plain_hash(shingle, chosen):
    if chosen.hash == "fast":
        high, low = divmod(plain_key(shingle), 2**32)
        values = [(low * int(by) + high) % 2**32 for by in simhash.MULTIPLIERS[: chosen.bits // 32]]
        values = [(value ^ value >> 15) * 0x846CA68B % 2**32 for value in values]
        return b"".join((value ^ value >> 16).to_bytes(4, "little") for value in values)
    digest = xxhash.xxh3_64 if chosen.hash == "xxh3" else getattr(hashlib, chosen.hash)
    data = (" " if chosen.shingle_unit == "word" else "").join(shingle).encode()
    suffixes = [bytes([block]) for block in range(7, 0, -1)] + [b""]
    return b"".join(digest(data + suffix).digest() for suffix in suffixes)[-chosen.bits // 8 :]


def plain_simhash(text, chosen, corpus):
    counts, emphasis = plain_shingles(text, chosen)
    found_in = Counter(shingle for other in corpus for shingle in plain_shingles(other, chosen)[0])
    sums = [0] * chosen.bits
    for shingle, count in counts.items():
        weight = 16 * {"uniform": 1, "count": count}.get(chosen.weights, 1 + math.log(count))
        if chosen.weights == "tfidf":
            weight *= 1 + math.log((1 + len(corpus)) / (1 + found_in[shingle]))
        weight = max(1, round(weight * emphasis[shingle]))
        value = int.from_bytes(plain_hash(shingle, chosen))
        for bit in range(chosen.bits):
            sums[bit] += weight if value >> bit & 1 else -weight
    return sum(1 << bit for bit, total in enumerate(sums) if total > 0)


def fingerprinter_for(chosen, corpus):
    if chosen.weights != "tfidf":
        return Fingerprinter(chosen)
    frequencies = Frequencies(1 << 20)
    frequencies.add(Fingerprinter(chosen).shingle_texts(corpus).shingles)
    return Fingerprinter(chosen, frequencies)


def streamed(fingerprinter, parts):
    return fingerprinter.sketch(fingerprinter.shingle_stream(parts, Progress()))


def numbers(prints):
    return [int.from_bytes(row.tobytes()) for row in prints["simhash"]]


@pytest.mark.parametrize(
    ("bits", "unit", "weights", "hash_name"),
    list(itertools.product(BIT_WIDTHS, SHINGLE_UNITS, WEIGHTINGS, HASHES)),
)
@settings(max_examples=4)
@given(
    corpus=st.lists(texts, min_size=1, max_size=3),
    size=st.integers(1, 5),
    stress=st.sampled_from([(), (("cat", 0), ("да", 2.5), ("the", 0.25))]),
)
def test_simhash_equals_its_plain_statement(bits, unit, weights, hash_name, corpus, size, stress):
    chosen = FingerprintSettings(bits, unit, size, weights, hash_name, stress)
    corpus = [*corpus, f"the cat {prose(size, 12)} да " * 2]
    found = numbers(sketched(fingerprinter_for(chosen, corpus), corpus))
    assert found == [plain_simhash(text, chosen, corpus) for text in corpus]


@pytest.mark.parametrize("words", [225, 226, 227, 450, 1500])
@pytest.mark.parametrize("weights", ["uniform", "count"])
def test_simhash_across_block_boundaries(words, weights):
    text, chosen = prose(1, words) + " again and" * 40, FingerprintSettings(weights=weights)
    assert numbers(sketched(Fingerprinter(chosen), [text])) == [plain_simhash(text, chosen, [])]


@settings(max_examples=400)
@given(st.lists(st.one_of(st.text(), texts), max_size=4))
def test_words_equal_their_plain_statement(several):
    assert split_words(several).spelled() == [w for text in several for w in plain_words(text)]


@given(st.integers(0, 999), st.integers(3, 400), st.sampled_from(["uniform", "count"]))
def test_md5_at_64_bits_equals_the_simhash_package(seed, length, weights):
    text = prose(seed, length, letters="abé") + " and so on" * 3
    chosen = FingerprintSettings(bits=64, weights=weights, hash="md5")
    counts = plain_shingles(text, chosen)[0]
    features = {" ".join(one): count if weights == "count" else 1 for one, count in counts.items()}
    expected = simhash_package.Simhash(features).value
    assert numbers(sketched(Fingerprinter(chosen), [text])) == [expected]


def test_the_textbook_example(monkeypatch):
    """(4 -4 -4 4 -4 4) and (5 -5 5 -5 5 5) merge to (9 -9 1 -1 1 9)."""
    hashes = np.array([[0b100101, 0], [0b101011, 0]], np.uint32)
    monkeypatch.setattr(simhash, "library_hashes", lambda *_: hashes)
    two = Shingles(np.zeros(2, np.uint64), np.ones(2), np.array([0, 2]), None, np.array(["a", "b"]))
    chosen = FingerprintSettings(bits=64, hash="md5")
    assert simhash.simhash(two, np.array([4, 5]), chosen).tolist() == [[0b101011]]


@given(st.integers(0, 999), st.integers(3, 40))
@settings(max_examples=30)
def test_minhash_equals_its_plain_statement(seed, length):
    text, chosen = prose(seed, length), FingerprintSettings()
    keys = [plain_key(shingle) for shingle in plain_shingles(text, chosen)[0]]
    least = [min(key * int(by) % 2**32 for key in keys) % 2**16 for by in minhash.MULTIPLIERS]
    assert sketched(Fingerprinter(chosen), [text])["minhash"].tolist() == [least]


def test_minhash_agrees_with_jaccard_within_its_standard_error():
    rng, chosen, errors = random.Random(1), FingerprintSettings(), []
    for seed in range(400):
        text = prose(seed, 400)
        pair = text, edited(text, rng.randint(4, 140), seed)
        a, b = (set(plain_shingles(one, chosen)[0]) for one in pair)
        exact = len(a & b) / len(a | b)
        signatures = sketched(Fingerprinter(chosen), pair)["minhash"].copy()
        estimate = minhash.overlaps(signatures, np.array([0]), np.array([1]))[0]
        errors.append((estimate - exact) / math.sqrt(exact * (1 - exact) / 128))
    assert abs(np.mean(errors)) < 0.15
    assert np.std(errors) < 1.1
    assert np.abs(errors).max() < 4.5


@pytest.mark.parametrize("unit", SHINGLE_UNITS)
@pytest.mark.parametrize("hash_name", ["fast", "md5"])
def test_a_text_in_pieces_equals_the_text_whole(monkeypatch, unit, hash_name):
    chosen = FingerprintSettings(256, unit, 4, "count", hash_name, (("stop", 0), ("loud", 3)))
    text = f"{prose(1, 30)} stop -12.5 loud Straße {prose(2, 30)}\n" * 30
    whole = sketched(Fingerprinter(chosen), [text])
    monkeypatch.setattr(fingerprints, "PIECE", 1000)
    parts = [text[at : at + 777] for at in range(0, len(text), 777)]
    cut = streamed(Fingerprinter(chosen), parts)
    assert cut["summary"] == whole["summary"]
    assert (cut["simhash"] == whole["simhash"]).all()
    assert (cut["minhash"] == whole["minhash"]).all()


def test_a_very_long_text_is_sampled_alike_however_it_is_cut(monkeypatch):
    monkeypatch.setattr(fingerprints, "PIECE", 1000)
    text, fingerprinter = prose(1, 20_000), Fingerprinter(FingerprintSettings())
    versions = text, text.replace(" ", "\r\n "), edited(text, 100), prose(2, 20_000)
    prints = [streamed(fingerprinter, [one]) for one in versions]
    distances = [(numbers(prints[0])[0] ^ numbers(other)[0]).bit_count() for other in prints[1:]]
    assert prints[0]["summary"]["shingles"] == 1000
    assert prints[0]["summary"] == prints[1]["summary"]
    assert distances[0] == 0 and distances[1] < 30 and distances[2] > 100


@settings(max_examples=300)
@given(st.text("aAb-.5 \n", max_size=8), st.text("aAb-.5 \n", max_size=8))
@example(".", "..")
def test_text_digests_are_equal_exactly_when_only_white_space_differs(a, b):
    digests = sketched(Fingerprinter(FingerprintSettings()), [a, b])["summary"]["text"]
    tokens = [re.findall(r"\w+|\S", text) for text in (a, b)]
    assert (digests[0] == digests[1]) == (tokens[0] == tokens[1])


def test_text_digests_tell_all_orders_of_signs_apart():
    signs = ["".join(order) for order in itertools.product("+-", repeat=12)]
    digests = sketched(Fingerprinter(FingerprintSettings()), signs)["summary"]["text"]
    assert len(set(digests.tolist())) == len(signs)
