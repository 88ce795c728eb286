from typing import Literal

ReleaseItemHold = Literal["group", "queue"]

RELEASE_ITEM_HOLD_VALUES: set[ReleaseItemHold] = {
    "group",
    "queue",
}


def check_release_item_hold(value: str) -> ReleaseItemHold:
    if value in RELEASE_ITEM_HOLD_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {RELEASE_ITEM_HOLD_VALUES!r}"
    )
