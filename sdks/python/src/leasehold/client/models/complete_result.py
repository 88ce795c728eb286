from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.job_state import JobState, check_job_state
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.enqueued_job import EnqueuedJob


T = TypeVar("T", bound="CompleteResult")


@_attrs_define
class CompleteResult:
    """The answer for one job of a batch."""

    id: str
    """ The job's id. """
    ok: bool
    """ Whether the call was accepted. If so, the fields of the single call are present. """
    state: JobState | Unset = UNSET
    """ Where a job is in its life. No state will ever be added. """
    children: list[EnqueuedJob] | Unset = UNSET
    """ The children, in the order of the request. """
    code: str | Unset = UNSET
    """ Why it was refused, usually `lease_lost`. """
    detail: str | Unset = UNSET
    """ The refusal as a sentence, for people. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        id = self.id

        ok = self.ok

        state: str | Unset = UNSET
        if not isinstance(self.state, Unset):
            state = self.state

        children: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.children, Unset):
            children = []
            for children_item_data in self.children:
                children_item = children_item_data.to_dict()
                children.append(children_item)

        code = self.code

        detail = self.detail

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "ok": ok,
            }
        )
        if state is not UNSET:
            field_dict["state"] = state
        if children is not UNSET:
            field_dict["children"] = children
        if code is not UNSET:
            field_dict["code"] = code
        if detail is not UNSET:
            field_dict["detail"] = detail

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.enqueued_job import EnqueuedJob  # noqa: PLC0415

        d = dict(src_dict)
        id = d.pop("id")

        ok = d.pop("ok")

        _state = d.pop("state", UNSET)
        state: JobState | Unset
        if isinstance(_state, Unset):
            state = UNSET
        else:
            state = check_job_state(_state)

        _children = d.pop("children", UNSET)
        children: list[EnqueuedJob] | Unset = UNSET
        if _children is not UNSET:
            children = []
            for children_item_data in _children:
                children_item = EnqueuedJob.from_dict(children_item_data)

                children.append(children_item)

        code = d.pop("code", UNSET)

        detail = d.pop("detail", UNSET)

        complete_result = cls(
            id=id,
            ok=ok,
            state=state,
            children=children,
            code=code,
            detail=detail,
        )

        complete_result.additional_properties = d
        return complete_result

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
