from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="NewPush")


@_attrs_define
class NewPush:
    """Makes the service a queue's worker: it POSTs each job to a URL."""

    url: str
    """ An `http` or `https` URL. A user and password in it are sent as Basic authentication. """
    concurrency: int | Unset = UNSET
    """ The most deliveries at once, over all instances. Default 10. """
    timeout_seconds: float | Unset = UNSET
    """ The longest that a delivery may take, up to the end of its answer. Default 30. """

    def to_dict(self) -> dict[str, Any]:
        url = self.url

        concurrency = self.concurrency

        timeout_seconds = self.timeout_seconds

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "url": url,
            }
        )
        if concurrency is not UNSET:
            field_dict["concurrency"] = concurrency
        if timeout_seconds is not UNSET:
            field_dict["timeoutSeconds"] = timeout_seconds

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        url = d.pop("url")

        concurrency = d.pop("concurrency", UNSET)

        timeout_seconds = d.pop("timeoutSeconds", UNSET)

        new_push = cls(
            url=url,
            concurrency=concurrency,
            timeout_seconds=timeout_seconds,
        )

        return new_push
