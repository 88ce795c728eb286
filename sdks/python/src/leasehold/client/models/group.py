from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.group_backoff import GroupBackoff
    from ..models.group_counts import GroupCounts
    from ..models.rate_limit import RateLimit


T = TypeVar("T", bound="Group")


@_attrs_define
class Group:
    """One group of a queue's jobs. A null override means the queue's setting."""

    queue: str
    """ The queue's name. """
    name: str
    """ The group's name. """
    counts: GroupCounts
    """ A group's unfinished and failed jobs. """
    counts_capped: bool
    """ Counting stopped early: it has at least this many jobs. """
    failures: int
    """ Its failures in a row. """
    suspended: bool
    """ It failed so often that it waits for a reset or a new `groupVersion`. """
    probing: bool
    """ It runs one job at a time, until one succeeds. """
    version: None | str
    """ The latest `groupVersion` that is known for it. """
    weight: int
    """ Jobs that the group gets in each turn. Default 1. """
    concurrency: int | None
    """ In place of the queue's `groupConcurrency`. """
    rate_limit: None | RateLimit
    """ In place of the queue's `groupRateLimit`. """
    backoff: GroupBackoff | None
    """ In place of the queue's `groupBackoff`. """
    paused: bool
    """ None of the group's jobs is handed out. """
    blocked_until: datetime.datetime | None
    """ None of the group's jobs is handed out before this time. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415

        queue = self.queue

        name = self.name

        counts = self.counts.to_dict()

        counts_capped = self.counts_capped

        failures = self.failures

        suspended = self.suspended

        probing = self.probing

        version: None | str
        version = self.version

        weight = self.weight

        concurrency: int | None
        concurrency = self.concurrency

        rate_limit: dict[str, Any] | None
        if isinstance(self.rate_limit, RateLimit):
            rate_limit = self.rate_limit.to_dict()
        else:
            rate_limit = self.rate_limit

        backoff: dict[str, Any] | None
        if isinstance(self.backoff, GroupBackoff):
            backoff = self.backoff.to_dict()
        else:
            backoff = self.backoff

        paused = self.paused

        blocked_until: None | str
        if isinstance(self.blocked_until, datetime.datetime):
            blocked_until = self.blocked_until.isoformat()
        else:
            blocked_until = self.blocked_until

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "queue": queue,
                "name": name,
                "counts": counts,
                "countsCapped": counts_capped,
                "failures": failures,
                "suspended": suspended,
                "probing": probing,
                "version": version,
                "weight": weight,
                "concurrency": concurrency,
                "rateLimit": rate_limit,
                "backoff": backoff,
                "paused": paused,
                "blockedUntil": blocked_until,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.group_counts import GroupCounts  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415

        d = dict(src_dict)
        queue = d.pop("queue")

        name = d.pop("name")

        counts = GroupCounts.from_dict(d.pop("counts"))

        counts_capped = d.pop("countsCapped")

        failures = d.pop("failures")

        suspended = d.pop("suspended")

        probing = d.pop("probing")

        def _parse_version(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        version = _parse_version(d.pop("version"))

        weight = d.pop("weight")

        def _parse_concurrency(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        concurrency = _parse_concurrency(d.pop("concurrency"))

        def _parse_rate_limit(data: object) -> None | RateLimit:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                rate_limit_type_0 = RateLimit.from_dict(data)

                return rate_limit_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | RateLimit, data)

        rate_limit = _parse_rate_limit(d.pop("rateLimit"))

        def _parse_backoff(data: object) -> GroupBackoff | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                backoff_type_0 = GroupBackoff.from_dict(data)

                return backoff_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(GroupBackoff | None, data)

        backoff = _parse_backoff(d.pop("backoff"))

        paused = d.pop("paused")

        def _parse_blocked_until(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                blocked_until_type_0 = datetime.datetime.fromisoformat(data)

                return blocked_until_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        blocked_until = _parse_blocked_until(d.pop("blockedUntil"))

        group = cls(
            queue=queue,
            name=name,
            counts=counts,
            counts_capped=counts_capped,
            failures=failures,
            suspended=suspended,
            probing=probing,
            version=version,
            weight=weight,
            concurrency=concurrency,
            rate_limit=rate_limit,
            backoff=backoff,
            paused=paused,
            blocked_until=blocked_until,
        )

        group.additional_properties = d
        return group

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
