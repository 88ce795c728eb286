from typing import Literal

NewJobUniqueUntil = Literal["finished", "started"]

NEW_JOB_UNIQUE_UNTIL_VALUES: set[NewJobUniqueUntil] = {
    "finished",
    "started",
}


def check_new_job_unique_until(value: str) -> NewJobUniqueUntil:
    if value in NEW_JOB_UNIQUE_UNTIL_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_JOB_UNIQUE_UNTIL_VALUES!r}"
    )
