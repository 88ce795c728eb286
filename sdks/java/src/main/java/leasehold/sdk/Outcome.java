package leasehold.sdk;

import java.util.Optional;
import leasehold.model.JobState;

/**
 * How an attempt ended.
 *
 * @param state the job's state afterwards, unless the attempt was lost
 * @param error present if the attempt failed
 */
public record Outcome(Kind kind, Optional<JobState> state, Optional<Failure> error) {
  /** What the service accepted. */
  public enum Kind {
    COMPLETED,
    FAILED,
    RELEASED,
    /** The lease was gone, or the report could not be delivered. */
    LOST
  }
}
