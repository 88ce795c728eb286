import base64
import contextlib
import hmac
import re
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol

from .._errors import LeaseholdError
from .._json import read_json

_TOLERANCE_SECONDS = 300
# At least 24 bytes, the shortest key that Standard Webhooks allows.
_SECRET = re.compile("whsec_([A-Za-z0-9+/]{32,})={0,2}")

Secrets = str | None | Sequence[str | None]
"""None is refused. The type has it so that `os.getenv(…)` can be passed as it is."""


class Headers(Protocol):
    """A dict, or any framework's headers. Their names may be in any case."""

    def items(self) -> Iterable[tuple[str, str]]: ...


class Delivery(NamedTuple):
    id: str
    """The `webhook-id`, which is the same on every attempt until a retry by hand."""
    sent_at: datetime
    job: dict[str, Any]
    """The fields of a claimed job, as the API names them."""


class InvalidDelivery(LeaseholdError, ValueError):
    """The request is not a job that the service has just signed with one of the secrets."""


class Verifier:
    """Checks a delivery's signature, as Standard Webhooks defines it. Any of the secrets may have made it."""

    def __init__(self, secret: Secrets) -> None:
        secrets = secret if isinstance(secret, list | tuple) and secret else [secret]
        self._keys = list(map(_key_of, secrets))

    def verify(self, body: bytes | str, headers: Headers) -> Delivery:
        """Takes the body exactly as it came. Raises `InvalidDelivery`."""
        return self._verify(raw(body), headers, exact=False)

    def _verify(self, body: bytes, headers: Headers, exact: bool) -> Delivery:
        named = {name.lower(): value for name, value in headers.items()}
        webhook_id, timestamp, signatures = (
            _header(named, f"webhook-{name}") for name in ("id", "timestamp", "signature")
        )
        if (
            not re.fullmatch("[0-9]{1,12}", timestamp)
            or abs(time.time() - int(timestamp)) > _TOLERANCE_SECONDS
        ):
            raise InvalidDelivery("The webhook-timestamp is not within five minutes of this host's clock.")
        signed = raw(f"{webhook_id}.{timestamp}.") + body
        expected = [b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256")) for key in self._keys]
        if not any(
            hmac.compare_digest(ours, theirs) for ours in expected for theirs in raw(signatures).split()
        ):
            raise InvalidDelivery("No signature matches. Check that the secret is this queue's push secret.")
        with contextlib.suppress(ValueError):
            job = read_json(body, exact=exact)
            if isinstance(job, dict) and "id" in job and "queue" in job:
                return Delivery(webhook_id, datetime.fromtimestamp(int(timestamp), UTC), job)
        raise InvalidDelivery("The body is signed, but is not a job.")


def raw(body: object) -> bytes:
    if isinstance(body, str):
        return body.encode(errors="replace")
    if isinstance(body, bytes | bytearray | memoryview):
        return bytes(body)
    raise TypeError(f"A delivery is verified by its raw body, as bytes or a str, not {type(body).__name__}.")


def _key_of(secret: object) -> bytes:
    if not secret:
        raise ValueError("The push secret is missing. Is its environment variable set?")
    match = _SECRET.fullmatch(secret.strip()) if isinstance(secret, str) else None
    if not match or len(match[1]) % 4 == 1:
        raise ValueError(
            'The push secret is malformed. Give it whole, as the service does: "whsec_" and base64.'
        )
    return base64.b64decode(match[1] + "=" * (-len(match[1]) % 4))


def _header(named: dict[str, str], name: str) -> str:
    if value := named.get(name):
        return value
    raise InvalidDelivery(f"The header {name} is missing.")
