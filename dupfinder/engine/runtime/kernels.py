"""Declaring kernels, and loading their machine code.

Importing Numba and loading one cached function takes longer than scanning ten thousand documents.
So Numba runs only once, in worker processes, and what it compiles is stored as object code. Later
runs load that with llvmlite and call it through ctypes, which also releases the GIL.

A kernel may be declared anywhere. It takes contiguous arrays and integers as its annotations
say, and returns an integer or None. It cannot allocate or raise, and its indexes are not checked.
"""

import ctypes
import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, cast, get_args

import numpy as np
from numpy.typing import NDArray
lazy import llvmlite.binding as llvm

from ..errors import DupfinderError
from .machine_code import machine_code, target_machine
from .progress import Progress

U8 = Annotated[NDArray[np.uint8], np.uint8, 1]
U32 = Annotated[NDArray[np.uint32], np.uint32, 1]
U64 = Annotated[NDArray[np.uint64], np.uint64, 1]
I64 = Annotated[NDArray[np.int64], np.int64, 1]
U8Rows = Annotated[NDArray[np.uint8], np.uint8, 2]
U16Rows = Annotated[NDArray[np.uint16], np.uint16, 2]
U32Rows = Annotated[NDArray[np.uint32], np.uint32, 2]
U64Rows = Annotated[NDArray[np.uint64], np.uint64, 2]
I64Rows = Annotated[NDArray[np.int64], np.int64, 2]
I32Rows = Annotated[NDArray[np.int32], np.int32, 2]


HELPERS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()

_declared: list[_Kernel] = []
_lock = threading.Lock()


@dataclass(eq=False)
class _Kernel:
    function: Callable[..., Any]
    entry: Callable[..., int] | None = None
    engine: object = None  # owns the memory that `entry` points into


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper for an inner loop. Inlining them all takes many times as long to compile."""
    INLINED.add(function)
    return helper(function)


def kernel[**Parameters, Outcome](
    function: Callable[Parameters, Outcome],
) -> Callable[Parameters, Outcome]:
    """Run this function as machine code, which is loaded at the latest by its first call."""
    declared, layouts = _Kernel(function), parameter_layouts(function)
    _declared.append(declared)

    @functools.wraps(function)
    def call(*args: Any) -> int:
        words = []
        for arg, layout in zip(args, layouts, strict=True):
            if not layout:
                words.append(int(arg))
            elif (arg.dtype.type, arg.ndim) == layout and arg.flags.c_contiguous:
                words += (arg.__array_interface__["data"][0], *arg.shape)
            else:
                given = arg.dtype, arg.ndim
                raise TypeError(f"{function.__name__} needs a contiguous {layout}, not {given}")
        if not declared.entry:
            _load([declared], Progress())
        assert declared.entry
        return declared.entry(*words)

    return cast(Callable[Parameters, Outcome], call)


def parameter_layouts(function: Callable[..., Any]) -> list[tuple[Any, ...]]:
    """For each parameter, an array's item type and dimensions, or () for an integer."""
    hints = function.__annotations__
    return [get_args(hint)[1:] for name, hint in hints.items() if name != "return"]


def load(progress: Progress) -> None:
    """Load dupfinder's kernels ahead, so that a first run compiles them on all cores."""
    _load([one for one in _declared if one.function.__module__.startswith("dupfinder.")], progress)


def _load(wanted: list[_Kernel], progress: Progress) -> None:
    with _lock:
        if not (waiting := [one for one in wanted if not one.entry]):
            return
        codes = machine_code([one.function for one in waiting], progress)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        for code in codes:
            engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
        engine.finalize_object()
        for one, code in zip(waiting, codes, strict=True):
            if not (address := engine.get_function_address(code.symbol)):
                raise DupfinderError(f"the compiled code lacks {one.function.__qualname__}")
            layouts = parameter_layouts(one.function)
            words = sum(1 + layout[1] if layout else 1 for layout in layouts)
            prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)
            one.engine, one.entry = engine, prototype(address)
