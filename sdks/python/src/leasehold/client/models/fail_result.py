from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.job_state import JobState, check_job_state
from ..types import UNSET, Unset

T = TypeVar("T", bound="FailResult")


@_attrs_define
class FailResult:
    """The answer for one job of a batch."""

    id: str
    """ The job's id. """
    ok: bool
    """ Whether the call was accepted. If so, the fields of the single call are present. """
    state: JobState | Unset = UNSET
    """ Where a job is in its life. No state will ever be added. """
    run_at: datetime.datetime | None | Unset = UNSET
    """ When it may run again. Null if it has finished. """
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

        run_at: None | str | Unset
        if isinstance(self.run_at, Unset):
            run_at = UNSET
        elif isinstance(self.run_at, datetime.datetime):
            run_at = self.run_at.isoformat()
        else:
            run_at = self.run_at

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
        if run_at is not UNSET:
            field_dict["runAt"] = run_at
        if code is not UNSET:
            field_dict["code"] = code
        if detail is not UNSET:
            field_dict["detail"] = detail

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        id = d.pop("id")

        ok = d.pop("ok")

        _state = d.pop("state", UNSET)
        state: JobState | Unset
        if isinstance(_state, Unset):
            state = UNSET
        else:
            state = check_job_state(_state)

        def _parse_run_at(data: object) -> datetime.datetime | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                run_at_type_0 = datetime.datetime.fromisoformat(data)

                return run_at_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None | Unset, data)

        run_at = _parse_run_at(d.pop("runAt", UNSET))

        code = d.pop("code", UNSET)

        detail = d.pop("detail", UNSET)

        fail_result = cls(
            id=id,
            ok=ok,
            state=state,
            run_at=run_at,
            code=code,
            detail=detail,
        )

        fail_result.additional_properties = d
        return fail_result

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
