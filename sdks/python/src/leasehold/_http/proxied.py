import httpx

from .address import Address
from .direct import Headers, Response, no_answer


class ProxiedTransport:
    def __init__(self, address: Address, is_async: bool) -> None:
        self._address = address
        limits = httpx.Limits(max_connections=None)
        self._client = httpx.AsyncClient(limits=limits) if is_async else httpx.Client(limits=limits)

    async def send(self, method: str, path: str, headers: Headers, body: bytes, seconds: float) -> Response:
        client, url = self._client, self._address.url + path
        request = client.build_request(method, url, headers=headers, content=body, timeout=seconds)
        try:
            response = (
                client.send(request) if isinstance(client, httpx.Client) else await client.send(request)
            )
        except httpx.HTTPError as error:
            never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
            raise no_answer(self._address, error, may_have_arrived=not never_left) from error
        return Response(response.status_code, response.content, response.headers.get("retry-after", ""))

    async def close(self) -> None:
        if isinstance(self._client, httpx.Client):
            self._client.close()
        else:
            await self._client.aclose()
