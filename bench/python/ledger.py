"""Counts each job's deliveries in a mapped file, so that all of a worker's processes share the counts."""

import mmap
import os
import secrets
from functools import cache

# Brings a payload's JSON to about 200 bytes.
FILLER = secrets.token_hex(90)

PATH_VARIABLE = "BENCH_LEDGER"


@cache
def _deliveries() -> mmap.mmap:
    with open(os.environ[PATH_VARIABLE], "r+b") as file:
        return mmap.mmap(file.fileno(), 0)


def see(n: int) -> None:
    """All that a handler does."""
    _deliveries()[n] += 1
