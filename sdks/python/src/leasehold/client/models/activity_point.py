from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="ActivityPoint")


@_attrs_define
class ActivityPoint:
    """What happened in a queue during one step of time."""

    at: datetime.datetime
    """ The start of the step. """
    enqueued: int
    """ Jobs that were enqueued. """
    started: int
    """ Attempts that started. """
    completed: int
    """ Jobs that completed. """
    failed: int
    """ Jobs that failed for good. """
    cancelled: int
    """ Jobs that were cancelled. """
    retried: int
    """ Attempts that failed or expired, with another to come. """
    wait_seconds: float | None
    """ The mean time that the started jobs had been ready. """
    run_seconds: float | None
    """ The mean time that the ended attempts had run. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        at = self.at.isoformat()

        enqueued = self.enqueued

        started = self.started

        completed = self.completed

        failed = self.failed

        cancelled = self.cancelled

        retried = self.retried

        wait_seconds: float | None
        wait_seconds = self.wait_seconds

        run_seconds: float | None
        run_seconds = self.run_seconds

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "at": at,
                "enqueued": enqueued,
                "started": started,
                "completed": completed,
                "failed": failed,
                "cancelled": cancelled,
                "retried": retried,
                "waitSeconds": wait_seconds,
                "runSeconds": run_seconds,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        at = datetime.datetime.fromisoformat(d.pop("at"))

        enqueued = d.pop("enqueued")

        started = d.pop("started")

        completed = d.pop("completed")

        failed = d.pop("failed")

        cancelled = d.pop("cancelled")

        retried = d.pop("retried")

        def _parse_wait_seconds(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        wait_seconds = _parse_wait_seconds(d.pop("waitSeconds"))

        def _parse_run_seconds(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        run_seconds = _parse_run_seconds(d.pop("runSeconds"))

        activity_point = cls(
            at=at,
            enqueued=enqueued,
            started=started,
            completed=completed,
            failed=failed,
            cancelled=cancelled,
            retried=retried,
            wait_seconds=wait_seconds,
            run_seconds=run_seconds,
        )

        activity_point.additional_properties = d
        return activity_point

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
