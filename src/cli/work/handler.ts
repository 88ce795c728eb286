import { constants } from 'node:os';
import { FailJob, type Handler, ReleaseJob, stringifyJson, type WorkerJob } from '../../client/index.ts';
import { pause } from '../../client/waiting.ts';
import type { Log } from './log.ts';
import { resultOf } from './output.ts';
import { launch } from './processes/launch.ts';
import { STOP_SIGNALS } from './processes/signals.ts';
import type { Program } from './program.ts';
import { attend, type Ending } from './subprocess.ts';

export interface HandlerSettings {
  maxOutput: number;
  killAfterSeconds: number;
  log: Log;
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
export function commandHandler(program: Program, settings: HandlerSettings): Handler {
  const { log, stopping } = settings;
  /** By the job's id. Each kills an attempt's processes, and resolves when they have gone. */
  const killers = new Map<string, () => Promise<unknown>>();

  async function run(job: WorkerJob, signal: AbortSignal): Promise<Ending> {
    // A retry can come back here while the attempt that lost its lease is still being ended.
    await killers.get(job.id)?.();
    signal.throwIfAborted();
    const launched = await launch(program, { ...process.env, ...jobEnvironment(job) }).catch((error) => {
      settings.onCannotStart(error);
      throw new ReleaseJob({ delaySeconds: 1 });
    });
    const kill = (): Promise<unknown> => launched.end(0);
    killers.set(job.id, kill);
    // A shell's `read` drops a line that has no end.
    const input = `${stringifyJson(job.payload ?? null)}\n`;
    const ending = await attend(launched, { ...settings, input, signal });
    if (killers.get(job.id) === kill) killers.delete(job.id);
    return ending;
  }

  return async (job, { signal }) => {
    const ending = await run(job, signal);
    if (ending.hasSurvivors) log.line(`job ${job.id} left a process behind that SIGKILL did not end`);
    if (ending.exitCode === 0) return resultOf(ending.stdout);
    signal.throwIfAborted();

    const ms = endedByStopSignal(ending) ? STOP_NOTICE_MS.afterStopSignal : STOP_NOTICE_MS.otherwise;
    await pause(ms, stopping);
    if (!stopping.aborted) throw failure(ending);
    log.line(`job ${job.id} goes back, as its command ended during the stop: ${summaryOf(ending)}`);
    throw new ReleaseJob();
  };
}

function jobEnvironment(job: WorkerJob): NodeJS.ProcessEnv {
  return {
    LEASEHOLD_JOB_ID: job.id,
    LEASEHOLD_JOB_QUEUE: job.queue,
    LEASEHOLD_JOB_TYPE: job.type ?? '',
    LEASEHOLD_JOB_GROUP: job.group ?? '',
    LEASEHOLD_JOB_COST: String(job.cost),
    LEASEHOLD_JOB_ATTEMPT: String(job.attempt),
    LEASEHOLD_JOB_MAX_ATTEMPTS: String(job.maxAttempts),
    LEASEHOLD_JOB_METADATA: JSON.stringify(job.metadata ?? {}),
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
