from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="RetryPolicy")


@_attrs_define
class RetryPolicy:
    """How long a job waits after a failed attempt."""

    strategy: str | Unset = UNSET
    """ After attempt n the wait is base, base × n, or base × 2^(n−1). Default `exponential`. """
    base_seconds: float | Unset = UNSET
    """ The first wait. Default 2. """
    max_seconds: float | Unset = UNSET
    """ The longest wait. Default 3600. """
    jitter: float | Unset = UNSET
    """ The share by which a wait is randomly longer or shorter. Default 0.2. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        strategy = self.strategy

        base_seconds = self.base_seconds

        max_seconds = self.max_seconds

        jitter = self.jitter

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({})
        if strategy is not UNSET:
            field_dict["strategy"] = strategy
        if base_seconds is not UNSET:
            field_dict["baseSeconds"] = base_seconds
        if max_seconds is not UNSET:
            field_dict["maxSeconds"] = max_seconds
        if jitter is not UNSET:
            field_dict["jitter"] = jitter

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        strategy = d.pop("strategy", UNSET)

        base_seconds = d.pop("baseSeconds", UNSET)

        max_seconds = d.pop("maxSeconds", UNSET)

        jitter = d.pop("jitter", UNSET)

        retry_policy = cls(
            strategy=strategy,
            base_seconds=base_seconds,
            max_seconds=max_seconds,
            jitter=jitter,
        )

        retry_policy.additional_properties = d
        return retry_policy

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
