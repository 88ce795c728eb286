from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.metadata import Metadata


T = TypeVar("T", bound="ClaimedJob")


@_attrs_define
class ClaimedJob:
    """A job that is leased to the caller."""

    id: str
    """ The job's id. """
    queue: str
    """ The queue that it came from. """
    type_: None | str
    """ The label to choose a handler by. """
    payload: Any
    """ The input, as sent. Null if there was none. """
    group: None | str
    """ The group that it belongs to. """
    cost: int
    """ How much of the worker's capacity it takes up. """
    attempt: int
    """ The number of this attempt, from 1. """
    max_attempts: int
    """ The number of its last allowed attempt. """
    checkpoint: Any
    """ What an earlier attempt left to resume from, or null. """
    metadata: Metadata | None
    """ Strings for correlation, such as `traceparent`. The worker gets them. """
    lease_token: str
    """ Send it with every call about this attempt. """
    lease_expires_at: datetime.datetime
    """ When the job is taken back, unless a heartbeat extends the lease. """
    lease_seconds: float
    """ The length of the lease, to pace heartbeats by. """
    timeout_at: datetime.datetime | None
    """ When the attempt ends, whatever its heartbeats. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.metadata import Metadata  # noqa: PLC0415

        id = self.id

        queue = self.queue

        type_: None | str
        type_ = self.type_

        payload = self.payload

        group: None | str
        group = self.group

        cost = self.cost

        attempt = self.attempt

        max_attempts = self.max_attempts

        checkpoint = self.checkpoint

        metadata: dict[str, Any] | None
        if isinstance(self.metadata, Metadata):
            metadata = self.metadata.to_dict()
        else:
            metadata = self.metadata

        lease_token = self.lease_token

        lease_expires_at = self.lease_expires_at.isoformat()

        lease_seconds = self.lease_seconds

        timeout_at: None | str
        if isinstance(self.timeout_at, datetime.datetime):
            timeout_at = self.timeout_at.isoformat()
        else:
            timeout_at = self.timeout_at

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "queue": queue,
                "type": type_,
                "payload": payload,
                "group": group,
                "cost": cost,
                "attempt": attempt,
                "maxAttempts": max_attempts,
                "checkpoint": checkpoint,
                "metadata": metadata,
                "leaseToken": lease_token,
                "leaseExpiresAt": lease_expires_at,
                "leaseSeconds": lease_seconds,
                "timeoutAt": timeout_at,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.metadata import Metadata  # noqa: PLC0415

        d = dict(src_dict)
        id = d.pop("id")

        queue = d.pop("queue")

        def _parse_type_(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        type_ = _parse_type_(d.pop("type"))

        payload = d.pop("payload")

        def _parse_group(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        group = _parse_group(d.pop("group"))

        cost = d.pop("cost")

        attempt = d.pop("attempt")

        max_attempts = d.pop("maxAttempts")

        checkpoint = d.pop("checkpoint")

        def _parse_metadata(data: object) -> Metadata | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                metadata_type_0 = Metadata.from_dict(data)

                return metadata_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Metadata | None, data)

        metadata = _parse_metadata(d.pop("metadata"))

        lease_token = d.pop("leaseToken")

        lease_expires_at = datetime.datetime.fromisoformat(d.pop("leaseExpiresAt"))

        lease_seconds = d.pop("leaseSeconds")

        def _parse_timeout_at(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                timeout_at_type_0 = datetime.datetime.fromisoformat(data)

                return timeout_at_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        timeout_at = _parse_timeout_at(d.pop("timeoutAt"))

        claimed_job = cls(
            id=id,
            queue=queue,
            type_=type_,
            payload=payload,
            group=group,
            cost=cost,
            attempt=attempt,
            max_attempts=max_attempts,
            checkpoint=checkpoint,
            metadata=metadata,
            lease_token=lease_token,
            lease_expires_at=lease_expires_at,
            lease_seconds=lease_seconds,
            timeout_at=timeout_at,
        )

        claimed_job.additional_properties = d
        return claimed_job

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
