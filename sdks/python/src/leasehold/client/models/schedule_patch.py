from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

T = TypeVar("T", bound="SchedulePatch")


@_attrs_define
class SchedulePatch:
    """Pauses or resumes a schedule."""

    paused: bool
    """ No job is enqueued. Ticks that pass meanwhile are not caught up. """

    def to_dict(self) -> dict[str, Any]:
        paused = self.paused

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "paused": paused,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        paused = d.pop("paused")

        schedule_patch = cls(
            paused=paused,
        )

        return schedule_patch
