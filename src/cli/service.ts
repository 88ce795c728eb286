import { type Logger, pino } from 'pino';
import type { Database } from '../db/database.ts';
import type { Notifications } from '../db/notifications.ts';
import { type OnInterrupt, openMigrated, openNotifications } from '../db/open.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { sharePayloadLimit } from '../engine/sql-enqueue/payload-limit.ts';
import { Cors } from '../http/access/cors.ts';
import { buildApp } from '../http/app.ts';
import type { HttpLimits } from '../http/limits.ts';
import { Port } from '../http/port.ts';
import { Maintenance } from '../maintenance/runner.ts';
import { tasksFor } from '../maintenance/tasks.ts';
import { createMetrics } from '../metrics/metrics.ts';
import { Pusher } from '../push/pusher.ts';
import type { Tracing } from '../tracing/exporter.ts';
import type { Config } from './config.ts';
import { listen } from './listen.ts';

/** Requests and deliveries in flight get this long, which is within the ten seconds that Docker allows. */
const DRAIN_SECONDS = 7;

export interface Service {
  readonly url: string;
  readonly engine: Engine;
  readonly maintenance: Maintenance;
  readonly pusher: Pusher;
  readonly notifications: Notifications;
  /** Serves on, but is no longer ready, and has callers connect anew. */
  drain(): void;
  /** Answers the requests in flight, then lets go of everything. */
  close(): Promise<void>;
}

/** Parts to use instead of those that the configuration describes. The service closes them too. */
export interface ServiceParts {
  readonly log?: Logger;
  readonly db?: Database;
  readonly notifications?: Notifications;
  /** This one is for its maker to close. */
  readonly tracing?: Tracing | undefined;
  /** Is told how to abandon the start. */
  readonly onInterrupt?: OnInterrupt;
}

/** The port opens first: a taken one is then reported at once, and probes are answered during a long migration. */
export async function startService(config: Config, parts: ServiceParts = {}): Promise<Service> {
  const port = new Port(limitsOf(config), new Cors(config.corsOrigins ?? []), config.basePath);
  parts.onInterrupt?.(() => port.shutdown.close());
  try {
    const url = await listen(port, config.host, config.port);
    return { url, ...(await startBehind(port, config, parts)) };
  } catch (error) {
    await port.shutdown.close();
    throw error;
  }
}

async function startBehind(port: Port, config: Config, parts: ServiceParts): Promise<Omit<Service, 'url'>> {
  const log = parts.log ?? pino({ level: config.logLevel });
  const db = parts.db ?? (await openAndReport(config, log, parts.onInterrupt));
  const notifications = parts.notifications ?? openNotifications(db, config, log);
  const { adminKey, secret, maxWaitingClaims } = config;
  const engine = createEngine({ db, log, notifications, maxWaitingClaims, secrets: { adminKey, secret } });
  const pusher = new Pusher(engine, { allow: config.pushAllow, resultBytes: config.maxPayloadBytes });
  const maintenance = new Maintenance([...tasksFor(engine, config), pusher.task], log, engine.failingTasks);
  const app = await buildApp({
    engine,
    log,
    adminKey,
    basePath: config.basePath,
    publicUrl: config.publicUrl,
    corsOrigins: config.corsOrigins,
    tracing: parts.tracing,
    metrics: createMetrics(engine),
    limits: limitsOf(config),
    shutdown: port.shutdown,
  });

  port.shutdown.closing.addEventListener('abort', () => engine.dispatcher.stop());

  async function shutDown(): Promise<void> {
    await Promise.all([pusher.stop(DRAIN_SECONDS), port.shutdown.close(), maintenance.stop()]);
    await app.close();
    await engine.dispatcher.close();
    await notifications.close();
    await db.close();
  }

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= shutDown();
    return closing;
  };

  try {
    await sharePayloadLimit(db, config.maxPayloadBytes);
    await app.ready();
    port.serve(app.routing);
    maintenance.start();
    return { engine, maintenance, pusher, notifications, drain: () => port.shutdown.drain(), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function openAndReport(config: Config, log: Logger, onInterrupt?: OnInterrupt): Promise<Database> {
  const { db, applied, installed } = await openMigrated(config, (message) => log.warn(message), onInterrupt);
  if (applied.length > 0) log.info({ migrations: applied }, 'Migrated the database');
  if (installed) log.info({ build: installed }, 'Installed the SQL functions');
  return db;
}

function limitsOf(config: Config): HttpLimits {
  return {
    payloadBytes: config.maxPayloadBytes,
    bodyBytesInFlight: config.maxBytesInFlight,
    answerBytesInFlight: config.maxAnswerBytesInFlight,
    queuedJobs: config.maxJobsInFlight,
    streams: config.maxStreams,
    requestSeconds: config.requestTimeoutSeconds,
    keepAliveSeconds: config.keepAliveSeconds,
    shutdownSeconds: DRAIN_SECONDS,
  };
}
