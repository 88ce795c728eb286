from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="Push")


@_attrs_define
class Push:
    """How the service delivers a queue's jobs."""

    url: str | Unset = UNSET
    """ Where to. It may hold a token, so only an `admin` key is shown it. """
    concurrency: int | Unset = UNSET
    """ The most deliveries at once, over all instances. Default 10. """
    timeout_seconds: float | Unset = UNSET
    """ The longest that a delivery may take, up to the end of its answer. Default 30. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        url = self.url

        concurrency = self.concurrency

        timeout_seconds = self.timeout_seconds

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({})
        if url is not UNSET:
            field_dict["url"] = url
        if concurrency is not UNSET:
            field_dict["concurrency"] = concurrency
        if timeout_seconds is not UNSET:
            field_dict["timeoutSeconds"] = timeout_seconds

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        url = d.pop("url", UNSET)

        concurrency = d.pop("concurrency", UNSET)

        timeout_seconds = d.pop("timeoutSeconds", UNSET)

        push = cls(
            url=url,
            concurrency=concurrency,
            timeout_seconds=timeout_seconds,
        )

        push.additional_properties = d
        return push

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
