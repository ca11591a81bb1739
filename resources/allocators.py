"""Keeps the libraries' allocators from sitting on freed memory, which is out of each other's reach."""

import ctypes
import platform

import pyarrow as pa

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def release_freed_memory() -> None:
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        glibc = ctypes.CDLL(None)
        # Left to adapt these, it would keep 64 MB of NumPy's for each thread, where no trim reaches.
        glibc.mallopt(_M_MMAP_THRESHOLD, 8_000_000)
        glibc.mallopt(_M_TRIM_THRESHOLD, 24_000_000)
        glibc.malloc_trim(0)
