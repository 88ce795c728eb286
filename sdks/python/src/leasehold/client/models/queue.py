from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.group_backoff import GroupBackoff
    from ..models.on_finish import OnFinish
    from ..models.push import Push
    from ..models.queue_defaults import QueueDefaults
    from ..models.queue_sqs import QueueSqs
    from ..models.rate_limit import RateLimit
    from ..models.retention import Retention
    from ..models.state_counts import StateCounts


T = TypeVar("T", bound="Queue")


@_attrs_define
class Queue:
    """A queue, with its settings and counts. A null limit is no limit."""

    name: str
    """ The queue's name. """
    paused: bool
    """ No job is handed out. Enqueues are still accepted. """
    concurrency: int | None
    """ The most jobs that run at once. """
    rate_limit: None | RateLimit
    """ How often jobs may start. """
    group_concurrency: int | None
    """ The most jobs of one group that run at once. """
    group_rate_limit: None | RateLimit
    """ How often one group's jobs may start. """
    group_ordered: bool
    """ Each group's jobs run one at a time, in the order in which they could first run. """
    group_backoff: GroupBackoff | None
    """ How failing groups are slowed down. """
    max_pass_over_seconds: float
    """ How long a costly job is passed over before a worker drains for it. Default 60. """
    defaults: QueueDefaults
    """ Values for jobs and claims that give none. """
    retention: Retention
    """ How long finished jobs are kept. """
    held_until: datetime.datetime | None
    """ Until when a `release` with `hold` keeps its jobs back. """
    counts: StateCounts
    """ Jobs counted by state. """
    oldest_ready_seconds: float | None
    """ How long its oldest ready job has waited. A lower bound when the ready jobs span more than 100 pairs of
    group and priority. """
    blocked_groups: int
    """ Groups that are paused, suspended, held or backing off, counted up to 100,000. """
    max_unfinished: int | None | Unset = UNSET
    """ With this many unfinished jobs, enqueues are refused with a 429. """
    on_finish: None | OnFinish | Unset = UNSET
    """ Where to enqueue a job when one of its own finishes. """
    limits: list[str] | Unset = UNSET
    """ The limits that it shares with other queues. """
    claimable: int | Unset = UNSET
    """ Ready jobs that pauses, holds, suspension, backoff and the lines of ordered groups would let a worker have.
    Concurrency and rate limits are not considered. """
    oldest_claimable_seconds: float | None | Unset = UNSET
    """ How long the oldest of those has been ready. A lower bound among many groups. """
    claimable_capped: bool | Unset = UNSET
    """ There was too much to count, so `claimable` is a lower bound. """
    push: None | Push | Unset = UNSET
    """ Where the service delivers its jobs, in place of a worker. """
    sqs: None | QueueSqs | Unset = UNSET
    """ Null unless an SQS call has made or changed the queue. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.on_finish import OnFinish  # noqa: PLC0415
        from ..models.push import Push  # noqa: PLC0415
        from ..models.queue_sqs import QueueSqs  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415

        name = self.name

        paused = self.paused

        concurrency: int | None
        concurrency = self.concurrency

        rate_limit: dict[str, Any] | None
        if isinstance(self.rate_limit, RateLimit):
            rate_limit = self.rate_limit.to_dict()
        else:
            rate_limit = self.rate_limit

        group_concurrency: int | None
        group_concurrency = self.group_concurrency

        group_rate_limit: dict[str, Any] | None
        if isinstance(self.group_rate_limit, RateLimit):
            group_rate_limit = self.group_rate_limit.to_dict()
        else:
            group_rate_limit = self.group_rate_limit

        group_ordered = self.group_ordered

        group_backoff: dict[str, Any] | None
        if isinstance(self.group_backoff, GroupBackoff):
            group_backoff = self.group_backoff.to_dict()
        else:
            group_backoff = self.group_backoff

        max_pass_over_seconds = self.max_pass_over_seconds

        defaults = self.defaults.to_dict()

        retention = self.retention.to_dict()

        held_until: None | str
        if isinstance(self.held_until, datetime.datetime):
            held_until = self.held_until.isoformat()
        else:
            held_until = self.held_until

        counts = self.counts.to_dict()

        oldest_ready_seconds: float | None
        oldest_ready_seconds = self.oldest_ready_seconds

        blocked_groups = self.blocked_groups

        max_unfinished: int | None | Unset
        if isinstance(self.max_unfinished, Unset):
            max_unfinished = UNSET
        else:
            max_unfinished = self.max_unfinished

        on_finish: dict[str, Any] | None | Unset
        if isinstance(self.on_finish, Unset):
            on_finish = UNSET
        elif isinstance(self.on_finish, OnFinish):
            on_finish = self.on_finish.to_dict()
        else:
            on_finish = self.on_finish

        limits: list[str] | Unset = UNSET
        if not isinstance(self.limits, Unset):
            limits = self.limits

        claimable = self.claimable

        oldest_claimable_seconds: float | None | Unset
        if isinstance(self.oldest_claimable_seconds, Unset):
            oldest_claimable_seconds = UNSET
        else:
            oldest_claimable_seconds = self.oldest_claimable_seconds

        claimable_capped = self.claimable_capped

        push: dict[str, Any] | None | Unset
        if isinstance(self.push, Unset):
            push = UNSET
        elif isinstance(self.push, Push):
            push = self.push.to_dict()
        else:
            push = self.push

        sqs: dict[str, Any] | None | Unset
        if isinstance(self.sqs, Unset):
            sqs = UNSET
        elif isinstance(self.sqs, QueueSqs):
            sqs = self.sqs.to_dict()
        else:
            sqs = self.sqs

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "name": name,
                "paused": paused,
                "concurrency": concurrency,
                "rateLimit": rate_limit,
                "groupConcurrency": group_concurrency,
                "groupRateLimit": group_rate_limit,
                "groupOrdered": group_ordered,
                "groupBackoff": group_backoff,
                "maxPassOverSeconds": max_pass_over_seconds,
                "defaults": defaults,
                "retention": retention,
                "heldUntil": held_until,
                "counts": counts,
                "oldestReadySeconds": oldest_ready_seconds,
                "blockedGroups": blocked_groups,
            }
        )
        if max_unfinished is not UNSET:
            field_dict["maxUnfinished"] = max_unfinished
        if on_finish is not UNSET:
            field_dict["onFinish"] = on_finish
        if limits is not UNSET:
            field_dict["limits"] = limits
        if claimable is not UNSET:
            field_dict["claimable"] = claimable
        if oldest_claimable_seconds is not UNSET:
            field_dict["oldestClaimableSeconds"] = oldest_claimable_seconds
        if claimable_capped is not UNSET:
            field_dict["claimableCapped"] = claimable_capped
        if push is not UNSET:
            field_dict["push"] = push
        if sqs is not UNSET:
            field_dict["sqs"] = sqs

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.on_finish import OnFinish  # noqa: PLC0415
        from ..models.push import Push  # noqa: PLC0415
        from ..models.queue_defaults import QueueDefaults  # noqa: PLC0415
        from ..models.queue_sqs import QueueSqs  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415
        from ..models.retention import Retention  # noqa: PLC0415
        from ..models.state_counts import StateCounts  # noqa: PLC0415

        d = dict(src_dict)
        name = d.pop("name")

        paused = d.pop("paused")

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

        def _parse_group_concurrency(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        group_concurrency = _parse_group_concurrency(d.pop("groupConcurrency"))

        def _parse_group_rate_limit(data: object) -> None | RateLimit:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                group_rate_limit_type_0 = RateLimit.from_dict(data)

                return group_rate_limit_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | RateLimit, data)

        group_rate_limit = _parse_group_rate_limit(d.pop("groupRateLimit"))

        group_ordered = d.pop("groupOrdered")

        def _parse_group_backoff(data: object) -> GroupBackoff | None:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                group_backoff_type_0 = GroupBackoff.from_dict(data)

                return group_backoff_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(GroupBackoff | None, data)

        group_backoff = _parse_group_backoff(d.pop("groupBackoff"))

        max_pass_over_seconds = d.pop("maxPassOverSeconds")

        defaults = QueueDefaults.from_dict(d.pop("defaults"))

        retention = Retention.from_dict(d.pop("retention"))

        def _parse_held_until(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                held_until_type_0 = datetime.datetime.fromisoformat(data)

                return held_until_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        held_until = _parse_held_until(d.pop("heldUntil"))

        counts = StateCounts.from_dict(d.pop("counts"))

        def _parse_oldest_ready_seconds(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        oldest_ready_seconds = _parse_oldest_ready_seconds(d.pop("oldestReadySeconds"))

        blocked_groups = d.pop("blockedGroups")

        def _parse_max_unfinished(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        max_unfinished = _parse_max_unfinished(d.pop("maxUnfinished", UNSET))

        def _parse_on_finish(data: object) -> None | OnFinish | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                on_finish_type_0 = OnFinish.from_dict(data)

                return on_finish_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | OnFinish | Unset, data)

        on_finish = _parse_on_finish(d.pop("onFinish", UNSET))

        limits = cast(list[str], d.pop("limits", UNSET))

        claimable = d.pop("claimable", UNSET)

        def _parse_oldest_claimable_seconds(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        oldest_claimable_seconds = _parse_oldest_claimable_seconds(
            d.pop("oldestClaimableSeconds", UNSET)
        )

        claimable_capped = d.pop("claimableCapped", UNSET)

        def _parse_push(data: object) -> None | Push | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                push_type_0 = Push.from_dict(data)

                return push_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Push | Unset, data)

        push = _parse_push(d.pop("push", UNSET))

        def _parse_sqs(data: object) -> None | QueueSqs | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                sqs_type_0 = QueueSqs.from_dict(data)

                return sqs_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | QueueSqs | Unset, data)

        sqs = _parse_sqs(d.pop("sqs", UNSET))

        queue = cls(
            name=name,
            paused=paused,
            concurrency=concurrency,
            rate_limit=rate_limit,
            group_concurrency=group_concurrency,
            group_rate_limit=group_rate_limit,
            group_ordered=group_ordered,
            group_backoff=group_backoff,
            max_pass_over_seconds=max_pass_over_seconds,
            defaults=defaults,
            retention=retention,
            held_until=held_until,
            counts=counts,
            oldest_ready_seconds=oldest_ready_seconds,
            blocked_groups=blocked_groups,
            max_unfinished=max_unfinished,
            on_finish=on_finish,
            limits=limits,
            claimable=claimable,
            oldest_claimable_seconds=oldest_claimable_seconds,
            claimable_capped=claimable_capped,
            push=push,
            sqs=sqs,
        )

        queue.additional_properties = d
        return queue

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
