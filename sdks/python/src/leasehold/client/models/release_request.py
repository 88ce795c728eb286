from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define

from ..models.release_request_hold import ReleaseRequestHold, check_release_request_hold
from ..types import UNSET, Unset

T = TypeVar("T", bound="ReleaseRequest")


@_attrs_define
class ReleaseRequest:
    """Hands a job back without spending an attempt."""

    lease_token: str
    """ The token that the claim gave for this attempt. """
    delay_seconds: float | Unset = UNSET
    """ It does not run again until this long from now. Default 0. """
    hold: ReleaseRequestHold | Unset = UNSET
    """ Make the rest of its group or queue wait as long, too. """
    checkpoint: Any | Unset = UNSET
    """ State that later attempts are handed, to resume from. """
    keep_place: bool | Unset = UNSET
    """ Without a delay, it goes back to its place in line, and not to the end. """

    def to_dict(self) -> dict[str, Any]:
        lease_token = self.lease_token

        delay_seconds = self.delay_seconds

        hold: str | Unset = UNSET
        if not isinstance(self.hold, Unset):
            hold = self.hold

        checkpoint = self.checkpoint

        keep_place = self.keep_place

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "leaseToken": lease_token,
            }
        )
        if delay_seconds is not UNSET:
            field_dict["delaySeconds"] = delay_seconds
        if hold is not UNSET:
            field_dict["hold"] = hold
        if checkpoint is not UNSET:
            field_dict["checkpoint"] = checkpoint
        if keep_place is not UNSET:
            field_dict["keepPlace"] = keep_place

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        lease_token = d.pop("leaseToken")

        delay_seconds = d.pop("delaySeconds", UNSET)

        _hold = d.pop("hold", UNSET)
        hold: ReleaseRequestHold | Unset
        if isinstance(_hold, Unset):
            hold = UNSET
        else:
            hold = check_release_request_hold(_hold)

        checkpoint = d.pop("checkpoint", UNSET)

        keep_place = d.pop("keepPlace", UNSET)

        release_request = cls(
            lease_token=lease_token,
            delay_seconds=delay_seconds,
            hold=hold,
            checkpoint=checkpoint,
            keep_place=keep_place,
        )

        return release_request
