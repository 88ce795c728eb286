from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.group_error_count import GroupErrorCount


T = TypeVar("T", bound="ErrorCount")


@_attrs_define
class ErrorCount:
    """Failed jobs that share a type and an error code."""

    type_: None | str
    """ The jobs' type. """
    code: None | str
    """ The code of their latest error. """
    count: int
    """ How many there are. """
    message: None | str
    """ The latest error of the newest of them. """
    last_at: datetime.datetime
    """ When the last of them failed. """
    groups: list[GroupErrorCount]
    """ The five groups that have most of them. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        type_: None | str
        type_ = self.type_

        code: None | str
        code = self.code

        count = self.count

        message: None | str
        message = self.message

        last_at = self.last_at.isoformat()

        groups = []
        for groups_item_data in self.groups:
            groups_item = groups_item_data.to_dict()
            groups.append(groups_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "type": type_,
                "code": code,
                "count": count,
                "message": message,
                "lastAt": last_at,
                "groups": groups,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.group_error_count import GroupErrorCount  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_type_(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        type_ = _parse_type_(d.pop("type"))

        def _parse_code(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        code = _parse_code(d.pop("code"))

        count = d.pop("count")

        def _parse_message(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        message = _parse_message(d.pop("message"))

        last_at = datetime.datetime.fromisoformat(d.pop("lastAt"))

        groups = []
        _groups = d.pop("groups")
        for groups_item_data in _groups:
            groups_item = GroupErrorCount.from_dict(groups_item_data)

            groups.append(groups_item)

        error_count = cls(
            type_=type_,
            code=code,
            count=count,
            message=message,
            last_at=last_at,
            groups=groups,
        )

        error_count.additional_properties = d
        return error_count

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
