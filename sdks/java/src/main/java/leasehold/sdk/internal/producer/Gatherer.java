package leasehold.sdk.internal.producer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import leasehold.sdk.Enqueued;

/** Forms batches of calls. It sends at once when idle, and gathers while a request is in flight. */
final class Gatherer {
  /** Half of what the service treats as a heavy request, which it would not merge with others. */
  private static final int MOST_JOBS = 500;

  /** At three bytes each, that is still under the mebibyte that proxies commonly allow. */
  private static final int MOST_CHARACTERS = 256 * 1024;

  /** How long calls wait behind a request that is not answered. */
  private static final long LONGEST_HOLD_MILLIS = 250;

  /** One enqueue. Its answer is done early if the caller has given up. */
  record Call(Draft job, CompletableFuture<List<Enqueued>> answer) {}

  private final Queue<Call> pending = new ArrayDeque<>();
  private final Executor threads;
  private final BiConsumer<List<Call>, Runnable> send;
  private boolean isDispatching;

  /** The sender gets a batch, and what to run once later calls need no longer wait for it. */
  Gatherer(Executor threads, BiConsumer<List<Call>, Runnable> send) {
    this.threads = threads;
    this.send = send;
  }

  synchronized void add(Call call) {
    if (!isDispatching) {
      threads.execute(this::dispatch);
      isDispatching = true;
    }
    pending.add(call);
  }

  private void dispatch() {
    for (var batch = take(); !batch.isEmpty(); batch = take()) {
      var calls = batch;
      try {
        var wayIsFree = new CountDownLatch(1);
        threads.execute(() -> send.accept(calls, wayIsFree::countDown));
        wayIsFree.await(LONGEST_HOLD_MILLIS, MILLISECONDS);
      } catch (InterruptedException interrupt) {
        // The batch is on its way, and only the wait for it was cut short.
      } catch (OutOfMemoryError noThread) {
        calls.forEach(call -> call.answer.completeExceptionally(noThread));
      }
    }
  }

  /** The longest run that fits in one request. A large job goes alone. */
  private synchronized List<Call> take() {
    var batch = new ArrayList<Call>();
    long size = 0;
    while (!pending.isEmpty() && batch.size() < MOST_JOBS) {
      size += pending.peek().job.json().length();
      if (size > MOST_CHARACTERS && !batch.isEmpty()) {
        break;
      }
      batch.add(pending.remove());
    }
    isDispatching = !batch.isEmpty();
    return batch;
  }
}
