import asyncio
import base64
import hmac
import json
import logging
import threading
import time
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import pytest

from leasehold import Job, ReleaseJob, Task, Worker
from leasehold.push import InvalidDelivery, Receiver, Verifier

KEY = b"a key of thirty-two bytes, or so"
SECRET = f"whsec_{base64.b64encode(KEY).decode()}"


def delivery(payload: str = "null", **fields: Any) -> tuple[bytes, dict[str, str]]:
    job = {"id": "7", "queue": "work", "type": "price", "cost": 1, "attempt": 1, "maxAttempts": 3}
    job |= {"group": None, "metadata": None, "checkpoint": None, **fields}
    body, now = f'{json.dumps(job)[:-1]}, "payload": {payload}}}'.encode(), int(time.time())
    digest = base64.b64encode(hmac.digest(KEY, b"msg_1.%d.%b" % (now, body), "sha256")).decode()
    return body, {"Webhook-Id": "msg_1", "Webhook-Timestamp": str(now), "Webhook-Signature": f"v1,{digest}"}


def receiver_of(handler: Any, task: Any = None) -> Receiver:
    worker = Worker()
    worker.handler(task)(handler)
    return Receiver(worker, secret=SECRET)


def test_a_delivery_gives_its_job_and_its_id() -> None:
    body, headers = delivery('"ü"')
    for form in (body, body.decode()):
        verified = Verifier(f"{SECRET}\n").verify(form, headers)
        assert (verified.id, verified.job["payload"]) == ("msg_1", "ü")
    with pytest.raises(InvalidDelivery, match="No signature matches"):
        Verifier(SECRET).verify(body + b" ", headers)
    with pytest.raises(TypeError, match="raw body"):
        Verifier(SECRET).verify(json.loads(body), headers)


@pytest.mark.parametrize(
    "secret", [None, "", [], [SECRET, None], "whsec_", "whsec_c2hvcnQ=", SECRET[6:], KEY]
)
def test_a_missing_or_malformed_secret_is_refused_at_once(secret: Any) -> None:
    with pytest.raises(ValueError, match=r"The push secret is (missing|malformed)"):
        Receiver(Worker(), secret=secret)


def test_a_decimal_keeps_its_digits() -> None:
    receiver = receiver_of(
        lambda job: str(job.payload), Task("price", queue="work", payload=Decimal, result=str)
    )
    assert receiver.receive(*delivery("19.90")).body == '"19.90"'


def test_a_release_without_a_delay_still_waits() -> None:
    def snooze(job: Job) -> None:
        raise ReleaseJob

    status, headers, _ = receiver_of(snooze).receive(*delivery())
    assert (status, headers["retry-after"]) == (429, "1")


def test_async_handlers_share_one_loop_behind_a_blocking_server() -> None:
    loops = []

    async def note_loop(job: Job) -> None:
        loops.append(asyncio.get_running_loop())

    receiver = receiver_of(note_loop)
    assert [receiver.receive(*delivery()).status for _ in range(2)] == [200, 200]
    assert loops[0] is loops[1]


def test_a_time_out_cancels_an_async_handler_behind_a_blocking_server() -> None:
    async def wait(job: Job) -> None:
        await asyncio.Event().wait()

    assert receiver_of(wait).receive(*delivery(timeoutAt=datetime.now(UTC).isoformat())).status == 500


def test_plain_handlers_get_a_thread_each_on_an_event_loop() -> None:
    together = threading.Barrier(40, timeout=30)
    receiver = receiver_of(lambda job: together.wait())

    async def deliver() -> set[int]:
        answers = await asyncio.gather(
            *(receiver.receive_async(*delivery()) for _ in range(together.parties))
        )
        return {answer.status for answer in answers}

    assert asyncio.run(deliver()) == {200}


def test_a_cancelled_request_tells_its_handler_to_stop() -> None:
    jobs: list[Job] = []

    async def deliver() -> None:
        async def cancel_request(job: Job) -> None:
            jobs.append(job)
            request.cancel()
            await asyncio.Event().wait()

        request = asyncio.create_task(receiver_of(cancel_request).receive_async(*delivery()))
        await asyncio.wait([request])
        assert request.cancelled()

    asyncio.run(deliver())
    assert [job.stop_reason for job in jobs] == ["shutdown"]


def test_progress_is_dropped_and_the_log_is_the_process_s_own(caplog: pytest.LogCaptureFixture) -> None:
    def chat(job: Job) -> None:
        job.report_progress(1)
        job.logger.warning("a\nb")

    assert receiver_of(chat).receive(*delivery()).body == "null"
    assert caplog.record_tuples == [("leasehold.job", logging.WARNING, "Job 7: a\\nb")]
