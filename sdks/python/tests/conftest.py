"""Some of these tests need a service at LEASEHOLD_URL. test/sdks/python starts one, and runs them all."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import uuid
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import Gate, StartProgram

from leasehold import Leasehold


@pytest.fixture
def client() -> Iterator[Leasehold]:
    if "LEASEHOLD_URL" not in os.environ:
        pytest.fail("This test needs a service. Set LEASEHOLD_URL.")
    with Leasehold() as client:
        yield client


@pytest.fixture
def queue() -> str:
    return f"test-{uuid.uuid4().hex}"


@pytest.fixture
def gate() -> Iterator[Gate]:
    with contextlib.closing(Gate()) as gate:
        yield gate


@pytest.fixture
def start(queue: str, tmp_path: Path) -> Iterator[StartProgram]:
    """Runs a program that has `QUEUE` and the SDK's names, with its output in pipes."""
    programs: list[subprocess.Popen[str]] = []

    def start(code: str) -> subprocess.Popen[str]:
        path = tmp_path / f"program{len(programs)}.py"
        path.write_text(f"from leasehold import *\nQUEUE = {queue!r}\n{textwrap.dedent(code)}")
        pipe = subprocess.PIPE
        programs.append(subprocess.Popen([sys.executable, path], stdout=pipe, stderr=pipe, text=True))
        return programs[-1]

    yield start
    for program in programs:
        program.send_signal(signal.SIGKILL)
        program.wait()
