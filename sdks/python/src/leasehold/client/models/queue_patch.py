from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.queue_patch_reset_item import (
    QueuePatchResetItem,
    check_queue_patch_reset_item,
)
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.group_backoff import GroupBackoff
    from ..models.new_push import NewPush
    from ..models.on_finish import OnFinish
    from ..models.queue_defaults import QueueDefaults
    from ..models.rate_limit import RateLimit
    from ..models.retention import Retention


T = TypeVar("T", bound="QueuePatch")


@_attrs_define
class QueuePatch:
    """Changes to a queue's settings. Each replaces its field whole."""

    paused: bool | Unset = UNSET
    """ No job is handed out. Enqueues are still accepted. """
    concurrency: int | Unset = UNSET
    """ The most jobs that run at once. """
    rate_limit: RateLimit | Unset = UNSET
    """ At most `jobs` starts in any window of `perSeconds`. """
    group_concurrency: int | Unset = UNSET
    """ The most jobs of one group that run at once. """
    group_rate_limit: RateLimit | Unset = UNSET
    """ At most `jobs` starts in any window of `perSeconds`. """
    group_ordered: bool | Unset = UNSET
    """ Each group's jobs run one at a time, in the order in which they could first run. """
    group_backoff: GroupBackoff | Unset = UNSET
    """ How a group whose jobs keep failing is slowed down. """
    max_pass_over_seconds: float | Unset = UNSET
    """ How long a costly job is passed over before a worker drains for it. Default 60. """
    defaults: QueueDefaults | Unset = UNSET
    """ Values for jobs and claims that give none. """
    retention: Retention | Unset = UNSET
    """ How long finished jobs are kept. """
    reset: list[QueuePatchResetItem] | Unset = UNSET
    """ Settings to put back to their defaults. """
    max_unfinished: int | Unset = UNSET
    """ With this many unfinished jobs, enqueues are refused with a 429. """
    on_finish: OnFinish | Unset = UNSET
    """ Each finish in one of `states` enqueues one job in `queue`. """
    limits: list[str] | Unset = UNSET
    """ The limits that it shares with other queues. """
    push: NewPush | Unset = UNSET
    """ Makes the service a queue's worker: it POSTs each job to a URL. """

    def to_dict(self) -> dict[str, Any]:
        paused = self.paused

        concurrency = self.concurrency

        rate_limit: dict[str, Any] | Unset = UNSET
        if not isinstance(self.rate_limit, Unset):
            rate_limit = self.rate_limit.to_dict()

        group_concurrency = self.group_concurrency

        group_rate_limit: dict[str, Any] | Unset = UNSET
        if not isinstance(self.group_rate_limit, Unset):
            group_rate_limit = self.group_rate_limit.to_dict()

        group_ordered = self.group_ordered

        group_backoff: dict[str, Any] | Unset = UNSET
        if not isinstance(self.group_backoff, Unset):
            group_backoff = self.group_backoff.to_dict()

        max_pass_over_seconds = self.max_pass_over_seconds

        defaults: dict[str, Any] | Unset = UNSET
        if not isinstance(self.defaults, Unset):
            defaults = self.defaults.to_dict()

        retention: dict[str, Any] | Unset = UNSET
        if not isinstance(self.retention, Unset):
            retention = self.retention.to_dict()

        reset: list[str] | Unset = UNSET
        if not isinstance(self.reset, Unset):
            reset = []
            for reset_item_data in self.reset:
                reset_item: str = reset_item_data
                reset.append(reset_item)

        max_unfinished = self.max_unfinished

        on_finish: dict[str, Any] | Unset = UNSET
        if not isinstance(self.on_finish, Unset):
            on_finish = self.on_finish.to_dict()

        limits: list[str] | Unset = UNSET
        if not isinstance(self.limits, Unset):
            limits = self.limits

        push: dict[str, Any] | Unset = UNSET
        if not isinstance(self.push, Unset):
            push = self.push.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if paused is not UNSET:
            field_dict["paused"] = paused
        if concurrency is not UNSET:
            field_dict["concurrency"] = concurrency
        if rate_limit is not UNSET:
            field_dict["rateLimit"] = rate_limit
        if group_concurrency is not UNSET:
            field_dict["groupConcurrency"] = group_concurrency
        if group_rate_limit is not UNSET:
            field_dict["groupRateLimit"] = group_rate_limit
        if group_ordered is not UNSET:
            field_dict["groupOrdered"] = group_ordered
        if group_backoff is not UNSET:
            field_dict["groupBackoff"] = group_backoff
        if max_pass_over_seconds is not UNSET:
            field_dict["maxPassOverSeconds"] = max_pass_over_seconds
        if defaults is not UNSET:
            field_dict["defaults"] = defaults
        if retention is not UNSET:
            field_dict["retention"] = retention
        if reset is not UNSET:
            field_dict["reset"] = reset
        if max_unfinished is not UNSET:
            field_dict["maxUnfinished"] = max_unfinished
        if on_finish is not UNSET:
            field_dict["onFinish"] = on_finish
        if limits is not UNSET:
            field_dict["limits"] = limits
        if push is not UNSET:
            field_dict["push"] = push

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.new_push import NewPush  # noqa: PLC0415
        from ..models.on_finish import OnFinish  # noqa: PLC0415
        from ..models.queue_defaults import QueueDefaults  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415
        from ..models.retention import Retention  # noqa: PLC0415

        d = dict(src_dict)
        paused = d.pop("paused", UNSET)

        concurrency = d.pop("concurrency", UNSET)

        _rate_limit = d.pop("rateLimit", UNSET)
        rate_limit: RateLimit | Unset
        if isinstance(_rate_limit, Unset):
            rate_limit = UNSET
        else:
            rate_limit = RateLimit.from_dict(_rate_limit)

        group_concurrency = d.pop("groupConcurrency", UNSET)

        _group_rate_limit = d.pop("groupRateLimit", UNSET)
        group_rate_limit: RateLimit | Unset
        if isinstance(_group_rate_limit, Unset):
            group_rate_limit = UNSET
        else:
            group_rate_limit = RateLimit.from_dict(_group_rate_limit)

        group_ordered = d.pop("groupOrdered", UNSET)

        _group_backoff = d.pop("groupBackoff", UNSET)
        group_backoff: GroupBackoff | Unset
        if isinstance(_group_backoff, Unset):
            group_backoff = UNSET
        else:
            group_backoff = GroupBackoff.from_dict(_group_backoff)

        max_pass_over_seconds = d.pop("maxPassOverSeconds", UNSET)

        _defaults = d.pop("defaults", UNSET)
        defaults: QueueDefaults | Unset
        if isinstance(_defaults, Unset):
            defaults = UNSET
        else:
            defaults = QueueDefaults.from_dict(_defaults)

        _retention = d.pop("retention", UNSET)
        retention: Retention | Unset
        if isinstance(_retention, Unset):
            retention = UNSET
        else:
            retention = Retention.from_dict(_retention)

        _reset = d.pop("reset", UNSET)
        reset: list[QueuePatchResetItem] | Unset = UNSET
        if _reset is not UNSET:
            reset = []
            for reset_item_data in _reset:
                reset_item = check_queue_patch_reset_item(reset_item_data)

                reset.append(reset_item)

        max_unfinished = d.pop("maxUnfinished", UNSET)

        _on_finish = d.pop("onFinish", UNSET)
        on_finish: OnFinish | Unset
        if isinstance(_on_finish, Unset):
            on_finish = UNSET
        else:
            on_finish = OnFinish.from_dict(_on_finish)

        limits = cast(list[str], d.pop("limits", UNSET))

        _push = d.pop("push", UNSET)
        push: NewPush | Unset
        if isinstance(_push, Unset):
            push = UNSET
        else:
            push = NewPush.from_dict(_push)

        queue_patch = cls(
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
            reset=reset,
            max_unfinished=max_unfinished,
            on_finish=on_finish,
            limits=limits,
            push=push,
        )

        return queue_patch
