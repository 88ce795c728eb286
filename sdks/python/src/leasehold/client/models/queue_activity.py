from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.activity_point import ActivityPoint


T = TypeVar("T", bound="QueueActivity")


@_attrs_define
class QueueActivity:
    """A queue's throughput, failures and waiting time."""

    step_seconds: float
    """ The length of each step. """
    points: list[ActivityPoint]
    """ One for each step, oldest first. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        step_seconds = self.step_seconds

        points = []
        for points_item_data in self.points:
            points_item = points_item_data.to_dict()
            points.append(points_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "stepSeconds": step_seconds,
                "points": points,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.activity_point import ActivityPoint  # noqa: PLC0415

        d = dict(src_dict)
        step_seconds = d.pop("stepSeconds")

        points = []
        _points = d.pop("points")
        for points_item_data in _points:
            points_item = ActivityPoint.from_dict(points_item_data)

            points.append(points_item)

        queue_activity = cls(
            step_seconds=step_seconds,
            points=points,
        )

        queue_activity.additional_properties = d
        return queue_activity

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
