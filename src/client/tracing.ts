import {
  type Attributes,
  type Context,
  context as contexts,
  defaultTextMapGetter,
  defaultTextMapSetter,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type TextMapPropagator,
  type TracerProvider,
  trace,
} from '@opentelemetry/api';
import type { Metadata, QueuedJob } from '../contract/index.ts';
import { errorReport, unlessThrowing } from './handlers/error-report.ts';
import { INHERITED } from './handlers/inheritance.ts';
import { fitsMetadata } from './metadata.ts';
import type { Middleware } from './middleware.ts';
import { JobAborted, ReleaseJob } from './worker/handler.ts';

export interface TracingOptions {
  /** Default: the global one. */
  tracerProvider?: TracerProvider;
  /** Default: the global one. */
  propagator?: TextMapPropagator;
}

/** OpenTelemetry spans for enqueues and attempts, joined into one trace through the jobs' `metadata`. */
export function tracing({
  tracerProvider = trace,
  propagator = propagation,
}: TracingOptions = {}): Middleware {
  const tracer = tracerProvider.getTracer('leasehold');
  return {
    async enqueue(call, next) {
      const operation = call.via === 'child' ? 'create' : 'send';
      const [first, ...others] = call.jobs;
      const queue = others.every((job) => job.queue === first?.queue) ? first?.queue : undefined;
      const isOne = call.jobs.length === 1;
      const attributes = {
        ...messaging(operation, queue),
        ...(isOne
          ? { 'leasehold.job.type': first?.type }
          : { 'messaging.batch.message_count': call.jobs.length }),
      };
      const name = queue ? `${operation} ${queue}` : operation;
      const span = tracer.startSpan(name, { kind: SpanKind.PRODUCER, attributes });
      const context = trace.setSpan(contexts.active(), span);

      const carrier: Metadata = {};
      propagator.inject(context, carrier, defaultTextMapSetter);
      for (const job of call.jobs) addContext(job, carrier);
      return within(span, context, async () => {
        const answers = await next();
        if (isOne && answers?.[0]) span.setAttribute('messaging.message.id', answers[0].id);
        return answers;
      });
    },

    handle(job, next, jobContext) {
      // Not from the active context, which is that of whoever started the worker.
      const parent = propagator.extract(ROOT_CONTEXT, job.metadata ?? {}, defaultTextMapGetter);
      const creator = trace.getSpanContext(parent);
      const attributes = {
        ...messaging('process', job.queue),
        'messaging.message.id': job.id,
        'leasehold.job.type': job.type ?? undefined,
        'leasehold.job.attempt': job.attempt,
      };
      const links = creator ? [{ context: creator }] : [];
      const span = tracer.startSpan(
        `process ${job.queue}`,
        { kind: SpanKind.CONSUMER, attributes, links },
        parent,
      );
      const isRelease = (thrown: unknown): boolean => {
        const { reason } = jobContext.signal;
        return thrown instanceof ReleaseJob || (reason instanceof JobAborted && reason.code !== 'lease_lost');
      };
      return within(span, trace.setSpan(parent, span), next, isRelease);
    },
  };
}

function messaging(operation: string, queue: string | undefined): Attributes {
  return {
    'messaging.system': 'leasehold',
    'messaging.operation.name': operation,
    'messaging.operation.type': operation,
    'messaging.destination.name': queue,
  };
}

async function within<Answer>(
  span: Span,
  context: Context,
  run: () => Promise<Answer>,
  isNoError?: (thrown: unknown) => boolean,
): Promise<Answer> {
  try {
    return await contexts.with(context, run);
  } catch (thrown) {
    if (!unlessThrowing(() => isNoError?.(thrown))) recordFailure(span, thrown);
    throw thrown;
  } finally {
    span.end();
  }
}

function recordFailure(span: Span, thrown: unknown): void {
  const { message, code, stack } = errorReport(thrown);
  const type = code ?? (unlessThrowing(() => String((thrown as object).constructor.name)) || '_OTHER');
  span.setAttribute('error.type', type);
  span.setStatus({ code: SpanStatusCode.ERROR, message });
  span.recordException({ name: type, message, stack });
}

function withoutInheritedContext(metadata: Metadata): Metadata {
  if (!Object.hasOwn(metadata, INHERITED)) return metadata;
  const { traceparent, tracestate, baggage, ...others } = metadata;
  return others;
}

/** Tracing never gets a job refused: what does not fit is left out, baggage first. */
function addContext(job: QueuedJob, carrier: Metadata): void {
  const own = withoutInheritedContext(job.metadata ?? {});
  // Metadata of the wrong type is for the service to refuse.
  if (typeof own !== 'object' || Array.isArray(own) || own.traceparent) return;
  const fields = { ...carrier };
  for (const expendable of ['baggage', 'tracestate', '']) {
    const metadata = { ...fields, ...own };
    if (fitsMetadata(metadata)) {
      if (Object.keys(fields).length > 0) job.metadata = metadata;
      return;
    }
    delete fields[expendable];
  }
}
