from typing import Literal

NewJobOnDependencyFailure = Literal["cancel", "run"]

NEW_JOB_ON_DEPENDENCY_FAILURE_VALUES: set[NewJobOnDependencyFailure] = {
    "cancel",
    "run",
}


def check_new_job_on_dependency_failure(value: str) -> NewJobOnDependencyFailure:
    if value in NEW_JOB_ON_DEPENDENCY_FAILURE_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_JOB_ON_DEPENDENCY_FAILURE_VALUES!r}"
    )
