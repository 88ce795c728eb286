from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

T = TypeVar("T", bound="EnqueueResult")


@_attrs_define
class EnqueueResult:
    """The answer for one job of a batch."""

    ok: bool
    """ Whether the job was accepted. If so, `id` and `duplicate` are present; if not, it was not stored. """
    id: str | Unset = UNSET
    """ The job's id. """
    duplicate: bool | Unset = UNSET
    """ A key matched an existing job, and the id is that of the existing job. """
    code: str | Unset = UNSET
    """ Why it was refused. """
    detail: str | Unset = UNSET
    """ The refusal as a sentence, for people. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        ok = self.ok

        id = self.id

        duplicate = self.duplicate

        code = self.code

        detail = self.detail

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "ok": ok,
            }
        )
        if id is not UNSET:
            field_dict["id"] = id
        if duplicate is not UNSET:
            field_dict["duplicate"] = duplicate
        if code is not UNSET:
            field_dict["code"] = code
        if detail is not UNSET:
            field_dict["detail"] = detail

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        ok = d.pop("ok")

        id = d.pop("id", UNSET)

        duplicate = d.pop("duplicate", UNSET)

        code = d.pop("code", UNSET)

        detail = d.pop("detail", UNSET)

        enqueue_result = cls(
            ok=ok,
            id=id,
            duplicate=duplicate,
            code=code,
            detail=detail,
        )

        enqueue_result.additional_properties = d
        return enqueue_result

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
