"""Keeping the server's memory level."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Each rerun is a new thread, and glibc gives threads heaps of their own that it seldom hands back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
