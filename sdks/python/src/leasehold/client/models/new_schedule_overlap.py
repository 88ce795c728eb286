from typing import Literal

NewScheduleOverlap = Literal["allow", "skip"]

NEW_SCHEDULE_OVERLAP_VALUES: set[NewScheduleOverlap] = {
    "allow",
    "skip",
}


def check_new_schedule_overlap(value: str) -> NewScheduleOverlap:
    if value in NEW_SCHEDULE_OVERLAP_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_SCHEDULE_OVERLAP_VALUES!r}"
    )
