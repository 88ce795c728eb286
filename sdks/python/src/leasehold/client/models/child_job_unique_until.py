from typing import Literal

ChildJobUniqueUntil = Literal["finished", "started"]

CHILD_JOB_UNIQUE_UNTIL_VALUES: set[ChildJobUniqueUntil] = {
    "finished",
    "started",
}


def check_child_job_unique_until(value: str) -> ChildJobUniqueUntil:
    if value in CHILD_JOB_UNIQUE_UNTIL_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {CHILD_JOB_UNIQUE_UNTIL_VALUES!r}"
    )
