from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.sqs_redrive import SqsRedrive


T = TypeVar("T", bound="QueueSqs")


@_attrs_define
class QueueSqs:
    """Those of a queue's SQS attributes that have an effect and no native setting. Only SQS calls change them."""

    delay_seconds: int | Unset = UNSET
    """ How long a message that is sent through SQS is put off. """
    max_message_bytes: int | Unset = UNSET
    """ The largest message that SQS calls may send. """
    wait_seconds: int | Unset = UNSET
    """ How long an SQS receive waits, unless it says otherwise. """
    visible_at_once: bool | Unset = UNSET
    """ The visibility timeout is 0, whatever `defaults.leaseSeconds` says. """
    deduplicates_by_content: bool | Unset = UNSET
    """ A FIFO message's body stands in for its deduplication id. """
    deduplicates_by_group: bool | Unset = UNSET
    """ Each group has deduplication ids of its own. """
    redrive: SqsRedrive | Unset = UNSET
    """ A queue's SQS redrive policy. """
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        delay_seconds = self.delay_seconds

        max_message_bytes = self.max_message_bytes

        wait_seconds = self.wait_seconds

        visible_at_once = self.visible_at_once

        deduplicates_by_content = self.deduplicates_by_content

        deduplicates_by_group = self.deduplicates_by_group

        redrive: dict[str, Any] | Unset = UNSET
        if not isinstance(self.redrive, Unset):
            redrive = self.redrive.to_dict()

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({})
        if delay_seconds is not UNSET:
            field_dict["delaySeconds"] = delay_seconds
        if max_message_bytes is not UNSET:
            field_dict["maxMessageBytes"] = max_message_bytes
        if wait_seconds is not UNSET:
            field_dict["waitSeconds"] = wait_seconds
        if visible_at_once is not UNSET:
            field_dict["visibleAtOnce"] = visible_at_once
        if deduplicates_by_content is not UNSET:
            field_dict["deduplicatesByContent"] = deduplicates_by_content
        if deduplicates_by_group is not UNSET:
            field_dict["deduplicatesByGroup"] = deduplicates_by_group
        if redrive is not UNSET:
            field_dict["redrive"] = redrive

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.sqs_redrive import SqsRedrive  # noqa: PLC0415

        d = dict(src_dict)
        delay_seconds = d.pop("delaySeconds", UNSET)

        max_message_bytes = d.pop("maxMessageBytes", UNSET)

        wait_seconds = d.pop("waitSeconds", UNSET)

        visible_at_once = d.pop("visibleAtOnce", UNSET)

        deduplicates_by_content = d.pop("deduplicatesByContent", UNSET)

        deduplicates_by_group = d.pop("deduplicatesByGroup", UNSET)

        _redrive = d.pop("redrive", UNSET)
        redrive: SqsRedrive | Unset
        if isinstance(_redrive, Unset):
            redrive = UNSET
        else:
            redrive = SqsRedrive.from_dict(_redrive)

        queue_sqs = cls(
            delay_seconds=delay_seconds,
            max_message_bytes=max_message_bytes,
            wait_seconds=wait_seconds,
            visible_at_once=visible_at_once,
            deduplicates_by_content=deduplicates_by_content,
            deduplicates_by_group=deduplicates_by_group,
            redrive=redrive,
        )

        queue_sqs.additional_properties = d
        return queue_sqs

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
