import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import leasehold.sdk.JobOptions;
import leasehold.sdk.JobRequest;

/** Reads what the tests send, which is in the HTTP API's form. */
final class Wire {
  static final ObjectMapper JSON = new ObjectMapper();

  private Wire() {}

  static JobRequest job(JsonNode job, String defaultQueue) {
    ObjectNode options = job.deepCopy();
    options.remove(List.of("queue", "type", "payload"));
    return JobRequest.of(
            job.path("queue").asText(defaultQueue),
            job.path("type").textValue(),
            job.get("payload"))
        .withOptions(options(options));
  }

  static List<JobRequest> jobs(JsonNode jobs) {
    return jobs.valueStream().map(job -> job(job, null)).toList();
  }

  static JobOptions options(JsonNode fields) {
    var options = new JobOptions();
    for (var field : fields.properties()) {
      options = options.with(field.getKey(), field.getValue());
    }
    return options;
  }

  static Duration seconds(JsonNode value) {
    return Duration.ofMillis(Math.round(value.asDouble() * 1000));
  }
}
