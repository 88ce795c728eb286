"""The thread that calls `Worker.run` takes the signals, and runs the `async def` handlers."""

import asyncio
import concurrent.futures
import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

from .._forks import STOP_SIGNALS
from .._handling.own_loop import OwnLoop

_WAKE_SECONDS = 0.5
_UNBLOCK_SECONDS = 2


@contextlib.contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """A second signal ends the process."""

    def on_signal(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        stop()

    with _handling(STOP_SIGNALS, on_signal):
        yield


def run_until(own: OwnLoop, done: concurrent.futures.Future[None]) -> None:
    """Runs the loop until the keeper is done, even if a handler then blocks it."""
    ended = asyncio.wrap_future(done, loop=own.loop)
    has_returned = threading.Event()

    def wake() -> None:
        # A signal that the system gives to another thread does not end this one's wait.
        own.loop.call_later(_WAKE_SECONDS, wake)

    def interrupt(*_: object) -> None:
        if done.done() and own.loop.is_running():
            raise KeyboardInterrupt("The worker has stopped, and this handler was blocking its event loop.")

    def unblock(thread: int) -> None:
        concurrent.futures.wait([done])
        while not has_returned.wait(_UNBLOCK_SECONDS):
            signal.pthread_kill(thread, signal.SIGURG)

    wake()
    # Nothing else uses SIGURG, and one that comes late is ignored.
    with _handling([signal.SIGURG] if hasattr(signal, "SIGURG") else [], interrupt) as is_handled:
        if is_handled:
            threading.Thread(target=unblock, args=[threading.get_ident()], daemon=True).start()
        try:
            own.run_until(ended)
        finally:
            has_returned.set()
    ended.result()


@contextlib.contextmanager
def _handling(numbers: Any, handler: Callable[..., None]) -> Iterator[bool]:
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield bool(previous)
    finally:
        for number, former in previous.items():
            signal.signal(number, signal.SIG_DFL if former is None else former)
