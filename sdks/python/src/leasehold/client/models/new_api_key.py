from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.new_api_key_scopes_item import (
    NewApiKeyScopesItem,
    check_new_api_key_scopes_item,
)
from ..types import UNSET, Unset

T = TypeVar("T", bound="NewApiKey")


@_attrs_define
class NewApiKey:
    """A key to make."""

    name: str
    """ Who or what the key is for. """
    scopes: list[NewApiKeyScopesItem]
    """ What it may do. """
    queues: list[str] | Unset = UNSET
    """ The queues that it reaches. Leave it out for all; an empty list is refused. """
    expires_at: datetime.datetime | Unset = UNSET
    """ From this time on it is refused. Default: never. """
    sqs: bool | Unset = UNSET
    """ Also make credentials for SQS clients. Needs `LEASEHOLD_SECRET`. Default: false. """

    def to_dict(self) -> dict[str, Any]:
        name = self.name

        scopes = []
        for scopes_item_data in self.scopes:
            scopes_item: str = scopes_item_data
            scopes.append(scopes_item)

        queues: list[str] | Unset = UNSET
        if not isinstance(self.queues, Unset):
            queues = self.queues

        expires_at: str | Unset = UNSET
        if not isinstance(self.expires_at, Unset):
            expires_at = self.expires_at.isoformat()

        sqs = self.sqs

        field_dict: dict[str, Any] = {}

        field_dict.update(
            {
                "name": name,
                "scopes": scopes,
            }
        )
        if queues is not UNSET:
            field_dict["queues"] = queues
        if expires_at is not UNSET:
            field_dict["expiresAt"] = expires_at
        if sqs is not UNSET:
            field_dict["sqs"] = sqs

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        name = d.pop("name")

        scopes = []
        _scopes = d.pop("scopes")
        for scopes_item_data in _scopes:
            scopes_item = check_new_api_key_scopes_item(scopes_item_data)

            scopes.append(scopes_item)

        queues = cast(list[str], d.pop("queues", UNSET))

        _expires_at = d.pop("expiresAt", UNSET)
        expires_at: datetime.datetime | Unset
        if isinstance(_expires_at, Unset):
            expires_at = UNSET
        else:
            expires_at = datetime.datetime.fromisoformat(_expires_at)

        sqs = d.pop("sqs", UNSET)

        new_api_key = cls(
            name=name,
            scopes=scopes,
            queues=queues,
            expires_at=expires_at,
            sqs=sqs,
        )

        return new_api_key
