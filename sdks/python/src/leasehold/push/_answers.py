import math
from typing import NamedTuple

from .._handling.ending import Completion, Ending, Failure, Release

# The service holds a group or a queue no longer.
_LONGEST_HOLD_SECONDS = 3600


class Answer(NamedTuple):
    """An HTTP answer, whose status tells the service what became of the job."""

    status: int
    headers: dict[str, str]
    body: str


def plain(status: int, text: str, headers: dict[str, str] | None = None) -> Answer:
    return Answer(status, {"content-type": "text/plain; charset=utf-8", **(headers or {})}, text)


def not_post() -> Answer:
    return plain(405, "Jobs come by POST.", {"allow": "POST"})


def answer_to(ending: Ending, is_stopped: bool) -> Answer:
    if isinstance(ending, Completion):
        return Answer(200, {"content-type": "application/json"}, ending.result.decode())
    if isinstance(ending, Failure):
        message, code, stack = ending.error
        # The service keeps the start of the text, so the stack comes last.
        text = f"{message} ({code})\n\n{stack or ''}".rstrip()
        # A handler that stopped when it was told to has not failed for good.
        return plain(500 if ending.retryable or is_stopped else 410, text)
    if is_stopped or not isinstance(ending, Release):
        return plain(500, "The attempt timed out, or its caller hung up.")
    # Without a delay, the job would come straight back, for ever.
    seconds = min(max(math.ceil(ending.delay), 1), _LONGEST_HOLD_SECONDS)
    return plain(429, "The job was handed back.", {"retry-after": str(seconds)})
