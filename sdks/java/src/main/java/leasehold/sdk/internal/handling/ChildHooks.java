package leasehold.sdk.internal.handling;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import leasehold.sdk.JobOptions;
import leasehold.sdk.JobRequest;
import leasehold.sdk.Middleware;
import leasehold.sdk.internal.Futures;
import leasehold.sdk.internal.json.Codec;
import leasehold.sdk.internal.json.Json;
import leasehold.sdk.internal.producer.EnqueueHooks;

/** Takes a job's children through the enqueue hooks. */
public record ChildHooks(List<Middleware> middleware, Map<String, String> parentMetadata) {
  private static final List<String> TRACE_FIELDS = List.of("traceparent", "tracestate", "baggage");
  private static final int MOST_METADATA_BYTES = 4096;

  public List<JobRequest> pass(List<JobRequest> children, boolean inherits) {
    if (children.isEmpty() || middleware.isEmpty()) {
      return children;
    }
    if (!inherits || parentMetadata.isEmpty() || isParentMetadataTooLarge()) {
      return through(children);
    }
    // A child inherits no metadata once a hook has given it some, so it gets the parent's first.
    // The parent's trace context is held back, since tracing leaves one that it finds in place.
    var untraced = new HashMap<>(parentMetadata);
    TRACE_FIELDS.forEach(untraced::remove);
    var given = new ArrayList<>(children);
    var heirs = new BitSet();
    for (int index = 0; index < given.size(); index++) {
      if (!given.get(index).options().toJson().has("metadata")) {
        heirs.set(index);
        given.set(index, with(given.get(index), untraced));
      }
    }
    var passed = new ArrayList<>(through(given));
    heirs.stream()
        .filter(index -> index < passed.size())
        .filter(index -> passed.get(index).options().metadata().equals(untraced))
        .forEach(untouched -> passed.set(untouched, with(passed.get(untouched), parentMetadata)));
    return passed;
  }

  /** It may be if the job came as an SQS message, and the service would refuse the child. */
  private boolean isParentMetadataTooLarge() {
    return Json.bytes(Codec.ANY.write(parentMetadata, "metadata")) > MOST_METADATA_BYTES;
  }

  private List<JobRequest> through(List<JobRequest> children) {
    var passed = new AtomicReference<List<JobRequest>>(List.of());
    Futures.join(
        EnqueueHooks.around(
            middleware,
            children,
            Middleware.Route.CHILD,
            changed -> {
              passed.set(changed);
              return CompletableFuture.completedFuture(List.of());
            }));
    return passed.get();
  }

  private static JobRequest with(JobRequest child, Map<String, String> metadata) {
    return child.withOptions(new JobOptions().withMetadata(metadata));
  }
}
