import { appendFileSync } from 'node:fs';
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-node';
import type { Middleware } from 'leasehold-client';

/** With a file, sets OpenTelemetry up to append each span to it, and gives the middleware. */
export async function tracingTo(file: string | undefined): Promise<Middleware[]> {
  if (!file) return [];
  const { NodeTracerProvider } = await import('@opentelemetry/sdk-trace-node');
  const { tracing } = await import('leasehold-client/tracing');
  function onEnd(span: ReadableSpan): void {
    const { traceId, spanId } = span.spanContext();
    const line = {
      ...{ name: span.name, kind: SpanKind[span.kind], traceId, spanId, attributes: span.attributes },
      parentId: span.parentSpanContext?.spanId ?? null,
      links: span.links.map(({ context }) => context.spanId),
      isError: span.status.code === SpanStatusCode.ERROR,
    };
    appendFileSync(file as string, `${JSON.stringify(line)}\n`);
  }
  const processor = { onEnd, onStart() {}, async forceFlush() {}, async shutdown() {} };
  new NodeTracerProvider({ spanProcessors: [processor] }).register();
  return [tracing()];
}
