import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { Problem } from '../contract/index.ts';
import type { Engine } from '../engine/engine.ts';
import { KeyRing } from '../engine/keys/key-ring.ts';
import type { Tracing } from '../tracing/exporter.ts';
import { noScope } from './access/authorise.ts';
import { Cors, isPreflight } from './access/cors.ts';
import { keylessRefusal } from './access/keyless.ts';
import { Admission } from './admission.ts';
import { Answers } from './answers.ts';
import { dashboard, nearestPage, wantsPage } from './dashboard.ts';
import { handlerFor, type Surroundings } from './handler.ts';
import { ParsingTurns } from './input/turns.ts';
import { type HttpLimits, withDefaults } from './limits.ts';
import { apiBrowser } from './openapi/browser.ts';
import { collectRoutes } from './openapi/document.ts';
import { oneAtATime } from './pipelining.ts';
import { leadHome } from './prefix.ts';
import { problemFor } from './problems.ts';
import { describeError, RequestLog } from './request-log.ts';
import { Responder } from './responder.ts';
import type { HttpMetrics, Route } from './route.ts';
import { ROUTES } from './routes/index.ts';
import { createServer, noSuchRoute } from './server.ts';
import { settingsSchema } from './settings-schema.ts';
import type { Shutdown } from './shutdown.ts';
import { sqsHook } from './sqs/handler.ts';
import { Streams } from './streams/streams.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The operation of the API that this route serves. */
    operation?: Route;
  }
}

export interface AppOptions {
  readonly engine: Engine;
  readonly log: Logger;
  /** Without it the service has no keys, and answers only local callers. */
  readonly adminKey?: string | undefined;
  /** A prefix such as `/eu`, under which it answers as well. */
  readonly basePath?: string | undefined;
  /** Where SQS clients reach it, without a final slash. */
  readonly publicUrl?: string | undefined;
  /** The sites whose pages may call it, as browsers write them in `Origin`. */
  readonly corsOrigins?: readonly string[] | undefined;
  readonly metrics?: HttpMetrics | undefined;
  readonly tracing?: Tracing | undefined;
  readonly limits?: Partial<HttpLimits> | undefined;
  readonly shutdown?: Pick<Shutdown, 'draining' | 'closing'>;
}

const NEVER = new AbortController().signal;

/** Builds the HTTP service, whose `routing` takes the requests of a `Port`. */
export async function buildApp({
  engine,
  log,
  adminKey,
  basePath,
  corsOrigins = [],
  metrics,
  shutdown = { draining: NEVER, closing: NEVER },
  ...options
}: AppOptions): Promise<FastifyInstance> {
  const limits = withDefaults(options.limits);
  const cors = new Cors(corsOrigins);
  const app = createServer(cors, basePath);
  const responder = new Responder(shutdown.draining, limits.requestSeconds);
  const keys = adminKey ? new KeyRing(engine.db, adminKey) : null;
  const { draining, closing } = shutdown;
  const admission = new Admission(limits);
  const requestLog = new RequestLog(log);
  const surroundings: Surroundings = {
    engine,
    keys,
    metrics,
    streams: new Streams(engine.lookout, closing, limits),
    draining,
    closing,
    limits,
    admission,
    answers: new Answers(limits),
    parsing: new ParsingTurns(),
    responder,
    requestLog,
    tracing: options.tracing,
  };
  const refuse = (reply: FastifyReply, problem: Problem): void =>
    responder.refuse(reply.hijack().raw, problem);

  app.addHook('onReady', async () => keys?.start());
  app.addHook('onClose', async () => keys?.stop());
  app.addHook('onRequest', oneAtATime());
  if (corsOrigins.length > 0) {
    app.addHook('onRequest', (request, reply, proceed) => {
      cors.addHeaders(reply.raw);
      if (!isPreflight(request.raw)) return proceed();
      const refusal = cors.answerPreflight(reply.hijack().raw);
      if (refusal) refuse(reply, refusal);
    });
  }
  if (keys === null) {
    app.addHook('onRequest', (request, reply, proceed) => {
      const refusal = keylessRefusal(request, cors);
      if (refusal) refuse(reply, refusal);
      else proceed();
    });
  }
  app.addHook('onRequest', sqsHook(surroundings, options.publicUrl));
  if (basePath) app.addHook('onRequest', leadHome(basePath));

  app.setNotFoundHandler((request, reply) =>
    wantsPage(request) ? nearestPage(request, reply) : refuse(reply, noSuchRoute(request)),
  );
  // Only static files get here. Operations answer for their own errors.
  app.setErrorHandler((error: { statusCode?: number }, _request, reply) => {
    if ((error.statusCode ?? 500) < 500)
      return refuse(reply, new Problem('not_found', 'There is no such file.'));
    log.error({ error: describeError(error) }, 'request failed');
    return refuse(reply, problemFor(error));
  });

  await collectRoutes(app);
  await app.register(apiBrowser);
  await app.register(settingsSchema);
  await app.register(dashboard);

  // The files above need no key. From here on, a route that does not say who may call it is closed.
  app.addHook('onRoute', (added) => {
    if (!added.config?.operation) added.handler = (_request, reply) => refuse(reply, noScope());
  });
  for (const operation of ROUTES) {
    const { method, path: url } = operation;
    app.route({ method, url, config: { operation }, handler: handlerFor(operation, surroundings) });
  }
  return app;
}
