package leasehold.sdk.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import leasehold.sdk.WorkerHealth;
import leasehold.sdk.internal.Threads;
import leasehold.sdk.internal.json.Codec;

/** Answers every request with the worker's health, as 200 or 503. */
final class HealthServer {
  private final HttpServer server;

  /** A null host stands for all interfaces. */
  HealthServer(String host, int port, Supplier<WorkerHealth> health, Threads threads) {
    try {
      server =
          HttpServer.create(
              host == null ? new InetSocketAddress(port) : new InetSocketAddress(host, port), 0);
    } catch (IOException failure) {
      throw new UncheckedIOException(
          "The health check cannot listen on port " + port + ": " + failure.getMessage(), failure);
    }
    // A thread for each request, so that a client that stalls keeps no probe waiting.
    server.setExecutor(Executors.newCachedThreadPool(threads));
    server.createContext("/", exchange -> answer(exchange, health.get()));
    server.start();
  }

  void close() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange, WorkerHealth health) throws IOException {
    try (exchange) {
      var body = Codec.ANY.write(health, "health").getBytes(UTF_8);
      boolean isHead = exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(health.ok() ? 200 : 503, isHead ? -1 : body.length);
      if (!isHead) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}
