from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

from ..models.group_patch_reset_item import (
    GroupPatchResetItem,
    check_group_patch_reset_item,
)
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.group_backoff import GroupBackoff
    from ..models.rate_limit import RateLimit


T = TypeVar("T", bound="GroupPatch")


@_attrs_define
class GroupPatch:
    """Changes to a group's overrides. Each replaces its field whole."""

    weight: int | Unset = UNSET
    """ Jobs that the group gets in each turn. Default 1. """
    concurrency: int | Unset = UNSET
    """ In place of the queue's `groupConcurrency`. """
    rate_limit: RateLimit | Unset = UNSET
    """ At most `jobs` starts in any window of `perSeconds`. """
    backoff: GroupBackoff | Unset = UNSET
    """ How a group whose jobs keep failing is slowed down. """
    paused: bool | Unset = UNSET
    """ None of the group's jobs is handed out. """
    blocked_until: datetime.datetime | Unset = UNSET
    """ None of the group's jobs is handed out before this time. """
    reset: list[GroupPatchResetItem] | Unset = UNSET
    """ Overrides to remove. """

    def to_dict(self) -> dict[str, Any]:
        weight = self.weight

        concurrency = self.concurrency

        rate_limit: dict[str, Any] | Unset = UNSET
        if not isinstance(self.rate_limit, Unset):
            rate_limit = self.rate_limit.to_dict()

        backoff: dict[str, Any] | Unset = UNSET
        if not isinstance(self.backoff, Unset):
            backoff = self.backoff.to_dict()

        paused = self.paused

        blocked_until: str | Unset = UNSET
        if not isinstance(self.blocked_until, Unset):
            blocked_until = self.blocked_until.isoformat()

        reset: list[str] | Unset = UNSET
        if not isinstance(self.reset, Unset):
            reset = []
            for reset_item_data in self.reset:
                reset_item: str = reset_item_data
                reset.append(reset_item)

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if weight is not UNSET:
            field_dict["weight"] = weight
        if concurrency is not UNSET:
            field_dict["concurrency"] = concurrency
        if rate_limit is not UNSET:
            field_dict["rateLimit"] = rate_limit
        if backoff is not UNSET:
            field_dict["backoff"] = backoff
        if paused is not UNSET:
            field_dict["paused"] = paused
        if blocked_until is not UNSET:
            field_dict["blockedUntil"] = blocked_until
        if reset is not UNSET:
            field_dict["reset"] = reset

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.group_backoff import GroupBackoff  # noqa: PLC0415
        from ..models.rate_limit import RateLimit  # noqa: PLC0415

        d = dict(src_dict)
        weight = d.pop("weight", UNSET)

        concurrency = d.pop("concurrency", UNSET)

        _rate_limit = d.pop("rateLimit", UNSET)
        rate_limit: RateLimit | Unset
        if isinstance(_rate_limit, Unset):
            rate_limit = UNSET
        else:
            rate_limit = RateLimit.from_dict(_rate_limit)

        _backoff = d.pop("backoff", UNSET)
        backoff: GroupBackoff | Unset
        if isinstance(_backoff, Unset):
            backoff = UNSET
        else:
            backoff = GroupBackoff.from_dict(_backoff)

        paused = d.pop("paused", UNSET)

        _blocked_until = d.pop("blockedUntil", UNSET)
        blocked_until: datetime.datetime | Unset
        if isinstance(_blocked_until, Unset):
            blocked_until = UNSET
        else:
            blocked_until = datetime.datetime.fromisoformat(_blocked_until)

        _reset = d.pop("reset", UNSET)
        reset: list[GroupPatchResetItem] | Unset = UNSET
        if _reset is not UNSET:
            reset = []
            for reset_item_data in _reset:
                reset_item = check_group_patch_reset_item(reset_item_data)

                reset.append(reset_item)

        group_patch = cls(
            weight=weight,
            concurrency=concurrency,
            rate_limit=rate_limit,
            backoff=backoff,
            paused=paused,
            blocked_until=blocked_until,
            reset=reset,
        )

        return group_patch
