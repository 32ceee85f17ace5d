"""Machine-level operations shared by the kernels and by NumPy code."""

import ctypes
from typing import Any

import numpy as np

from ..arrays import Array, classify
from .kernels import U64Rows, helper

u32 = np.uint32
u64 = np.uint64


def popcount(value: Any) -> int:
    """The number of 1 bits. In a kernel this is one instruction."""
    return int(value).bit_count()


def call_c(address: Any, first: Any, second: Any, third: Any) -> int:
    """Call a C function of up to three integers or pointers."""
    return int(ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(int(address))(first, second, third))


@helper
def mix(value: Any) -> Any:
    """Scatter 64 bits one to one (the SplitMix64 finaliser). Takes NumPy arrays too."""
    value = (value ^ (value >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> u64(27))) * u64(0x94D049BB133111EB)
    return value ^ (value >> u64(31))


@helper
def hamming(fingerprints: U64Rows, first: Any, second: Any) -> int:
    """The distance between two rows."""
    distance = 0
    for word in range(fingerprints.shape[1]):
        distance += popcount(fingerprints[u64(first), word] ^ fingerprints[u64(second), word])
    return distance


def sets_by(*columns: Array) -> Array:
    """Number from 0 the entries that agree in all these columns of integers."""
    keys = np.zeros(len(columns[0]), u64)
    for column in columns:
        keys = mix(keys + column.astype(u64) + u64(1))
    return classify(keys)[0]


def odd_constants(count: int, seed: int) -> Any:
    """Fixed 32-bit multipliers, the same with every NumPy version."""
    return mix(np.arange(seed, seed + count, dtype=u64)).astype(u32) | u32(1)
