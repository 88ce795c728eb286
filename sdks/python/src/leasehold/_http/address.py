import functools
import os
import ssl
import urllib.request

import httpx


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
            parts = httpx.URL(self.url)
        except httpx.InvalidURL as error:
            raise ValueError(f"The service's URL is not valid: {error}") from error
        self.is_secure = parts.scheme == "https"
        self.host = parts.raw_host.decode()
        self.port = parts.port or (443 if self.is_secure else 80)
        if not self.host or self.port > 65535:
            raise ValueError(f"The service's URL needs a host and a valid port, but is {self.url!r}.")
        self.prefix = parts.raw_path.decode().rstrip("/")
        self.shown = f"{parts.scheme}://{parts.netloc.decode()}{self.prefix}"
        """The URL without any password."""

        self.headers = [("Host", parts.netloc.decode()), ("Content-Type", "application/json")]
        if key := resolve_key(key):
            if not (key.isascii() and key.isprintable()):
                raise ValueError("The key may hold only printable ASCII characters.")
            self.headers.append(("Authorization", f"Bearer {key}"))

        proxies = urllib.request.getproxies()
        has_proxy = parts.scheme in proxies or "all" in proxies
        is_proxied = has_proxy and not urllib.request.proxy_bypass(parts.netloc.decode())
        self.is_direct = not is_proxied and not parts.userinfo

    @functools.cached_property
    def tls(self) -> ssl.SSLContext | None:
        return httpx.create_ssl_context() if self.is_secure else None
