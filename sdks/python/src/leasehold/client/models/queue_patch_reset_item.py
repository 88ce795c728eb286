from typing import Literal

QueuePatchResetItem = Literal[
    "concurrency",
    "defaults",
    "groupBackoff",
    "groupConcurrency",
    "groupOrdered",
    "groupRateLimit",
    "limits",
    "maxPassOverSeconds",
    "maxUnfinished",
    "onFinish",
    "paused",
    "push",
    "rateLimit",
    "retention",
]

QUEUE_PATCH_RESET_ITEM_VALUES: set[QueuePatchResetItem] = {
    "concurrency",
    "defaults",
    "groupBackoff",
    "groupConcurrency",
    "groupOrdered",
    "groupRateLimit",
    "limits",
    "maxPassOverSeconds",
    "maxUnfinished",
    "onFinish",
    "paused",
    "push",
    "rateLimit",
    "retention",
}


def check_queue_patch_reset_item(value: str) -> QueuePatchResetItem:
    if value in QUEUE_PATCH_RESET_ITEM_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {QUEUE_PATCH_RESET_ITEM_VALUES!r}"
    )
