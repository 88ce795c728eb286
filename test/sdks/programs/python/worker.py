"""The worker under test:  worker.py threads|async SETTINGS"""

import json
import sys
import threading
from typing import Any

import httpx

from leasehold import FailJob, Job, ReleaseJob, Worker
from leasehold.client.models import ChildJob

style, settings = sys.argv[1], json.loads(sys.argv[2])
worker = Worker(
    settings["queue"],
    concurrency=settings["concurrency"],
    grace=settings["grace"],
    poll_interval=settings.get("pollInterval"),
    cooldown=settings.get("cooldown", 0),
)


def download(job: Job) -> Any:
    text = ""
    with httpx.stream("GET", job.payload["url"], timeout=None) as response:
        for chunk in response.iter_text():
            job.raise_if_stopped()
            text += chunk
    return json.loads(text)


async def download_async(job: Job) -> Any:
    async with httpx.AsyncClient(timeout=None) as client:
        return (await client.get(job.payload["url"])).json()


worker.handler("download")(download_async if style == "async" else download)
worker.handler("echo")(lambda job: job.payload)
worker.handler("repeat")(lambda job: "x" * job.payload)
worker.handler("not-json")(lambda job: float("nan"))
worker.handler("deaf")(lambda job: threading.Event().wait())


@worker.handler("resume")
def resume(job: Job) -> Any:
    if job.checkpoint:
        return job.checkpoint
    job.report_progress({"done": 1})
    download(job)
    job.save_checkpoint({"row": 7})
    raise OSError("interrupted")


@worker.handler("chatty")
def chatty(job: Job) -> Any:
    job.report_progress("x" * 5000)
    return download(job)


@worker.handler("split")
def split(job: Job) -> None:
    for part in job.payload:
        job.add_child(ChildJob(type_="echo", payload=part))


@worker.handler("crash")
def crash(job: Job) -> None:
    sys.exit("boom \ud83d")


@worker.handler("reject")
def reject(job: Job) -> None:
    raise FailJob("no such customer", code="bad_input", retryable=False)


@worker.handler("snooze")
def snooze(job: Job) -> None:
    raise ReleaseJob(600, hold="queue")


worker.run()
