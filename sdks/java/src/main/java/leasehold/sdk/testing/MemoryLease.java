package leasehold.sdk.testing;

import java.util.Optional;
import leasehold.sdk.StopReason;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.handling.Lease;
import leasehold.sdk.internal.json.Json;

/** A handler's way to a test's store. The reason is null unless the test has the handler stop. */
record MemoryLease(Claimed job, Store store, StopReason reason) implements Lease {

  @Override
  public Optional<StopReason> stopReason() {
    return Optional.ofNullable(
        store.with(job.id(), stored -> stored.isCancelRequested) ? StopReason.CANCELLED : reason);
  }

  @Override
  public boolean isWorkerStopping() {
    return false;
  }

  @Override
  public void progress(String json) {
    // A worker logs progress that is too large, and carries on without it.
    if (Json.bytes(json) <= Rules.MOST_NOTE_BYTES) {
      store.with(job.id(), stored -> stored.progress = json);
    }
  }

  @Override
  public void checkpoint(String json) {
    Rules.checkSize("checkpoint", json, Rules.MOST_VALUE_BYTES);
    store.with(job.id(), stored -> stored.checkpoint = json);
  }
}
