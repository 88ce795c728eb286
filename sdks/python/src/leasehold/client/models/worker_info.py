from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="WorkerInfo")


@_attrs_define
class WorkerInfo:
    """A worker that has claimed lately."""

    worker_id: str
    """ The name that it claims under. """
    queues: list[str]
    """ The queues that it claims from. """
    last_seen_at: datetime.datetime
    """ About when it last claimed. """
    capacity: int | None
    """ The capacity that it last stated. """
    running: int
    """ How many leases it holds. """
    job_ids: list[str]
    """ Some of the jobs that it holds. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        worker_id = self.worker_id

        queues = self.queues

        last_seen_at = self.last_seen_at.isoformat()

        capacity: int | None
        capacity = self.capacity

        running = self.running

        job_ids = self.job_ids

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "workerId": worker_id,
                "queues": queues,
                "lastSeenAt": last_seen_at,
                "capacity": capacity,
                "running": running,
                "jobIds": job_ids,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        worker_id = d.pop("workerId")

        queues = cast(list[str], d.pop("queues"))

        last_seen_at = datetime.datetime.fromisoformat(d.pop("lastSeenAt"))

        def _parse_capacity(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        capacity = _parse_capacity(d.pop("capacity"))

        running = d.pop("running")

        job_ids = cast(list[str], d.pop("jobIds"))

        worker_info = cls(
            worker_id=worker_id,
            queues=queues,
            last_seen_at=last_seen_at,
            capacity=capacity,
            running=running,
            job_ids=job_ids,
        )

        worker_info.additional_properties = d
        return worker_info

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
