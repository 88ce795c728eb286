from typing import Any, Generic, Unpack, cast

from .._errors import InvalidPayload, InvalidResult
from .misfit import Misfit
from .options import JobOptions, merge
from .shapes import Shape
from .spec import JobSpec
from .variables import Payload, Result


class Task(Generic[Payload, Result]):
    """A kind of job, declared once for those who enqueue it and those who handle it.

    Args:
        name: The job's `type`.
        payload, result: Their types, such as dataclasses or pydantic models. Without one, any JSON fits.
        defaults: Job options, which those of a call override.
    """

    def __init__(
        self,
        name: str,
        *,
        queue: str,
        payload: type[Payload] | None = None,
        result: type[Result] | None = None,
        **defaults: Unpack[JobOptions],
    ) -> None:
        for what, value in (("name", name), ("queue", queue)):
            if not (isinstance(value, str) and value):
                raise TypeError(f"A task's {what} must be a string that is not empty, not {value!r}.")
        self.name = name
        self.queue = queue
        self.defaults = merge({}, defaults)
        self._types = (payload, result)
        self._payload = Shape(Any if payload is None else payload)
        self._result = Shape(Any if result is None else result)

    def job(self, payload: Payload, **options: Unpack[JobOptions]) -> JobSpec[Result]:
        """Describes one job of this task, for a bulk call. Raises `InvalidPayload` if that does not fit."""
        try:
            spec: JobSpec[Result] = JobSpec(self.queue, self._payload.write(payload), type=self.name)
        except Misfit as misfit:
            raise InvalidPayload(misfit.explain("payload", self.name)) from misfit.__cause__
        spec.task = self
        if options or self.defaults:
            spec.options = merge(self.defaults, options)
            spec.metadata = spec.options.pop("metadata", {})
        return spec

    def read_payload(self, value: Any) -> Payload:
        """Turns a JSON value into the payload's type, or raises `InvalidPayload`."""
        try:
            return cast(Payload, self._payload.read(value))
        except Misfit as misfit:
            raise InvalidPayload(misfit.explain("payload", self.name)) from misfit.__cause__

    def read_result(self, value: Any) -> Result:
        """Turns a JSON value into the result's type, or raises `InvalidResult`."""
        try:
            return cast(Result, self._result.read(value))
        except Misfit as misfit:
            raise InvalidResult(misfit.explain("result", self.name)) from misfit.__cause__

    def write_result(self, result: Result) -> Any:
        """Turns a result into a JSON value, or raises `InvalidResult`."""
        try:
            return self._result.write(result)
        except Misfit as misfit:
            raise InvalidResult(misfit.explain("result", self.name)) from misfit.__cause__

    def __repr__(self) -> str:
        return f"Task({self.name!r}, queue={self.queue!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        # An `Enqueued` may have to cross to another process, and `pickle` refuses the shapes' closures.
        return _declare, (self.name, self.queue, *self._types, self.defaults)


def as_spec(target: "Task[Any, Any] | str", payload: Any, type: str | None, options: Any) -> JobSpec[Any]:
    """Reads the arguments of an `enqueue`."""
    if isinstance(target, str):
        return JobSpec(target, payload, type=type, **options)
    if not isinstance(target, Task):
        raise TypeError(f"The first argument must be a Task or the name of a queue, not {target!r}.")
    if type is not None:
        raise TypeError("A task's name is its type, so `type` cannot be given too.")
    return target.job(payload, **options)


def _declare(name: str, queue: str, payload: Any, result: Any, defaults: Any) -> Task[Any, Any]:
    return Task(name, queue=queue, payload=payload, result=result, **defaults)
