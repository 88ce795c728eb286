from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.job_state import JobState, check_job_state
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.enqueued_job import EnqueuedJob


T = TypeVar("T", bound="CompleteResponse")


@_attrs_define
class CompleteResponse:
    """A completion that was accepted."""

    id: str
    """ The job's id. """
    state: JobState
    """ Where a job is in its life. No state will ever be added. """
    children: list[EnqueuedJob] | Unset = UNSET
    """ The children, in the order of the request. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        id = self.id

        state: str = self.state

        children: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.children, Unset):
            children = []
            for children_item_data in self.children:
                children_item = children_item_data.to_dict()
                children.append(children_item)

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "state": state,
            }
        )
        if children is not UNSET:
            field_dict["children"] = children

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.enqueued_job import EnqueuedJob  # noqa: PLC0415

        d = dict(src_dict)
        id = d.pop("id")

        state = check_job_state(d.pop("state"))

        _children = d.pop("children", UNSET)
        children: list[EnqueuedJob] | Unset = UNSET
        if _children is not UNSET:
            children = []
            for children_item_data in _children:
                children_item = EnqueuedJob.from_dict(children_item_data)

                children.append(children_item)

        complete_response = cls(
            id=id,
            state=state,
            children=children,
        )

        complete_response.additional_properties = d
        return complete_response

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
