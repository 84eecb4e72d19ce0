"""How the kernels are compiled: serial, free of the GIL, and with no allocation or reference counting."""

from collections.abc import Callable
from typing import TypeVar

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable)

_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compiled into the kernels that call it."""
    return register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Compiled into the very loop that calls it, so that the loop vectorises."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def entry(function: Function) -> Function:
    """Called from Python and cached on disk. numba renews the cache only when its own file changes."""
    return njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
