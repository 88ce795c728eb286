import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import Any

_CLEANUP_SECONDS = 1


class OwnLoop:
    """An event loop for handlers, which goes on if one stops it or a stray task raises SystemExit."""

    def __init__(self, on_trouble: Callable[[BaseException], object]) -> None:
        self.loop = asyncio.new_event_loop()
        self._on_trouble = on_trouble

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        task = self.loop.create_task(coroutine)
        self.run_until(task)
        return task.result()

    def run_until(self, end: asyncio.Future[Any]) -> None:
        asyncio.set_event_loop(self.loop)
        end.add_done_callback(lambda _: self.loop.stop())
        while not end.done():
            try:
                self.loop.run_forever()
            except (SystemExit, KeyboardInterrupt) as error:
                self._on_trouble(error)

    def close(self) -> None:
        """Unlike `asyncio.run`, it does not wait for ever for a task that swallows its cancellation."""
        with contextlib.suppress(RuntimeError, asyncio.CancelledError):
            self.run(self._clean_up())
        asyncio.set_event_loop(None)
        self.loop.close()

    async def _clean_up(self) -> None:
        if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_CLEANUP_SECONDS)
        await asyncio.wait([asyncio.create_task(self.loop.shutdown_asyncgens())], timeout=_CLEANUP_SECONDS)
