package leasehold.sdk.testing;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import leasehold.model.JobState;
import leasehold.sdk.Failure;

/** Passes a job's end on to its parent and its dependants, and theirs. */
record Relatives(Schedule schedule) {
  void finish(StoredJob job, JobState state) {
    schedule.remove(job);
    job.state = state;
    settle(of(job));
  }

  /** Lines up or finishes each waiting job that has nothing more to wait for. */
  void settle(List<StoredJob> jobs) {
    // A list and not recursion, because a chain of jobs can be longer than a stack.
    var open = new ArrayDeque<>(jobs);
    while (!open.isEmpty()) {
      var job = open.remove();
      if (job.state != JobState.WAITING) {
        continue;
      }
      if (job.children.isEmpty()) {
        settleDependant(job);
      } else {
        settleParent(job);
      }
      if (job.isFinished()) {
        open.addAll(of(job));
      }
    }
  }

  private void settleDependant(StoredJob job) {
    var broken =
        firstBroken(job.dependencies)
            .filter(cause -> !"run".equals(job.option("onDependencyFailure")));
    if (broken.isPresent()) {
      job.errors.add(
          new Failure(
              "Dependency " + broken.get().id + " did not complete.", "dependency_failed", null));
      job.state = JobState.CANCELLED;
    } else if (job.dependencies.stream().allMatch(StoredJob::isFinished)
        && (job.predecessor == null || job.predecessor.isFinished())) {
      schedule.add(job);
    }
  }

  private static void settleParent(StoredJob job) {
    if (job.children.stream().allMatch(StoredJob::isFinished)) {
      var broken = firstBroken(job.children);
      broken.ifPresent(
          child ->
              job.errors.add(
                  new Failure("Child " + child.id + " did not complete.", "child_failed", null)));
      job.state = broken.isPresent() ? JobState.FAILED : JobState.COMPLETED;
    }
  }

  private static Optional<StoredJob> firstBroken(List<StoredJob> jobs) {
    return jobs.stream()
        .filter(job -> job.isFinished() && job.state != JobState.COMPLETED)
        .findFirst();
  }

  private static List<StoredJob> of(StoredJob job) {
    return Stream.concat(job.dependants.stream(), Stream.ofNullable(job.parent)).toList();
  }
}
