"""Declaring, compiling and loading kernels."""

import importlib
import sys

import numpy as np
import pytest
from making import write

from dupfinder.engine import DupfinderError, Progress
from dupfinder.engine.runtime import kernels, machine_code, versions
from dupfinder.engine.runtime.kernels import I64, helper, kernel

pytestmark = pytest.mark.fresh_workers

CONSTANTS = "STEP = {step}\n"
MODULE = """
import constants
from dupfinder.engine.runtime.kernels import I64, helper, kernel

@helper
def stepped(value):
    return value {sign} constants.STEP

@kernel
def total(values: I64) -> int:
    found = 0
    for value in values:
        found += stepped(value)
    return found
"""


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "_folders", lambda: [tmp_path / "store"])
    return tmp_path / "store"


@pytest.fixture
def declare(tmp_path, monkeypatch):
    """Imports a module with a kernel afresh, from outside the package."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def imported(step=1, sign="+", before=""):
        source = before + MODULE.format(sign=sign)
        write(tmp_path, {"constants.py": CONSTANTS.format(step=step), "elsewhere.py": source})
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("elsewhere").total

    def forget():
        for name in ("constants", "elsewhere"):
            sys.modules.pop(name, None)

    yield imported
    forget()


def test_a_kernel_may_be_declared_late_in_any_module(declare, store, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert declare()(np.arange(4)) == 10
    assert len(list(store.iterdir())) == 1
    monkeypatch.setattr(machine_code, "_compile", None)
    assert declare()(np.arange(5)) == 15
    with pytest.raises(TypeError, match="contiguous"):
        declare()(np.arange(5)[::2])


def test_a_kernel_may_be_declared_in_a_function_and_a_bad_one_is_an_error():
    def declared(factor):
        @helper
        def times(value):
            return value * factor

        @kernel
        def last(values: I64) -> int:
            return times(values[len(values) - 1])

        return last

    assert [declared(factor)(np.arange(4)) for factor in (2, 3)] == [6, 9]
    with pytest.raises(DupfinderError, match=r"cannot compile .*last"):
        declared({})(np.arange(4))


def test_stored_code_goes_by_the_kernel_its_helpers_its_constants_and_the_tools(
    declare, monkeypatch
):
    def symbol(**changes):
        return machine_code.symbol_of(declare(**changes).__wrapped__)

    symbols = [symbol(), symbol(step=2), symbol(sign="-")]
    assert symbol(before="# a comment\n") == symbols[0]
    monkeypatch.setattr(machine_code, "_tools", machine_code._tools.__wrapped__)
    for changed in ("numba", "llvmlite"):
        monkeypatch.setattr(
            machine_code, "installed", lambda *names, one=changed: [n == one for n in names]
        )
        symbols.append(symbol())
    assert len(set(symbols)) == 5
    assert versions.installed("numpy", "no such library") == (np.__version__, "")


def test_a_kernel_that_is_missing_is_an_error(declare, tmp_path, monkeypatch):
    total = declare()
    (tmp_path / "elsewhere.py").unlink()
    with pytest.raises(DupfinderError, match="cannot find elsewhere:total"):
        total(np.arange(4))
    monkeypatch.undo()
    (other,) = machine_code.machine_code([kernels._declared[0].function], Progress())
    monkeypatch.setattr(kernels, "machine_code", lambda *_: [other._replace(symbol="absent")])
    with pytest.raises(DupfinderError, match="lacks total"):
        total(np.arange(4))


def test_damaged_machine_code_is_not_loaded(store):
    machine_code._store("whole", b"code")
    write(store, {"cut.bin": (store / "whole.bin").read_bytes()[:-1], "empty.bin": b""})
    found = [machine_code._stored(name) for name in ("whole", "cut", "empty", "absent")]
    assert found == [b"code", b"", b"", b""]
