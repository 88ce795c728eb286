from typing import Literal

NewScheduleCatchUp = Literal["latest", "none"]

NEW_SCHEDULE_CATCH_UP_VALUES: set[NewScheduleCatchUp] = {
    "latest",
    "none",
}


def check_new_schedule_catch_up(value: str) -> NewScheduleCatchUp:
    if value in NEW_SCHEDULE_CATCH_UP_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_SCHEDULE_CATCH_UP_VALUES!r}"
    )
