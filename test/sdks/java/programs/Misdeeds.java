import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import leasehold.sdk.FailJob;
import leasehold.sdk.JobRequest;
import leasehold.sdk.ReleaseJob;
import leasehold.sdk.WorkerJob;

/** What a Java handler can do wrong. language.ts has what must come of each. */
final class Misdeeds {
  private static volatile WorkerJob<JsonNode> earlier;

  private Misdeeds() {}

  static Object commit(WorkerJob<JsonNode> job) throws Exception {
    return switch (job.payload().asText()) {
      case "overflow the stack" -> recurse();
      case "ask for too much memory" -> new long[Integer.MAX_VALUE - 8];
      case "fill the heap" -> fillTheHeap();
      case "fail to initialise a class" -> Uninitialisable.VALUE;
      case "throw what cannot be shown" -> throw new Unshowable();
      case "throw causes that loop" -> throw loopingCauses();
      case "throw a huge message" -> throw new IllegalStateException("long".repeat(10_000_000));
      case "throw control characters" -> throw new IllegalStateException("a\u001b[2J\nb\0");
      case "throw an interrupt of its own" -> throw new InterruptedException("unasked");
      case "fail inside a future" ->
          CompletableFuture.failedFuture(new FailJob("inner").code("wrapped")).get();
      case "fail with bad options" ->
          throw new FailJob("odd").code("").retryAfter(Duration.ofSeconds(-1));
      case "release with a bad delay" -> throw new ReleaseJob(Duration.ofSeconds(-1));
      case "leave the interrupt flag set" -> {
        Thread.currentThread().interrupt();
        job.saveCheckpoint("saved all the same");
        yield Thread.currentThread().isInterrupted();
      }
      case "look for an interrupt flag" -> Thread.currentThread().isInterrupted();
      case "return a getter that throws" ->
          new Getter(
              () -> {
                throw new Unshowable();
              });
      case "return a getter that recurses" -> new Getter(Misdeeds::recurse);
      case "return a cycle" -> {
        var cycle = new ArrayList<Object>();
        cycle.add(Map.of("again", cycle));
        yield cycle;
      }
      case "return an endless value" -> Stream.generate(() -> "x".repeat(1000)).iterator();
      case "return a future" -> new CompletableFuture<>();
      case "add a child that is refused" -> {
        job.addChild(JobRequest.of("no spaces", null, null));
        yield null;
      }
      case "change its job" -> job.metadata().put("id", "0");
      case "keep its job" -> {
        earlier = job;
        yield null;
      }
      case "use an earlier job" -> {
        earlier.reportProgress("late");
        earlier.addChild(JobRequest.of(job.queue(), "echo", null));
        yield null;
      }
      case "break onOutcome" -> null;
      case "leave a thread behind" ->
          Executors.newSingleThreadExecutor()
              .submit(() -> new CompletableFuture<>().join())
              .isDone();
      case "exit" -> exit();
      case "exit from another thread" ->
          Executors.newSingleThreadExecutor().submit(Misdeeds::exit).get();
      default -> throw new IllegalArgumentException("There is no such misdeed");
    };
  }

  private static Object recurse() {
    return List.of(recurse());
  }

  private static Object fillTheHeap() {
    var hoard = new ArrayList<long[]>();
    while (true) {
      hoard.add(new long[1000]);
    }
  }

  private static Object exit() {
    System.exit(3);
    return null;
  }

  private static Exception loopingCauses() {
    var first = new IOException("round");
    first.initCause(new IOException("and round", first));
    return first;
  }

  private static final class Uninitialisable {
    static final int VALUE = Integer.parseInt("none");
  }

  static final class Getter {
    private final Supplier<Object> value;

    Getter(Supplier<Object> value) {
      this.value = value;
    }

    public Object getValue() {
      return value.get();
    }
  }

  private static final class Unshowable extends RuntimeException {
    private static final long serialVersionUID = 1;

    @Override
    public String getMessage() {
      throw new Unshowable();
    }

    @Override
    public String toString() {
      return recurse().toString();
    }

    @Override
    public synchronized Throwable getCause() {
      throw new Unshowable();
    }

    @Override
    public StackTraceElement[] getStackTrace() {
      return null;
    }
  }
}
