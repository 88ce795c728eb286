package leasehold.sdk.push;

import java.time.Duration;
import java.util.Map;
import leasehold.sdk.Failure;
import leasehold.sdk.internal.handling.Ending;
import leasehold.sdk.internal.json.Json;

/**
 * An HTTP answer, whose status tells the service what became of the job.
 *
 * @param body to be sent as UTF-8
 */
public record Answer(int status, Map<String, String> headers, String body) {
  private static final String TEXT = "text/plain; charset=utf-8";

  /** The service holds a group or a queue no longer. */
  private static final int LONGEST_HOLD_SECONDS = 3600;

  static Answer plain(int status, String text) {
    return new Answer(status, Map.of("content-type", TEXT), text);
  }

  static Answer notPost() {
    return new Answer(405, Map.of("content-type", TEXT, "allow", "POST"), "Jobs come by POST.");
  }

  static Answer to(Ending ending, boolean wasStopped) {
    if (ending instanceof Ending.Completed completed) {
      return new Answer(200, Map.of("content-type", "application/json"), completed.resultJson());
    }
    if (ending instanceof Ending.Failed failed) {
      return plain(failed.isRetryable() ? 500 : 410, textOf(failed.error()));
    }
    if (ending instanceof Ending.Released released && !wasStopped) {
      var headers = Map.of("content-type", TEXT, "retry-after", secondsOf(released.delay()));
      return new Answer(429, headers, "The job was handed back.");
    }
    return plain(500, "The attempt timed out, or its caller hung up.");
  }

  /** The service keeps the start of the text, so the stack comes last. */
  private static String textOf(Failure error) {
    return error.message()
        + (error.code() == null ? "" : " (" + error.code() + ")")
        + (error.stack() == null ? "" : "\n\n" + error.stack());
  }

  /** Without a delay, the job would come straight back, for ever. */
  private static String secondsOf(Duration delay) {
    long seconds = delay == null ? 0 : (long) Math.ceil(Json.seconds(delay));
    return Long.toString(Math.min(Math.max(seconds, 1), LONGEST_HOLD_SECONDS));
  }
}
