from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NotRequired, Protocol, TypedDict

CALLERS = 64
QUEUE = "bench"


class Assignment(TypedDict):
    """The part of `Assignment` in ../src/peers/contender.ts that these contenders read."""

    databaseUrl: str
    serverUrl: str
    key: str
    tune: dict[str, int]


class Step(TypedDict):
    name: str
    jobs: NotRequired[int]
    seconds: NotRequired[float]


class Contender(Protocol):
    def enqueue_all(self, next_number: Callable[[], int | None]) -> None:
        """Has CALLERS producers send one job a call, until there is no number left."""

    def stock(self, jobs: int) -> None:
        """Enqueues that many jobs, numbered from 0, in any way."""

    def work(self) -> None:
        """Works with CALLERS slots until SIGTERM. It gets a process of its own."""

    def unfinished(self) -> int:
        """Asks the store itself how many jobs it has whose completion is not committed."""


def in_threads(send: Callable[[int], object], next_number: Callable[[], int | None], count: int) -> None:
    def produce(_: int) -> None:
        for n in iter(next_number, None):
            send(n)

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(produce, range(count)))
