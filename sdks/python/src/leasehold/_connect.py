import os
from typing import Any

import httpx

from .client import AuthenticatedClient

# Above the longest `waitSeconds`.
_TIMEOUT = httpx.Timeout(70, connect=10)


def connect(url: str | None = None, key: str | None = None, **httpx_args: Any) -> AuthenticatedClient:
    """Returns a generated client. `url` and `key` default to LEASEHOLD_URL and LEASEHOLD_KEY."""
    url = url or os.environ.get("LEASEHOLD_URL") or "http://127.0.0.1:8080"
    if not url.startswith(("http://", "https://")):
        raise ValueError(f"The service's URL must start with http:// or https://, not {url!r}.")
    key = (key or os.environ.get("LEASEHOLD_KEY", "")).strip()
    return AuthenticatedClient(
        base_url=url,
        token=key,
        # The generated client always sends the header. Without a key it must not read as a credential.
        auth_header_name="Authorization" if key else "X-No-Key",
        prefix="Bearer" if key else "",
        timeout=_TIMEOUT,
        raise_on_unexpected_status=True,
        httpx_args=httpx_args,
    )
