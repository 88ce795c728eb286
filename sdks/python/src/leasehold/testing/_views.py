"""What a test queue shows of its jobs and their attempts."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from .._handling.ending import ErrorReport
from .._json import with_plain_floats
from .._tasks.spec import JobSpec
from .._tasks.task import Task
from .._tasks.variables import Payload, Result

ChildPayload = TypeVar("ChildPayload")


@dataclass(frozen=True)
class TestJob(Generic[Payload, Result]):
    """A stored job, as it was when this was asked for."""

    __test__ = False  # Pytest would take it for a class of tests.

    id: str
    queue: str
    type: str | None
    payload: Payload
    options: dict[str, Any]
    """Those that it was given, in snake case and in their JSON form."""
    metadata: dict[str, str]
    state: str
    attempt: int
    result: Result | None
    errors: list[ErrorReport]
    parent_id: str | None


@dataclass(frozen=True)
class Run(Generic[Result]):
    """One attempt at a job."""

    job: TestJob[Any, Any] = field(repr=False)
    """As it was when the attempt began."""
    outcome: Literal["completed", "failed", "released"]
    result: Result | None = None
    error: ErrorReport | None = None
    exception: BaseException | None = None
    """What the handler raised, if it failed."""
    delay: float | None = None
    """The seconds that a release or a failure asked for."""
    children: list[JobSpec[Any]] = field(default_factory=list)
    progress: Any = None
    checkpoint: Any = None

    def children_of(self, task: Task[ChildPayload, Any]) -> list[ChildPayload]:
        """The payloads of the children of that task, in its type."""
        return [task.read_payload(child.payload) for child in self.children if child.type == task.name]


class DrainFailed(AssertionError):
    """A drain ended with jobs that failed for good, or would never have ended."""

    def __init__(self, message: str, runs: list[Run[Any]]) -> None:
        super().__init__(message)
        self.runs = runs


def view_of(answer: dict[str, Any], given: dict[str, Any], task: Task[Any, Any] | None) -> TestJob[Any, Any]:
    payload, result = answer["payload"], answer["result"]
    spec = JobSpec.from_dict(with_plain_floats(given))
    return TestJob(
        id=answer["id"],
        queue=answer["queue"],
        type=answer["type"],
        payload=task.read_payload(payload) if task else spec.payload,
        options=spec.options,
        metadata=spec.metadata,
        state=answer["state"],
        attempt=answer["attempt"],
        result=task.read_result(result) if task and result is not None else result,
        errors=[ErrorReport(error["message"], error["code"], error["stack"]) for error in answer["errors"]],
        parent_id=answer["parentId"],
    )
