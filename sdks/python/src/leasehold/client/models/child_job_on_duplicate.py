from typing import Literal

ChildJobOnDuplicate = Literal["keep", "replace"]

CHILD_JOB_ON_DUPLICATE_VALUES: set[ChildJobOnDuplicate] = {
    "keep",
    "replace",
}


def check_child_job_on_duplicate(value: str) -> ChildJobOnDuplicate:
    if value in CHILD_JOB_ON_DUPLICATE_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {CHILD_JOB_ON_DUPLICATE_VALUES!r}"
    )
