"""Declaring kernels, and loading their machine code.

Importing Numba and loading one cached function takes longer than scanning ten thousand documents.
So Numba runs only once, in worker processes, and what it compiles is stored as object code. Later
runs load that with llvmlite and call it through ctypes, which also releases the GIL.

A kernel takes contiguous arrays and integers as its annotations say, and returns an integer or
None. It cannot allocate or raise, and its indexes are not checked.
"""

import contextlib
import ctypes
import functools
import os
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args

import numpy as np
import xxhash
from numpy.typing import NDArray

from .. import locations
from ..errors import DupfinderError
from .atomic import replacing
from .parallel import cores, in_parallel
from .progress import Progress, Stage
from .workers import WorkerFailed, Workers

U8 = Annotated[NDArray[np.uint8], np.uint8, 1]
U32 = Annotated[NDArray[np.uint32], np.uint32, 1]
U64 = Annotated[NDArray[np.uint64], np.uint64, 1]
I64 = Annotated[NDArray[np.int64], np.int64, 1]
U8Rows = Annotated[NDArray[np.uint8], np.uint8, 2]
U16Rows = Annotated[NDArray[np.uint16], np.uint16, 2]
U32Rows = Annotated[NDArray[np.uint32], np.uint32, 2]
U64Rows = Annotated[NDArray[np.uint64], np.uint64, 2]
I32Rows = Annotated[NDArray[np.int32], np.int32, 2]

Parameters = ParamSpec("Parameters")
Outcome = TypeVar("Outcome")
Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: dict[str, Callable[..., Any]] = {}
HELPERS: list[Callable[..., Any]] = []

_entries: dict[str, Callable[..., int]] = {}
_engines: list[object] = []
_lock = threading.Lock()


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    HELPERS.append(function)
    return function


def kernel(function: Callable[Parameters, Outcome]) -> Callable[Parameters, Outcome]:
    """Run this function as machine code."""
    name = f"{function.__module__}.{function.__name__}".replace(".", "_")
    KERNELS[name] = function
    layouts = parameter_layouts(function)

    @functools.wraps(function)
    def call(*args: Any) -> int:
        if not _engines:
            load(Progress())
        words = []
        for arg, layout in zip(args, layouts, strict=True):
            if not layout:
                words.append(int(arg))
            elif (arg.dtype.type, arg.ndim) == layout and arg.flags.c_contiguous:
                words += (arg.ctypes.data, *arg.shape)
            else:
                raise TypeError(f"{name} needs a contiguous {layout}, not {arg.dtype, arg.ndim}")
        return _entries[name](*words)

    return cast(Callable[Parameters, Outcome], call)


def parameter_layouts(function: Callable[..., Any]) -> list[tuple[Any, ...]]:
    """For each parameter, an array's item type and dimensions, or () for an integer."""
    hints = function.__annotations__
    return [get_args(hint)[1:] for name, hint in hints.items() if name != "return"]


def processor() -> tuple[str, str]:
    """The CPU name and features to compile for. Numba's own variables override them."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = ""
    with contextlib.suppress(RuntimeError):
        features = llvm.get_host_cpu_features().flatten()
    return (
        os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name()),
        os.environ.get("NUMBA_CPU_FEATURES", features),
    )


def target_machine() -> Any:
    import llvmlite.binding as llvm

    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


def load(progress: Progress) -> None:
    """Make the kernels callable, compiling them first if no stored code fits."""
    with _lock:
        if _engines:
            return
        import llvmlite.binding as llvm

        places = _places()
        objects = next(filter(None, map(_stored, places)), None) or _compile(places, progress)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        for code in objects:
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        for name, function in KERNELS.items():
            words = sum(1 + layout[1] if layout else 1 for layout in parameter_layouts(function))
            prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)
            _entries[name] = prototype(engine.get_function_address(name))
        _engines.append(engine)


def _places() -> list[Path]:
    """Where code for these sources and this processor may be stored, best first."""
    import llvmlite

    here = Path(__file__).parent
    key = xxhash.xxh3_64(repr((processor(), llvmlite.__version__, sys.platform)).encode())
    for source in sorted(here.parent.glob("*/*.py")):
        key.update(source.read_bytes())
    name = f"kernels-{key.hexdigest()}.bin"
    return [here / "__pycache__" / name, locations.cache_folder() / name]


def _stored(place: Path) -> list[bytes] | None:
    with contextlib.suppress(OSError):
        data = place.read_bytes()
        if xxhash.xxh3_64_digest(data[8:]) == data[:8]:
            return cast(list[bytes], pickle.loads(data[8:]))
    return None


def _compile(places: list[Path], progress: Progress) -> list[bytes]:
    progress.begin(Stage.COMPILING, len(KERNELS))
    objects = []

    def compile_one(name: str) -> bytes:
        return workers.own().submit(_object_code, name, seconds=600).result(progress)

    try:
        with Workers(limit_memory=False) as workers:
            # The last to be declared are the slowest to compile.
            for code in in_parallel(compile_one, reversed(KERNELS), min(cores(), 4), progress):
                objects.append(code)
                progress.advance()
    except WorkerFailed as error:
        raise DupfinderError(f"the compiler {error}") from None
    data = pickle.dumps(objects)
    for place in places:
        with contextlib.suppress(OSError):
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(place) as file:
                file.write(xxhash.xxh3_64_digest(data) + data)
            break
    return objects


def _object_code(name: str) -> bytes:
    from .compiler import object_code

    return object_code(name)
