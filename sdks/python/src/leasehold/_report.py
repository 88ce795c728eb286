import traceback
from dataclasses import dataclass
from typing import Any

from ._job import FailJob, Job, ReleaseJob
from ._refusal import Refusal
from ._service import Service, log
from .client.models import CompleteItem, ErrorReport, FailItem, ReleaseItem
from .client.types import UNSET

_TEXT_LENGTH = 16_000


@dataclass
class Outcome:
    """What a handler returned or raised."""

    result: Any = None
    error: BaseException | None = None


async def report(service: Service, job: Job, token: str, outcome: Outcome) -> None:
    """Ends the lease with a complete, a fail or a release."""
    if job.stop_reason == "lease_lost":
        return
    try:
        if outcome.error is None:
            await _complete(service, job, token, outcome.result)
        elif job.stop_reason or isinstance(outcome.error, ReleaseJob):
            await _release(service, job, token, outcome.error)
        else:
            await _fail(service, job, token, outcome.error)
    except Refusal as refusal:
        log.warning("Job %s could not be reported: %s", job.id, refusal)


async def _complete(service: Service, job: Job, token: str, result: Any) -> None:
    try:
        await service.complete(
            CompleteItem(id=job.id, lease_token=token, result=result, children=job._children)
        )
    except Refusal as refusal:
        if refusal.ends_lease:
            raise
        message = f"The result was refused. {refusal.detail}"
        await _fail(service, job, token, FailJob(message, code=refusal.code, retryable=False))


async def _fail(service: Service, job: Job, token: str, error: BaseException) -> None:
    log.warning("Job %s failed on attempt %d.", job.id, job.attempt, exc_info=error)
    failure = error if isinstance(error, FailJob) else FailJob(str(error))
    item = FailItem(
        id=job.id,
        lease_token=token,
        error=ErrorReport(
            message=_text(str(error) or type(error).__name__),
            code=_text(failure.code or type(error).__name__),
            stack=_text("".join(traceback.format_exception(error))),
        ),
        retryable=failure.retryable,
        retry_after_seconds=UNSET if failure.retry_after is None else failure.retry_after,
        checkpoint=job._notes.get("checkpoint", UNSET),
    )
    try:
        await service.fail(item)
    except Refusal as refusal:
        _allow_bare_repeat(job, refusal)
        await service.fail(FailItem(id=job.id, lease_token=token, error=item.error, retryable=item.retryable))


async def _release(service: Service, job: Job, token: str, cause: BaseException) -> None:
    item = ReleaseItem(id=job.id, lease_token=token, checkpoint=job._notes.get("checkpoint", UNSET))
    if isinstance(cause, ReleaseJob):
        item.delay_seconds = max(cause.delay, 0)
        item.hold = cause.hold or UNSET
    try:
        await service.release(item)
    except Refusal as refusal:
        _allow_bare_repeat(job, refusal)
        await service.release(ReleaseItem(id=job.id, lease_token=token))


def _allow_bare_repeat(job: Job, refusal: Refusal) -> None:
    if refusal.ends_lease:
        raise refusal
    log.warning("Reporting job %s without its checkpoint and delay: %s", job.id, refusal)


def _text(text: str) -> str:
    return text[:_TEXT_LENGTH].encode(errors="replace").decode()
