import contextlib
import logging
import re
import textwrap
from collections.abc import Iterator

from .._handling.ending import Failure, Suspension, ending_for
from .errands import Threads

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MOST_WAITING_LINES = 10_000
_CLOSE_SECONDS = 2

_logger = logging.getLogger("leasehold")


class Log:
    """Writes from a thread of its own, so that a logger which stalls or raises costs no lease."""

    def __init__(self) -> None:
        self._thread = Threads("leasehold-log", most=1)

    def warn(self, message: str, failure: Failure | None = None) -> None:
        if self._thread.backlog < _MOST_WAITING_LINES:
            self._thread.post(write_line, message, failure)

    def close(self) -> None:
        self._thread.close(_CLOSE_SECONDS)


def warnings_of(job_id: str, suspension: Suspension) -> Iterator[tuple[str, Failure | None]]:
    for step, failure in suspension.failed_steps.items():
        yield (
            f"The step {step!r} of job {job_id} failed beside a wait, and runs again only after it.",
            failure,
        )
    if suspension.was_swallowed:
        swallowed = (
            f"The handler of job {job_id} swallowed its suspension, and what it did afterwards is ignored. "
            "Let Suspended pass, and make no step in a `finally` around a wait."
        )
        yield swallowed, None


def write_error(message: str, error: BaseException) -> None:
    ending = ending_for(error)
    write_line(message, ending if isinstance(ending, Failure) else None)


def write_line(message: str, failure: Failure | None = None) -> None:
    with contextlib.suppress(BaseException):
        if not _logger.isEnabledFor(logging.WARNING):
            return
        cause = failure.cause if failure else None
        # Error trackers read `exc_info`. Formatters print `exc_text` instead, which is made safe here.
        exc_info = None if cause is None else (type(cause), cause, cause.__traceback__)
        line = as_line(message)
        record = _logger.makeRecord(_logger.name, logging.WARNING, __file__, 0, line, (), exc_info)
        if failure:
            record.exc_text = textwrap.indent(
                _escaped(failure.error.stack or failure.error.message).rstrip(), "  "
            )
        _logger.handle(record)


def as_line(text: str) -> str:
    return _escaped(text).replace("\n", "\\n")


def _escaped(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
