from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="DeletedQueue")


@_attrs_define
class DeletedQueue:
    """A queue that was deleted."""

    name: str
    """ The queue's name. """
    deleted_jobs: int
    """ How many jobs went with it. """
    remaining_jobs: int
    """ Jobs that are left, because jobs in other queues need them or the call ran out of time. Repeat it until this
    is 0. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        name = self.name

        deleted_jobs = self.deleted_jobs

        remaining_jobs = self.remaining_jobs

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "name": name,
                "deletedJobs": deleted_jobs,
                "remainingJobs": remaining_jobs,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        name = d.pop("name")

        deleted_jobs = d.pop("deletedJobs")

        remaining_jobs = d.pop("remainingJobs")

        deleted_queue = cls(
            name=name,
            deleted_jobs=deleted_jobs,
            remaining_jobs=remaining_jobs,
        )

        deleted_queue.additional_properties = d
        return deleted_queue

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
