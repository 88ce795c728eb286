import com.fasterxml.jackson.databind.JsonNode;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.function.Supplier;
import leasehold.sdk.Middleware;
import leasehold.sdk.tracing.Tracing;

/** The real OpenTelemetry SDK, writing each span to a file as it ends. */
final class Spans {
  private static volatile Tracer tracer;

  private Spans() {}

  /** No middleware, unless the settings name a file. */
  static Middleware[] middleware(JsonNode settings) {
    return settings.has("spansFile")
        ? new Middleware[] {Exporter.register(Path.of(settings.get("spansFile").asText()))}
        : new Middleware[0];
  }

  static <T> T within(String name, Supplier<T> work) {
    if (tracer == null) {
      return work.get();
    }
    var span = tracer.spanBuilder(name).startSpan();
    try {
      return Context.current().with(span).wrapSupplier(work).get();
    } finally {
      span.end();
    }
  }

  private record Exporter(Path file) implements SpanExporter {
    static Middleware register(Path file) {
      var propagator =
          TextMapPropagator.composite(
              W3CTraceContextPropagator.getInstance(), W3CBaggagePropagator.getInstance());
      tracer =
          OpenTelemetrySdk.builder()
              .setTracerProvider(
                  SdkTracerProvider.builder()
                      .addSpanProcessor(SimpleSpanProcessor.create(new Exporter(file)))
                      .build())
              .setPropagators(ContextPropagators.create(propagator))
              .buildAndRegisterGlobal()
              .getTracer("program");
      return Tracing.tracing();
    }

    @Override
    public synchronized CompletableResultCode export(Collection<SpanData> spans) {
      try {
        Files.write(file, spans.stream().map(Exporter::line).toList(), StandardOpenOption.APPEND);
        return CompletableResultCode.ofSuccess();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    private static String line(SpanData span) {
      var line =
          Wire.JSON
              .createObjectNode()
              .put("name", span.getName())
              .put("kind", span.getKind().name());
      line.put("traceId", span.getTraceId()).put("spanId", span.getSpanId());
      line.put("parentId", span.getParentSpanContext().isValid() ? span.getParentSpanId() : null);
      line.put("isError", span.getStatus().getStatusCode() == StatusCode.ERROR);
      line.putPOJO(
          "links",
          span.getLinks().stream().map(link -> link.getSpanContext().getSpanId()).toList());
      var attributes = line.putObject("attributes");
      span.getAttributes().forEach((key, value) -> attributes.putPOJO(key.getKey(), value));
      return line.toString();
    }

    @Override
    public CompletableResultCode flush() {
      return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
      return CompletableResultCode.ofSuccess();
    }
  }
}
