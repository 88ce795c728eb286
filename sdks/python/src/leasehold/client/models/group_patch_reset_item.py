from typing import Literal

GroupPatchResetItem = Literal[
    "backoff", "blockedUntil", "concurrency", "paused", "rateLimit", "weight"
]

GROUP_PATCH_RESET_ITEM_VALUES: set[GroupPatchResetItem] = {
    "backoff",
    "blockedUntil",
    "concurrency",
    "paused",
    "rateLimit",
    "weight",
}


def check_group_patch_reset_item(value: str) -> GroupPatchResetItem:
    if value in GROUP_PATCH_RESET_ITEM_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {GROUP_PATCH_RESET_ITEM_VALUES!r}"
    )
