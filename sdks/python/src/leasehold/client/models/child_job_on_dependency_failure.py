from typing import Literal

ChildJobOnDependencyFailure = Literal["cancel", "run"]

CHILD_JOB_ON_DEPENDENCY_FAILURE_VALUES: set[ChildJobOnDependencyFailure] = {
    "cancel",
    "run",
}


def check_child_job_on_dependency_failure(value: str) -> ChildJobOnDependencyFailure:
    if value in CHILD_JOB_ON_DEPENDENCY_FAILURE_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {CHILD_JOB_ON_DEPENDENCY_FAILURE_VALUES!r}"
    )
