"""Turning a kernel into self-contained object code. The only module that imports Numba."""

import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from .bits import call_c, popcount
from .kernels import HELPERS, INLINED, parameter_layouts
from .machine_code import target_machine

# No reference counting and no division check, so that the code needs nothing of Numba's runtime.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _count_ones(typing_context: Any, value: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, types, args: builder.ctpop(*args)


def _call_address(typing_context: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    def emit(context: Any, builder: Any, types: Any, args: Any) -> Any:
        function = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 3)
        return builder.call(builder.inttoptr(args[0], function.as_pointer()), args[1:])

    return numba.int64(*[numba.int64] * 4), emit


_ctpop, _call = intrinsic(_count_ones), intrinsic(_call_address)
overload(call_c, jit_options=_OPTIONS)(
    lambda address, first, second, third: (
        lambda address, first, second, third: _call(address, first, second, third)
    )
)
overload(popcount, jit_options=_OPTIONS)(lambda value: lambda value: _ctpop(value))


@functools.cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=function in INLINED, no_cpython_wrapper=True, **_OPTIONS)(function)


def object_code(function: Callable[..., Any], name: str) -> bytes:
    """Compile a kernel to a C function of this name that takes arrays as address and shape."""
    for callee in (*HELPERS, function):
        _register(callee)
    entry, signature = _entry(function)
    compiled = numba.cfunc(signature, error_model="numpy")(entry)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.link_in(_traps(module))
    for value in (*module.functions, *module.global_variables):
        if value.name == compiled.native_name:
            value.name = name
        elif not value.is_declaration:
            value.linkage = "internal"
    machine = target_machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(machine.emit_object(module))


def _entry(function: Callable[..., Any]) -> tuple[Any, Any]:
    """A function of addresses and sizes that calls the kernel with arrays, and its signature."""
    types, parameters, arguments = [], [], []
    for position, layout in enumerate(parameter_layouts(function)):
        name = f"p{position}"
        if layout:
            item, dimensions = layout
            shape = [f"{name}_{axis}" for axis in range(dimensions)]
            types += [numba.types.CPointer(numba.from_dtype(np.dtype(item)))]
            types += [numba.int64] * dimensions
            parameters += [name, *shape]
            arguments.append(f"carray({name}, ({', '.join(shape)},))")
        else:
            types.append(numba.int64)
            parameters.append(name)
            arguments.append(name)
    call = f"function({', '.join(arguments)})"
    body = f"return {call}" if function.__annotations__["return"] else f"{call}; return 0"
    scope = {"function": function, "carray": numba.carray, "__name__": __name__}
    exec(f"def entry({', '.join(parameters)}): {body}", scope)
    return scope["entry"], numba.int64(*types)


def _traps(module: Any) -> Any:
    """Definitions for what Numba's error handling refers to, which kernels never reach."""
    lines = ["declare void @llvm.trap()"]
    lines += [
        f'define void @"{function.name}"() {{ call void @llvm.trap() unreachable }}'
        for function in module.functions
        if function.is_declaration and function.name.startswith(("Py", "_Py", "numba_", "NRT_"))
    ]
    lines += [
        f'@"{variable.name}" = global i8 0'
        for variable in module.global_variables
        if variable.is_declaration
    ]
    return llvm.parse_assembly("\n".join(lines))
