from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.get_queue_activity_period import (
    GetQueueActivityPeriod,
)
from ...models.problem_details import ProblemDetails
from ...models.queue_activity import QueueActivity
from ...types import UNSET, Response, Unset


def _get_kwargs(
    queue: str,
    *,
    period: GetQueueActivityPeriod | Unset = UNSET,
) -> dict[str, Any]:

    params: dict[str, Any] = {}

    json_period: str | Unset = UNSET
    if not isinstance(period, Unset):
        json_period = period

    params["period"] = json_period

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "get",
        "url": "/v1/queues/{queue}/activity".format(
            queue=quote(str(queue), safe=""),
        ),
        "params": params,
    }

    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> ProblemDetails | QueueActivity | None:
    if response.status_code == 200:
        response_200 = QueueActivity.from_dict(response.json())

        return response_200

    if response.status_code == 400:
        response_400 = ProblemDetails.from_dict(response.json())

        return response_400

    if response.status_code == 401:
        response_401 = ProblemDetails.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = ProblemDetails.from_dict(response.json())

        return response_403

    if response.status_code == 404:
        response_404 = ProblemDetails.from_dict(response.json())

        return response_404

    if response.status_code == 431:
        response_431 = ProblemDetails.from_dict(response.json())

        return response_431

    if response.status_code == 503:
        response_503 = ProblemDetails.from_dict(response.json())

        return response_503

    if client.raise_on_unexpected_status:
        raise errors.UnexpectedStatus(response.status_code, response.content)
    else:
        return None


def _build_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Response[ProblemDetails | QueueActivity]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    queue: str,
    *,
    client: AuthenticatedClient | Client,
    period: GetQueueActivityPeriod | Unset = UNSET,
) -> Response[ProblemDetails | QueueActivity]:
    """Get a queue's throughput, failures and waiting time

     Needs the scope `read`.

    Args:
        queue (str):
        period (GetQueueActivityPeriod | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[ProblemDetails | QueueActivity]
    """

    kwargs = _get_kwargs(
        queue=queue,
        period=period,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    queue: str,
    *,
    client: AuthenticatedClient | Client,
    period: GetQueueActivityPeriod | Unset = UNSET,
) -> ProblemDetails | QueueActivity | None:
    """Get a queue's throughput, failures and waiting time

     Needs the scope `read`.

    Args:
        queue (str):
        period (GetQueueActivityPeriod | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        ProblemDetails | QueueActivity
    """

    return sync_detailed(
        queue=queue,
        client=client,
        period=period,
    ).parsed


async def asyncio_detailed(
    queue: str,
    *,
    client: AuthenticatedClient | Client,
    period: GetQueueActivityPeriod | Unset = UNSET,
) -> Response[ProblemDetails | QueueActivity]:
    """Get a queue's throughput, failures and waiting time

     Needs the scope `read`.

    Args:
        queue (str):
        period (GetQueueActivityPeriod | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[ProblemDetails | QueueActivity]
    """

    kwargs = _get_kwargs(
        queue=queue,
        period=period,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    queue: str,
    *,
    client: AuthenticatedClient | Client,
    period: GetQueueActivityPeriod | Unset = UNSET,
) -> ProblemDetails | QueueActivity | None:
    """Get a queue's throughput, failures and waiting time

     Needs the scope `read`.

    Args:
        queue (str):
        period (GetQueueActivityPeriod | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        ProblemDetails | QueueActivity
    """

    return (
        await asyncio_detailed(
            queue=queue,
            client=client,
            period=period,
        )
    ).parsed
