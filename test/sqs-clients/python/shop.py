"""A Celery application. Its tasks note each run in a file, since SQS has no result backend."""

import json
import os
from urllib.parse import urlsplit

from celery import Celery

# The credentials come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
app = Celery("shop", broker=f"sqs://{urlsplit(os.environ['AWS_ENDPOINT_URL']).netloc}")
app.conf.broker_transport_options = {"region": "us-east-1", "is_secure": False}
app.conf.task_acks_late = True


def note(task, text):
    with open(os.environ["RUNS"], "a") as runs:
        print(
            json.dumps({"text": text, "retries": task.request.retries, "eta": bool(task.request.eta)}),
            file=runs,
        )


@app.task(bind=True)
def greet(self, text):
    note(self, text)


@app.task(bind=True, autoretry_for=(ConnectionError,), max_retries=2, default_retry_delay=1)
def charge(self, text, failures):
    note(self, text)
    if self.request.retries < failures:
        raise ConnectionError("The bank is away")


def order():
    greet.delay(os.environ["TEXT"])
    greet.apply_async(["later"], countdown=2)
    charge.delay("recovers", failures=1)
    charge.delay("gives up", failures=9)
