from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="JobPatch")


@_attrs_define
class JobPatch:
    """Changes to a job that is neither running nor finished."""

    priority: int | Unset = UNSET
    """ Higher runs first. """
    run_at: datetime.datetime | Unset = UNSET
    """ It does not run before this time. """
    cost: int | Unset = UNSET
    """ How much of a worker's capacity it takes up. """
    max_attempts: int | Unset = UNSET
    """ The number of its last allowed attempt. """

    def to_dict(self) -> dict[str, Any]:
        priority = self.priority

        run_at: str | Unset = UNSET
        if not isinstance(self.run_at, Unset):
            run_at = self.run_at.isoformat()

        cost = self.cost

        max_attempts = self.max_attempts

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if priority is not UNSET:
            field_dict["priority"] = priority
        if run_at is not UNSET:
            field_dict["runAt"] = run_at
        if cost is not UNSET:
            field_dict["cost"] = cost
        if max_attempts is not UNSET:
            field_dict["maxAttempts"] = max_attempts

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        priority = d.pop("priority", UNSET)

        _run_at = d.pop("runAt", UNSET)
        run_at: datetime.datetime | Unset
        if isinstance(_run_at, Unset):
            run_at = UNSET
        else:
            run_at = datetime.datetime.fromisoformat(_run_at)

        cost = d.pop("cost", UNSET)

        max_attempts = d.pop("maxAttempts", UNSET)

        job_patch = cls(
            priority=priority,
            run_at=run_at,
            cost=cost,
            max_attempts=max_attempts,
        )

        return job_patch
