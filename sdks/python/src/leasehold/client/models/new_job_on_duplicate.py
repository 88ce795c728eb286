from typing import Literal

NewJobOnDuplicate = Literal["keep", "replace"]

NEW_JOB_ON_DUPLICATE_VALUES: set[NewJobOnDuplicate] = {
    "keep",
    "replace",
}


def check_new_job_on_duplicate(value: str) -> NewJobOnDuplicate:
    if value in NEW_JOB_ON_DUPLICATE_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_JOB_ON_DUPLICATE_VALUES!r}"
    )
