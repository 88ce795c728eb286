from typing import TYPE_CHECKING, Any

from ._http.address import resolve_key, resolve_url

if TYPE_CHECKING:
    from .client import AuthenticatedClient

# Above the longest `waitSeconds`.
_TIMEOUT_SECONDS = 70


def connect(url: str | None = None, key: str | None = None, **httpx_args: Any) -> "AuthenticatedClient":
    """Returns a generated client. `url` and `key` default to LEASEHOLD_URL and LEASEHOLD_KEY."""
    import httpx

    from .client import AuthenticatedClient

    key = resolve_key(key)
    return AuthenticatedClient(
        base_url=resolve_url(url),
        token=key,
        # The generated client always sends the header. Without a key it must not read as a credential.
        auth_header_name="Authorization" if key else "X-No-Key",
        prefix="Bearer" if key else "",
        raise_on_unexpected_status=True,
        # The generated client passes these to httpx itself, so they cannot stay among the rest.
        timeout=httpx.Timeout(httpx_args.pop("timeout", httpx.Timeout(_TIMEOUT_SECONDS, connect=10))),
        headers=dict(httpx_args.pop("headers", None) or {}),
        cookies=dict(httpx_args.pop("cookies", None) or {}),
        verify_ssl=httpx_args.pop("verify", True),
        follow_redirects=httpx_args.pop("follow_redirects", False),
        httpx_args=httpx_args,
    )
