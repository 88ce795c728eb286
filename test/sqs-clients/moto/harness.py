"""A pytest plugin in place of moto's conftest.py and its server's reset call. It changes no assertion."""

import json
import os

import boto3
import moto.core
import pytest

# The tests import this constant, or ask STS through the fixture below.
moto.core.DEFAULT_ACCOUNT_ID = "000000000000"

sqs = boto3.client("sqs", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
outcomes = {}


@pytest.fixture
def account_id():
    return moto.core.DEFAULT_ACCOUNT_ID


@pytest.fixture(autouse=True)
def no_queues():
    """Some tests use the same name, and expect a new queue."""
    for url in sqs.list_queues().get("QueueUrls", []):
        sqs.delete_queue(QueueUrl=url)


def pytest_collection_modifyitems(items):
    items[:] = items[int(os.environ["SHARE"]) :: int(os.environ["SHARES"])]


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        name = report.nodeid.removeprefix("tests/test_sqs/")
        outcomes[name] = {"outcome": report.outcome, "detail": report.longreprtext}


def pytest_sessionfinish(session):
    with open(os.environ["OUTCOMES"], "w") as file:
        json.dump(outcomes, file)
    # moto.test.ts judges failed tests. Any other trouble keeps its exit code.
    if session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.OK
