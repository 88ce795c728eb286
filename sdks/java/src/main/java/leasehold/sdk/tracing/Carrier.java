package leasehold.sdk.tracing;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import leasehold.sdk.JobOptions;
import leasehold.sdk.JobRequest;
import leasehold.sdk.internal.json.Codec;
import leasehold.sdk.internal.json.Json;

/** A trace context, as the fields that it takes in a job's metadata. */
record Carrier(Map<String, String> fields) {
  private static final int MOST_METADATA_BYTES = 4096;

  /** What is left out when the metadata would be too large, least important first. */
  private static final List<String> DISPENSABLE = List.of("baggage", "tracestate");

  private static final TextMapGetter<Map<String, String>> GETTER =
      new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // Older versions of OpenTelemetry require it.
        public Iterable<String> keys(Map<String, String> metadata) {
          return metadata.keySet();
        }

        @Override
        public String get(Map<String, String> metadata, String key) {
          return metadata.get(key);
        }
      };

  static Carrier of(TextMapPropagator propagator, Context context) {
    var fields = new LinkedHashMap<String, String>();
    propagator.inject(context, fields, Map::put);
    return new Carrier(fields);
  }

  static Context extract(TextMapPropagator propagator, Map<String, String> metadata) {
    return propagator.extract(Context.root(), metadata, GETTER);
  }

  /** Leaves the job's own metadata as it is, and never takes it past the service's limit. */
  JobRequest addTo(JobRequest job) {
    var own = job.options().metadata();
    var added = new LinkedHashMap<>(fields);
    added.keySet().removeAll(own.keySet());
    for (var key : DISPENSABLE) {
      if (!fits(own, added)) {
        added.remove(key);
      }
    }
    return own.containsKey("traceparent") || added.isEmpty() || !fits(own, added)
        ? job
        : job.withOptions(new JobOptions().withMetadata(added));
  }

  private static boolean fits(Map<String, String> own, Map<String, String> added) {
    var all = new LinkedHashMap<>(own);
    all.putAll(added);
    return Json.bytes(Codec.ANY.write(all, "metadata")) <= MOST_METADATA_BYTES;
  }
}
