from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.failure_rate import FailureRate


T = TypeVar("T", bound="GroupBackoff")


@_attrs_define
class GroupBackoff:
    """How a group whose jobs keep failing is slowed down."""

    strategy: str | Unset = UNSET
    """ How the wait grows with failures. Default `none`. """
    base_seconds: float | Unset = UNSET
    """ The first wait. Default 10. """
    max_seconds: float | Unset = UNSET
    """ The longest wait. Default 3600. """
    after_failures: int | Unset = UNSET
    """ Failures in a row before the first wait. Default 1. """
    failure_rate: FailureRate | Unset = UNSET
    """ A share of failures among a group's latest outcomes. """
    suspend_after_failures: int | Unset = UNSET
    """ Failures in a row after which the group waits for a reset. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        strategy = self.strategy

        base_seconds = self.base_seconds

        max_seconds = self.max_seconds

        after_failures = self.after_failures

        failure_rate: dict[str, Any] | Unset = UNSET
        if not isinstance(self.failure_rate, Unset):
            failure_rate = self.failure_rate.to_dict()

        suspend_after_failures = self.suspend_after_failures

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({})
        if strategy is not UNSET:
            field_dict["strategy"] = strategy
        if base_seconds is not UNSET:
            field_dict["baseSeconds"] = base_seconds
        if max_seconds is not UNSET:
            field_dict["maxSeconds"] = max_seconds
        if after_failures is not UNSET:
            field_dict["afterFailures"] = after_failures
        if failure_rate is not UNSET:
            field_dict["failureRate"] = failure_rate
        if suspend_after_failures is not UNSET:
            field_dict["suspendAfterFailures"] = suspend_after_failures

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.failure_rate import FailureRate  # noqa: PLC0415

        d = dict(src_dict)
        strategy = d.pop("strategy", UNSET)

        base_seconds = d.pop("baseSeconds", UNSET)

        max_seconds = d.pop("maxSeconds", UNSET)

        after_failures = d.pop("afterFailures", UNSET)

        _failure_rate = d.pop("failureRate", UNSET)
        failure_rate: FailureRate | Unset
        if isinstance(_failure_rate, Unset):
            failure_rate = UNSET
        else:
            failure_rate = FailureRate.from_dict(_failure_rate)

        suspend_after_failures = d.pop("suspendAfterFailures", UNSET)

        group_backoff = cls(
            strategy=strategy,
            base_seconds=base_seconds,
            max_seconds=max_seconds,
            after_failures=after_failures,
            failure_rate=failure_rate,
            suspend_after_failures=suspend_after_failures,
        )

        group_backoff.additional_properties = d
        return group_backoff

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
