"""Python loads this at its start: the process may look up and dial the test's endpoint, and nothing else."""

import os
import sys
from urllib.parse import urlsplit

ENDPOINT = urlsplit(os.environ["AWS_ENDPOINT_URL"])


def guard(event, arguments):
    if event == "socket.getaddrinfo":
        address = arguments[:2]
    elif event == "socket.connect":
        address = arguments[1][:2]
    else:
        return
    if address != (ENDPOINT.hostname, ENDPOINT.port):
        # Not an OSError, which botocore would retry and a test might expect.
        raise RuntimeError(f"{address} is not the test's endpoint")


sys.addaudithook(guard)
