"""A kernel's object code: found where an earlier run stored it, or compiled and stored."""

import contextlib
import functools
import importlib.util
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import xxhash
lazy import llvmlite.binding as llvm

from .. import locations
from ..errors import DupfinderError
from .atomic import replacing
from .parallel import cores, in_parallel
from .progress import Progress, Stage
from .versions import code_digest, installed
from .workers import WorkerFailed, Workers

_COMPILE_SECONDS = 600
_MOST_COMPILERS = 4
_CHECKSUM_BYTES = 8


class Code(NamedTuple):
    """An object file, and the name of the C function in it."""

    symbol: str
    data: bytes


def machine_code(functions: list[Callable[..., Any]], progress: Progress) -> list[Code]:
    symbols = list(map(symbol_of, functions))
    found = {symbol: _stored(symbol) for symbol in symbols}
    missing = {s: f for s, f in zip(symbols, functions, strict=True) if not found[s]}
    if missing:
        found |= _compile(missing, progress)
    return [Code(symbol, found[symbol]) for symbol in symbols]


def symbol_of(function: Callable[..., Any]) -> str:
    """Changes with everything that the function's machine code depends on."""
    return f"kernel_{code_digest(function, _tools())}"


def target_machine() -> Any:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


@functools.cache
def _tools() -> str:
    # The compiler's code is read without running it, which would import Numba.
    spec: Any = importlib.util.find_spec(".compiler", __package__)
    system = sys.version, sys.platform, _processor()
    return code_digest(spec.loader.get_code(spec.name), installed("numba", "llvmlite"), system)


@functools.cache
def _processor() -> tuple[str, str]:
    """The CPU name and features to compile for. Numba's own variables override them."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = ""
    with contextlib.suppress(RuntimeError):
        features = llvm.get_host_cpu_features().flatten()
    return (
        os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name()),
        os.environ.get("NUMBA_CPU_FEATURES", features),
    )


def _folders() -> list[Path]:
    """Where code may be stored, best first."""
    return [Path(__file__).with_name("__pycache__"), locations.cache_folder()]


def _stored(symbol: str) -> bytes:
    for folder in _folders():
        with contextlib.suppress(OSError):
            stored = (folder / f"{symbol}.bin").read_bytes()
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if xxhash.xxh3_64_digest(data) == checksum:
                return data
    return b""


def _store(symbol: str, data: bytes) -> None:
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(folder / f"{symbol}.bin") as file:
                file.write(xxhash.xxh3_64_digest(data) + data)
            return


def _compile(functions: dict[str, Callable[..., Any]], progress: Progress) -> dict[str, bytes]:
    def compile_one(symbol: str) -> tuple[str, bytes]:
        function = functions[symbol]
        name = f"{function.__module__}:{function.__qualname__}"
        try:
            # A worker cannot import a kernel of a script, or one within a function.
            if function.__module__ == "__main__" or "<locals>" in name:
                return symbol, _object_code(function, symbol)
            with workers.borrowed() as worker:
                ticket = worker.submit(_by_name, name, symbol, seconds=_COMPILE_SECONDS)
                return symbol, ticket.result(progress)
        except WorkerFailed as failure:
            raise DupfinderError(f"the compiler {failure}") from None

    progress.begin(Stage.COMPILING, len(functions))
    compiled = {}
    threads = min(cores(), _MOST_COMPILERS)
    with Workers(threads, limit_memory=False) as workers:
        # The last to be declared are the slowest to compile.
        for symbol, data in in_parallel(compile_one, reversed(functions), threads, progress):
            _store(symbol, data)
            compiled[symbol] = data
            progress.advance()
    return compiled


def _by_name(name: str, symbol: str) -> bytes:
    # Set for debugging other programs, it would leave nothing to store.
    os.environ.pop("NUMBA_DISABLE_JIT", None)
    try:
        function = pkgutil.resolve_name(name).__wrapped__
    except ImportError, AttributeError:
        raise DupfinderError(f"the compiler cannot find {name}") from None
    # Code must never be stored under the name of other sources.
    if symbol_of(function) != symbol:
        raise DupfinderError("dupfinder has been changed while it ran: start it again")
    return _object_code(function, symbol)


def _object_code(function: Callable[..., Any], symbol: str) -> bytes:
    try:
        from .compiler import object_code

        return object_code(function, symbol)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise DupfinderError(f"cannot compile {function.__qualname__}: {reason}") from error
