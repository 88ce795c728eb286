from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

from ..models.new_schedule_catch_up import (
    NewScheduleCatchUp,
    check_new_schedule_catch_up,
)
from ..models.new_schedule_overlap import NewScheduleOverlap, check_new_schedule_overlap
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.queued_job import QueuedJob


T = TypeVar("T", bound="NewSchedule")


@_attrs_define
class NewSchedule:
    """A job to enqueue again and again."""

    job: QueuedJob
    """ A job to enqueue, with its queue. """
    cron: str | Unset = UNSET
    """ A cron expression. Give this or `everySeconds`. """
    every_seconds: float | Unset = UNSET
    """ The time between runs. Give this or `cron`. """
    timezone: str | Unset = UNSET
    """ The IANA time zone that `cron` is read in. Default `UTC`. """
    overlap: NewScheduleOverlap | Unset = UNSET
    """ Whether to run while the last run is unfinished. Default `skip`. """
    catch_up: NewScheduleCatchUp | Unset = UNSET
    """ Whether to run once for ticks that were missed. Default `latest`. """
    paused: bool | Unset = UNSET
    """ No job is enqueued. """

    def to_dict(self) -> dict[str, Any]:
        job = self.job.to_dict()

        cron = self.cron

        every_seconds = self.every_seconds

        timezone = self.timezone

        overlap: str | Unset = UNSET
        if not isinstance(self.overlap, Unset):
            overlap = self.overlap

        catch_up: str | Unset = UNSET
        if not isinstance(self.catch_up, Unset):
            catch_up = self.catch_up

        paused = self.paused

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "job": job,
            }
        )
        if cron is not UNSET:
            field_dict["cron"] = cron
        if every_seconds is not UNSET:
            field_dict["everySeconds"] = every_seconds
        if timezone is not UNSET:
            field_dict["timezone"] = timezone
        if overlap is not UNSET:
            field_dict["overlap"] = overlap
        if catch_up is not UNSET:
            field_dict["catchUp"] = catch_up
        if paused is not UNSET:
            field_dict["paused"] = paused

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.queued_job import QueuedJob  # noqa: PLC0415

        d = dict(src_dict)
        job = QueuedJob.from_dict(d.pop("job"))

        cron = d.pop("cron", UNSET)

        every_seconds = d.pop("everySeconds", UNSET)

        timezone = d.pop("timezone", UNSET)

        _overlap = d.pop("overlap", UNSET)
        overlap: NewScheduleOverlap | Unset
        if isinstance(_overlap, Unset):
            overlap = UNSET
        else:
            overlap = check_new_schedule_overlap(_overlap)

        _catch_up = d.pop("catchUp", UNSET)
        catch_up: NewScheduleCatchUp | Unset
        if isinstance(_catch_up, Unset):
            catch_up = UNSET
        else:
            catch_up = check_new_schedule_catch_up(_catch_up)

        paused = d.pop("paused", UNSET)

        new_schedule = cls(
            job=job,
            cron=cron,
            every_seconds=every_seconds,
            timezone=timezone,
            overlap=overlap,
            catch_up=catch_up,
            paused=paused,
        )

        return new_schedule
