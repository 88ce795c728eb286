"""A Python contender's turn:  player.py CONTENDER ASSIGNMENT [worker]

It reads the same assignment and steps, and prints the same outcomes, as the Node contenders (../src/peers).
"""

import itertools
import json
import mmap
import os
import sys
import tempfile
import time
from collections.abc import Callable
from subprocess import DEVNULL, Popen

from contender import Assignment, Contender, Step
from ledger import PATH_VARIABLE

Outcome = dict[str, float]


def open_contender(name: str, assignment: Assignment) -> Contender:
    """Imports only the library that is to run."""
    library, style = name.split("-")
    if library == "celery":
        from with_celery import WithCelery

        return WithCelery(assignment, style)
    from with_leasehold import WithAsyncio, WithoutTasks, WithThreads

    return {"threads": WithThreads, "asyncio": WithAsyncio, "untyped": WithoutTasks}[style](assignment)


def enqueue_for(contender: Contender, seconds: float) -> Outcome:
    numbers = itertools.count()
    before = contender.unfinished()
    start = time.perf_counter()
    contender.enqueue_all(lambda: next(numbers) if time.perf_counter() < start + seconds else None)
    took = time.perf_counter() - start
    sent, stored = next(numbers), contender.unfinished() - before
    if stored != sent:
        sys.exit(f"{sent} jobs were sent, and {stored} stored.")
    return {"jobs": stored, "seconds": took}


def work_off(contender: Contender, jobs: int) -> Outcome:
    with tempfile.NamedTemporaryFile() as file:
        file.truncate(jobs)
        deliveries = mmap.mmap(file.fileno(), 0)
        environment = {**os.environ, PATH_VARIABLE: file.name}
        command = [sys.executable, *sys.argv, "worker"]
        with Popen(command, env=environment, stdin=DEVNULL, stdout=DEVNULL) as worker:

            def moment_when(holds: Callable[[], bool]) -> float:
                while worker.poll() is None:
                    asked = time.perf_counter()
                    if holds():
                        return asked
                    time.sleep(0.002)
                sys.exit(f"The worker ended with {worker.returncode}.")

            try:
                # A library's start-up is not held against it.
                start = moment_when(lambda: deliveries.find(b"\1") >= 0)
                moment_when(lambda: deliveries.rfind(b"\0") < 0)
                end = moment_when(lambda: contender.unfinished() == 0)
            finally:
                worker.terminate()
        if wrong := jobs - deliveries[:].count(1):
            sys.exit(f"{wrong} of {jobs} jobs were not delivered exactly once.")
    return {"jobs": jobs, "seconds": end - start}


def take_steps(contender: Contender) -> None:
    stocked = 0
    for line in sys.stdin:
        step: Step = json.loads(line)
        if step["name"] == "stock":
            stocked, start = step["jobs"], time.perf_counter()
            contender.stock(stocked)
            outcome = {"jobs": stocked, "seconds": time.perf_counter() - start}
        elif step["name"] == "enqueue":
            outcome = enqueue_for(contender, step["seconds"])
        elif step["name"] == "work":
            outcome = work_off(contender, stocked)
        else:
            sys.exit(f"The Python contenders have no step {step['name']}.")
        print(json.dumps(outcome), flush=True)


def main(name: str, assignment: str, role: str = "player") -> None:
    if role == "worker" and name == "celery-gevent":
        # Celery's own command does this before it imports anything else.
        from gevent import monkey

        monkey.patch_all()
    contender = open_contender(name, json.loads(assignment))
    if role == "worker":
        contender.work()
    else:
        take_steps(contender)


if __name__ == "__main__":
    main(*sys.argv[1:])
