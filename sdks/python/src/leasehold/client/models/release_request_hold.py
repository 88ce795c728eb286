from typing import Literal

ReleaseRequestHold = Literal["group", "queue"]

RELEASE_REQUEST_HOLD_VALUES: set[ReleaseRequestHold] = {
    "group",
    "queue",
}


def check_release_request_hold(value: str) -> ReleaseRequestHold:
    if value in RELEASE_REQUEST_HOLD_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {RELEASE_REQUEST_HOLD_VALUES!r}"
    )
