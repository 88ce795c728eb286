import functools
import os
import re
import ssl
import urllib.request
from urllib.parse import quote, urlsplit


def resolve_url(url: str | None) -> str:
    url = url or os.environ.get("LEASEHOLD_URL") or "http://127.0.0.1:8080"
    if not url.startswith(("http://", "https://")):
        raise ValueError(f"The service's URL must start with http:// or https://, not {url!r}.")
    return url


def resolve_key(key: str | None) -> str:
    return (key or os.environ.get("LEASEHOLD_KEY", "")).strip()


class Address:
    """Where the service is, and the headers that every request to it has."""

    def __init__(self, url: str | None, key: str | None) -> None:
        self.url = resolve_url(url).rstrip("/")
        try:
            parts = urlsplit(self.url)
            self.is_secure = parts.scheme == "https"
            self.host = (parts.hostname or "").encode("idna").decode()
            self.port = parts.port or (443 if self.is_secure else 80)
            if not re.fullmatch(r"[\w.:%-]+", self.host):
                raise ValueError("it has no valid host")
        except ValueError as error:
            raise ValueError(f"The service's URL cannot be used: {error}.") from error
        authority = (f"[{self.host}]" if ":" in self.host else self.host) + (
            f":{parts.port}" if parts.port else ""
        )
        self.prefix = quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=")
        self.shown = f"{parts.scheme}://{authority}{self.prefix}"
        """The URL without any password."""
        self.is_direct = parts.username is None and not _is_proxied(parts.scheme, authority)

        self.headers = [("Host", authority), ("Content-Type", "application/json")]
        if key := resolve_key(key):
            if not (key.isascii() and key.isprintable()):
                raise ValueError("The key may hold only printable ASCII characters.")
            self.headers.append(("Authorization", f"Bearer {key}"))

    @functools.cached_property
    def tls(self) -> ssl.SSLContext | None:
        """It trusts what the generated client does: SSL_CERT_FILE, SSL_CERT_DIR, or else certifi's roots."""
        if not self.is_secure:
            return None
        import httpx

        return httpx.create_ssl_context()


def _is_proxied(scheme: str, authority: str) -> bool:
    proxies = urllib.request.getproxies()
    return (scheme in proxies or "all" in proxies) and not urllib.request.proxy_bypass(authority)
