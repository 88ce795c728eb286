package leasehold.sdk.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import leasehold.sdk.Worker;
import leasehold.sdk.internal.Checks;
import leasehold.sdk.internal.handling.Ending;
import leasehold.sdk.internal.handling.Handlers;
import leasehold.sdk.internal.worker.Lifecycle;

/** Serves a worker's handlers over HTTP, to a queue that pushes its jobs. Threads may share it. */
public final class Receiver {
  /** Room for a payload and a checkpoint at the service's default limits. */
  private static final int MAX_BODY_BYTES = 4 * 1024 * 1024;

  private final Handlers handlers;
  private final System.Logger logger;
  private final Verifier verifier;
  private final int maxBodyBytes;

  private Receiver(Handlers handlers, System.Logger logger, Verifier verifier, int maxBodyBytes) {
    this.handlers = handlers;
    this.logger = logger;
    this.verifier = verifier;
    this.maxBodyBytes = maxBodyBytes;
  }

  /**
   * Takes the handlers, the middleware and the logger of a worker, which need not be started. Any
   * of the secrets may have signed a delivery.
   */
  public static Receiver of(Worker worker, String... secrets) {
    if (!(worker instanceof Lifecycle built)) {
      throw new IllegalArgumentException("The worker must come from Worker.builder()");
    }
    var logger = built.logger().orElseGet(() -> System.getLogger("leasehold"));
    return new Receiver(built.handlers(), logger, new Verifier(secrets), MAX_BODY_BYTES);
  }

  /** A larger request is refused before it is verified. Default 4 MiB. */
  public Receiver withMaxBodyBytes(int bytes) {
    return new Receiver(handlers, logger, verifier, Checks.atLeast("maxBodyBytes", bytes, 1));
  }

  /**
   * Runs one delivery on this thread, which is interrupted if the job's time-out passes.
   *
   * @param header gives the value for a name in lower case, or null
   * @throws IOException if the body cannot be read
   */
  public Answer receive(InputStream body, UnaryOperator<String> header) throws IOException {
    return receive(body, header, new CompletableFuture<>());
  }

  /**
   * The same, for a server that can tell when its caller hangs up, and completes the stage then.
   */
  public Answer receive(InputStream body, UnaryOperator<String> header, CompletionStage<?> hangUp)
      throws IOException {
    var bytes = body.readNBytes(maxBodyBytes);
    if (body.read() != -1) {
      return Answer.plain(
          413, "The body is over this receiver's limit of " + maxBodyBytes + " bytes.");
    }
    try {
      return run(verifier.check(bytes, header), hangUp);
    } catch (InvalidDeliveryException invalid) {
      return Answer.plain(401, invalid.getMessage());
    }
  }

  /** For the JDK's server. Give that an executor, or it runs one job at a time. */
  public HttpHandler httpHandler() {
    return this::serve;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var method = exchange.getRequestMethod();
      var answer =
          method.equals("POST")
              ? receive(exchange.getRequestBody(), exchange.getRequestHeaders()::getFirst)
              : Answer.notPost();
      var body = method.equals("HEAD") ? new byte[0] : answer.body().getBytes(UTF_8);
      answer.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer run(Verifier.Verified delivery, CompletionStage<?> hangUp) {
    var lease = new Unleased(delivery.job(), logger);
    var timer = new CompletableFuture<Void>();
    timer.thenRun(lease::stop);
    // Both times are the service's, since this host's clock may be minutes off.
    var allowed = delivery.job().timeoutAt().map(end -> Duration.between(delivery.sentAt(), end));
    allowed.ifPresent(time -> timer.completeOnTimeout(null, time.toMillis(), MILLISECONDS));
    hangUp.whenComplete((value, failure) -> lease.stop());
    Ending ending;
    try {
      ending = handlers.run(lease);
    } finally {
      lease.close();
      // Unlike a cancel, this frees the JVM's timer of it.
      timer.complete(null);
    }
    return Answer.to(ending, lease.stopReason().isPresent());
  }
}
