"""Arranges the template's memory so that a fork copies less of it."""

import ctypes
from pathlib import Path

MADV_COLLAPSE = 25
HUGE_PAGE_BYTES = 2 << 20
SMALL_SIZES = range(16, 513, 16)  # of Python's own allocator
RUN_BYTES, MOST_BLOCKS = 12_000, 30_000


def compact() -> None:
    _fill_gaps()
    _use_huge_pages()


def _fill_gaps() -> None:
    """A fork's new objects would go into the gaps between old ones, and copy a page for each."""
    allocate = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t)(
        ("PyObject_Malloc", ctypes.pythonapi)
    )
    for size in SMALL_SIZES:
        start = last = 0
        for _ in range(MOST_BLOCKS):
            block = allocate(size)
            start, last = start if block == last + size else block, block
            if block - start > RUN_BYTES:  # one after another, so this is fresh memory
                break


def _use_huge_pages() -> None:
    """A fork then copies one page table entry in place of 512. It needs Linux 6.1."""
    advise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, access, *_, last = line.split()
        start, end = (int(address, 16) for address in span.split("-"))
        if access == "rw-p" and last in ("0", "[heap]") and end - start > HUGE_PAGE_BYTES:
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)
