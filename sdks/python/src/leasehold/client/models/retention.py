from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="Retention")


@_attrs_define
class Retention:
    """How long finished jobs are kept."""

    completed_seconds: float | Unset = UNSET
    """ For completed jobs. Default 86400, a day. """
    failed_seconds: float | Unset = UNSET
    """ For failed and cancelled jobs. Default 604800, a week. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        completed_seconds = self.completed_seconds

        failed_seconds = self.failed_seconds

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({})
        if completed_seconds is not UNSET:
            field_dict["completedSeconds"] = completed_seconds
        if failed_seconds is not UNSET:
            field_dict["failedSeconds"] = failed_seconds

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        completed_seconds = d.pop("completedSeconds", UNSET)

        failed_seconds = d.pop("failedSeconds", UNSET)

        retention = cls(
            completed_seconds=completed_seconds,
            failed_seconds=failed_seconds,
        )

        retention.additional_properties = d
        return retention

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
