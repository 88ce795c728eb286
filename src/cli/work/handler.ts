import { constants } from 'node:os';
import {
  FailJob,
  type JobContext,
  type Middleware,
  ReleaseJob,
  type StepContext,
  type StepHandler,
  stringifyJson,
  type WorkerJob,
} from '../../client/index.ts';
import { pause } from '../../client/waiting.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Log } from './log.ts';
import { resultOf } from './output.ts';
import { launch } from './processes/launch.ts';
import { STOP_SIGNALS } from './processes/signals.ts';
import type { Program } from './program.ts';
import type { StepListener } from './steps/listener.ts';
import { ScriptSteps } from './steps/script-steps.ts';
import { attend, type Ending } from './subprocess.ts';

export interface HandlerSettings {
  maxOutput: number;
  killAfterSeconds: number;
  log: Log;
  listener: StepListener;
  /** Aborted when the worker begins to stop. */
  stopping: AbortSignal;
  onCannotStart(error: NodeJS.ErrnoException): void;
}

/**
 * How long a failure waits to see whether it was part of a stop, since a supervisor may signal the command before the
 * worker. A command that traps the signal may exit with any status, but ordinary failures should not wait long.
 */
const STOP_NOTICE_MS = { afterStopSignal: 1000, otherwise: 250 };

/** Runs the command for each job. A command that cannot be started is not the job's fault, and costs it nothing. */
export function commandHandler(
  program: Program,
  settings: HandlerSettings,
): { handler: StepHandler; middleware: Middleware[] } {
  const { log, stopping } = settings;
  /** By the job's id. Each kills an attempt's processes, and resolves when they have gone. */
  const killers = new Map<string, () => Promise<unknown>>();
  /** The commands that are running, each with a function that ends it because its job is suspended. */
  const suspenders = new WeakMap<JobContext, () => Promise<unknown>>();

  async function run(job: WorkerJob, steps: ScriptSteps, onLine: (line: string) => void): Promise<Ending> {
    const { signal } = steps;
    // A job can come back here while the run that lost its lease, or was suspended, is still being ended.
    await killers.get(job.id)?.();
    signal.throwIfAborted();
    const launched = await launch(program, {
      ...process.env,
      ...jobEnvironment(job),
      ...steps.environment,
    }).catch((error) => {
      settings.onCannotStart(error);
      throw new ReleaseJob({ delaySeconds: 1 });
    });
    const kill = (): Promise<unknown> => launched.end(0);
    killers.set(job.id, kill);
    // A shell's `read` drops a line that has no end.
    const input = `${stringifyJson(job.payload ?? null)}\n`;
    const ending = await attend(launched, {
      ...settings,
      input,
      signal,
      onLine,
      isHeldUp: () => steps.isAwaited,
    });
    if (killers.get(job.id) === kill) killers.delete(job.id);
    return ending;
  }

  async function handler(job: WorkerJob, context: StepContext): Promise<unknown> {
    const steps = new ScriptSteps(settings.listener, context);
    const running = run(job, steps, context.log.info).finally(() => {
      suspenders.delete(context);
      steps.close();
    });
    suspenders.set(context, () => {
      steps.suspend();
      return running;
    });
    const ending = await running;
    if (ending.hasSurvivors) log.line(`job ${job.id} left a process behind that SIGKILL did not end`);
    // The worker takes a handler that ends after its suspension to have swallowed it.
    if (steps.isSuspended) return new Promise(() => {});
    if (steps.fault) throw Object.assign(steps.fault, { stack: '' });
    if (ending.exitCode === 0) return resultOf(ending.stdout);
    context.signal.throwIfAborted();

    const ms = endedByStopSignal(ending) ? STOP_NOTICE_MS.afterStopSignal : STOP_NOTICE_MS.otherwise;
    await pause(ms, stopping);
    if (!stopping.aborted) throw failure(ending);
    log.line(`job ${job.id} goes back, as its command ended during the stop: ${summaryOf(ending)}`);
    throw new ReleaseJob();
  }

  /** Only middleware sees a suspension: `next` ends while the command runs. The slot is held until that has gone. */
  const handle: Middleware['handle'] = (_job, next, context) =>
    next().finally(() => suspenders.get(context)?.());
  return { handler, middleware: [{ handle }] };
}

/** An SQS message's attribute may have a mebibyte, and no command starts with that in its environment. */
const isSmall = ([, value]: [string, string]): boolean => Buffer.byteLength(value) <= LIMITS.metadataBytes;

function jobEnvironment(job: WorkerJob): NodeJS.ProcessEnv {
  return {
    LEASEHOLD_JOB_ID: job.id,
    LEASEHOLD_JOB_QUEUE: job.queue,
    LEASEHOLD_JOB_TYPE: job.type ?? '',
    LEASEHOLD_JOB_GROUP: job.group ?? '',
    LEASEHOLD_JOB_COST: String(job.cost),
    LEASEHOLD_JOB_ATTEMPT: String(job.attempt),
    LEASEHOLD_JOB_MAX_ATTEMPTS: String(job.maxAttempts),
    LEASEHOLD_JOB_PRIORITY: String(job.priority ?? ''),
    LEASEHOLD_JOB_PARENT_ID: job.parentId ?? '',
    LEASEHOLD_JOB_CREATED_AT: job.createdAt ?? '',
    LEASEHOLD_JOB_EXPIRES_AT: job.expiresAt ?? '',
    LEASEHOLD_JOB_TAGS: JSON.stringify(job.tags ?? []),
    LEASEHOLD_JOB_METADATA: JSON.stringify(
      Object.fromEntries(Object.entries(job.metadata ?? {}).filter(isSmall)),
    ),
  };
}

/** Shells and Java exit with 128 plus the signal's number. */
function endedByStopSignal({ exitCode, killedBy }: Ending): boolean {
  return STOP_SIGNALS.some((name) => killedBy === name || exitCode === 128 + constants.signals[name]);
}

function summaryOf({ exitCode, killedBy }: Ending): string {
  return killedBy ? `Killed by ${killedBy}` : `Exited with ${exitCode}`;
}

function failure(ending: Ending): FailJob {
  const message = [summaryOf(ending), ending.stderr.text()].filter(Boolean).join(': ');
  const error = new FailJob(message, { code: ending.killedBy ?? `exit_${ending.exitCode}` });
  // This program's stack says nothing about the command.
  error.stack = '';
  return error;
}
