from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="HeartbeatRequest")


@_attrs_define
class HeartbeatRequest:
    """Extends a lease."""

    lease_token: str
    """ The token that the claim gave for this attempt. """
    lease_seconds: float | Unset = UNSET
    """ How long from now the lease lasts. Default: as claimed. """
    progress: Any | Unset = UNSET
    """ Shown to whoever looks at the job. """
    checkpoint: Any | Unset = UNSET
    """ State that later attempts are handed, to resume from. """

    def to_dict(self) -> dict[str, Any]:
        lease_token = self.lease_token

        lease_seconds = self.lease_seconds

        progress = self.progress

        checkpoint = self.checkpoint

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "leaseToken": lease_token,
            }
        )
        if lease_seconds is not UNSET:
            field_dict["leaseSeconds"] = lease_seconds
        if progress is not UNSET:
            field_dict["progress"] = progress
        if checkpoint is not UNSET:
            field_dict["checkpoint"] = checkpoint

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        lease_token = d.pop("leaseToken")

        lease_seconds = d.pop("leaseSeconds", UNSET)

        progress = d.pop("progress", UNSET)

        checkpoint = d.pop("checkpoint", UNSET)

        heartbeat_request = cls(
            lease_token=lease_token,
            lease_seconds=lease_seconds,
            progress=progress,
            checkpoint=checkpoint,
        )

        return heartbeat_request
