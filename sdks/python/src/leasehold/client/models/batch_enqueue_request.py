from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.queued_job import QueuedJob


T = TypeVar("T", bound="BatchEnqueueRequest")


@_attrs_define
class BatchEnqueueRequest:
    """Independent enqueues in one request."""

    jobs: list[QueuedJob]
    """ They line up in this order. """
    atomic: bool | Unset = UNSET
    """ Store all of the jobs or none, exactly as a bulk call does. """
    shuffle: bool | Unset = UNSET
    """ As in a bulk call. Only together with `atomic`. """

    def to_dict(self) -> dict[str, Any]:
        jobs = []
        for jobs_item_data in self.jobs:
            jobs_item = jobs_item_data.to_dict()
            jobs.append(jobs_item)

        atomic = self.atomic

        shuffle = self.shuffle

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "jobs": jobs,
            }
        )
        if atomic is not UNSET:
            field_dict["atomic"] = atomic
        if shuffle is not UNSET:
            field_dict["shuffle"] = shuffle

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.queued_job import QueuedJob  # noqa: PLC0415

        d = dict(src_dict)
        jobs = []
        _jobs = d.pop("jobs")
        for jobs_item_data in _jobs:
            jobs_item = QueuedJob.from_dict(jobs_item_data)

            jobs.append(jobs_item)

        atomic = d.pop("atomic", UNSET)

        shuffle = d.pop("shuffle", UNSET)

        batch_enqueue_request = cls(
            jobs=jobs,
            atomic=atomic,
            shuffle=shuffle,
        )

        return batch_enqueue_request
