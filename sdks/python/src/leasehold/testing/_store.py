from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from .._errors import Refusal
from .._handling.ending import ErrorReport, Failure, Release
from ._checks import check_call
from ._line import Line
from ._record import Record

_DROPPED_BY_REPLACE = ("payload", "priority", "runAt", "delaySeconds")
_KEPT_BY_REPLACE = ("dependsOn", "dependsOnRefs", "ref", "idempotencyKey")

Key = tuple[str, str, str | None]


def _key(name: str, fields: dict[str, Any]) -> Key:
    return name, fields["queue"], fields.get(name)


class Store:
    """The service's rules for a job's life, one job at a time."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.line = Line()
        self._holders: dict[Key, Record] = {}
        self._finished: deque[Record] = deque()

    def find(self, id: str) -> Record:
        if id not in self.records:
            raise Refusal("not_found", f"There is no job {id!r}.")
        return self.records[id]

    def enqueue(self, jobs: list[dict[str, Any]], parent: Record | None = None) -> list[tuple[Record, bool]]:
        """Gives each job, and whether it is a duplicate."""
        jobs = [{name: value for name, value in job.items() if value is not None} for job in jobs]
        check_call(jobs, self.records)
        self.line.tick()
        stored = [self._insert(job, parent) for job in jobs]
        by_ref = {job["ref"]: record for job, (record, _) in zip(jobs, stored, strict=True) if "ref" in job}
        new = [
            (job, record)
            for job, (record, is_duplicate) in zip(jobs, stored, strict=True)
            if not is_duplicate
        ]
        for job, record in new:
            named = [
                *map(self.find, job.get("dependsOn", ())),
                *map(by_ref.get, job.get("dependsOnRefs", ())),
            ]
            for dependency in filter(None, {*named, record.predecessor} - {record}):
                record.awaited.add(dependency)
                dependency.dependants.append(record)
                if dependency.is_finished:
                    self._finished.append(dependency)
            if not record.awaited:
                self.line.join(record)
        self._settle()
        return stored

    def claim(self, queues: Sequence[str] | None) -> Record | None:
        if job := self.line.take(queues):
            job.state, job.started_at = "running", self.line.tick()
            job.attempt += 1
            if job.fields.get("uniqueUntil") == "started":
                self._give_up_key(job)
        return job

    def complete(self, job: Record, result: bytes, children: list[dict[str, Any]]) -> None:
        self.enqueue(children, job)
        job.outputs["result"], job.state = result, "waiting"
        job.awaited = {child for child in job.children if not child.is_finished}
        self._finish_parent(job)
        self._settle()

    def fail(self, job: Record, failure: Failure) -> None:
        if not failure.retryable or job.attempt >= job.max_attempts or job.cancel_requested:
            self._finish(job, "cancelled" if job.cancel_requested else "failed", failure.error)
            return self._settle()
        job.errors.append((job.attempt, self.line.now, failure.error))
        delay = job.retry_delay() if failure.retry_after is None else timedelta(seconds=failure.retry_after)
        job.run_at = self.line.tick() + delay
        return self.line.join(job)

    def release(self, job: Record, release: Release) -> None:
        job.attempt -= 1
        job.run_at = self.line.tick() + timedelta(seconds=release.delay)
        self.line.join(job)
        if job.cancel_requested:
            self.cancel(job)

    def cancel(self, job: Record) -> None:
        if job.state in ("completed", "failed"):
            raise Refusal("invalid_state", f"Job {job.id} is {job.state}, so it cannot be cancelled.")
        family = [job]
        for member in family:
            if member.state == "running":
                member.cancel_requested = True
            elif not member.is_finished:
                self._finish(member, "cancelled")
                family += member.children
        self._settle()

    def _insert(self, fields: dict[str, Any], parent: Record | None) -> tuple[Record, bool]:
        keys = [_key(name, fields) for name in ("idempotencyKey", "uniqueKey")]
        earlier, holder = map(self._holders.get, keys)
        if earlier:
            return earlier, True
        if holder and fields.get("onDuplicate") != "replace":
            return holder, True
        if holder and holder.state != "running" and not holder.children:
            self._replace(holder, fields)
            return holder, True
        job = Record(str(len(self.records) + 1), fields, self.line.now, self._run_at(fields), parent)
        self.records[job.id], job.predecessor = job, holder
        self._holders.update({key: job for key in keys if key[-1] is not None})
        if parent:
            parent.children.append(job)
        return job, False

    def _replace(self, job: Record, fields: dict[str, Any]) -> None:
        kept = {name: value for name, value in job.fields.items() if name not in _DROPPED_BY_REPLACE}
        job.fields = kept | {name: value for name, value in fields.items() if name not in _KEPT_BY_REPLACE}
        job.run_at, job.attempts_before, job.outputs = self._run_at(fields), job.attempt, {}
        if job.state == "ready":
            self.line.join(job)

    def _run_at(self, fields: dict[str, Any]) -> datetime:
        if "runAt" in fields:
            return max(datetime.fromisoformat(fields["runAt"]), self.line.now)
        return self.line.now + timedelta(seconds=fields.get("delaySeconds", 0))

    def _give_up_key(self, job: Record) -> None:
        key = _key("uniqueKey", job.fields)
        if self._holders.get(key) is job:
            del self._holders[key]
            if job.predecessor and not job.predecessor.is_finished:
                self._holders[key] = job.predecessor

    def _finish(self, job: Record, state: str, error: ErrorReport | None = None) -> None:
        job.state, job.finished_at = state, self.line.now
        if error:
            job.errors.append((job.attempt, self.line.now, error))
        self.line.leave(job)
        self._give_up_key(job)
        self._finished.append(job)

    def _finish_parent(self, job: Record) -> None:
        if job.state == "waiting" and not job.awaited:
            bad = next((child for child in job.children if child.state != "completed"), None)
            error = ErrorReport(f"Child {bad.id} is {bad.state}.", "child_failed") if bad else None
            self._finish(job, "failed" if bad else "completed", error)

    def _settle(self) -> None:
        """Tells the relatives of finished jobs. A loop and not recursion, since a chain may be long."""
        while self._finished:
            job = self._finished.popleft()
            dependants, job.dependants = job.dependants, []
            for dependant in dependants:
                self._tell_dependant(dependant, job)
            if job.parent and job in job.parent.awaited:
                job.parent.awaited.remove(job)
                self._finish_parent(job.parent)

    def _tell_dependant(self, job: Record, dependency: Record) -> None:
        job.awaited.discard(dependency)
        if job.is_finished:
            return
        runs_anyway = dependency is job.predecessor or job.fields.get("onDependencyFailure") == "run"
        if dependency.state != "completed" and not runs_anyway:
            error = ErrorReport(f"Dependency {dependency.id} is {dependency.state}.", "dependency_failed")
            self._finish(job, "cancelled", error)
        elif not job.awaited:
            job.run_at = max(job.run_at, self.line.now)
            self.line.join(job)
