from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="JobError")


@_attrs_define
class JobError:
    """Why one attempt failed."""

    attempt: int
    """ The attempt that failed. """
    message: str
    """ What the worker or the service reported. """
    code: None | str
    """ The worker's code, or the service's, such as `lease_expired` or `timeout`. """
    stack: None | str
    """ The stack trace that the worker sent. """
    at: datetime.datetime
    """ When it was recorded. """
    worker_id: None | str
    """ The worker that held the lease. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        attempt = self.attempt

        message = self.message

        code: None | str
        code = self.code

        stack: None | str
        stack = self.stack

        at = self.at.isoformat()

        worker_id: None | str
        worker_id = self.worker_id

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "attempt": attempt,
                "message": message,
                "code": code,
                "stack": stack,
                "at": at,
                "workerId": worker_id,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        attempt = d.pop("attempt")

        message = d.pop("message")

        def _parse_code(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        code = _parse_code(d.pop("code"))

        def _parse_stack(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        stack = _parse_stack(d.pop("stack"))

        at = datetime.datetime.fromisoformat(d.pop("at"))

        def _parse_worker_id(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        worker_id = _parse_worker_id(d.pop("workerId"))

        job_error = cls(
            attempt=attempt,
            message=message,
            code=code,
            stack=stack,
            at=at,
            worker_id=worker_id,
        )

        job_error.additional_properties = d
        return job_error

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
