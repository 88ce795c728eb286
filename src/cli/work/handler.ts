import { FailJob, type Handler, ReleaseJob, stringifyJson, type WorkerJob } from '../../client/index.ts';
import { resultOf } from './output.ts';
import { type Ending, runSubprocess } from './subprocess.ts';

/** Runs the command for each job. A command that cannot be started is not the job's fault, and costs it nothing. */
export function commandHandler(
  argv: [string, ...string[]],
  flags: { maxOutput: number; killAfter: number },
  onCannotStart: (error: NodeJS.ErrnoException) => void,
): Handler {
  return async (job, { signal }) => {
    const ending = await runSubprocess({
      argv,
      // A shell's `read` drops a line that has no end.
      input: `${stringifyJson(job.payload ?? null)}\n`,
      env: { ...process.env, ...jobEnvironment(job) },
      maxOutput: flags.maxOutput,
      signal,
      killAfterSeconds: flags.killAfter,
    }).catch((error: NodeJS.ErrnoException) => {
      onCannotStart(error);
      throw new ReleaseJob({ delaySeconds: 1 });
    });
    if (ending.exitCode !== 0) throw failure(ending);
    return resultOf(ending.stdout);
  };
}

function jobEnvironment(job: WorkerJob): NodeJS.ProcessEnv {
  return {
    LEASEHOLD_JOB_ID: job.id,
    LEASEHOLD_JOB_QUEUE: job.queue,
    LEASEHOLD_JOB_TYPE: job.type ?? '',
    LEASEHOLD_JOB_GROUP: job.group ?? '',
    LEASEHOLD_JOB_ATTEMPT: String(job.attempt),
    LEASEHOLD_JOB_MAX_ATTEMPTS: String(job.maxAttempts),
    LEASEHOLD_JOB_METADATA: JSON.stringify(job.metadata ?? {}),
  };
}

function failure({ exitCode, killedBy, stderr }: Ending): FailJob {
  const summary = killedBy ? `Killed by ${killedBy}` : `Exited with ${exitCode}`;
  const text = stderr.text();
  const error = new FailJob(text ? `${summary}: ${text}` : summary, { code: killedBy ?? `exit_${exitCode}` });
  // This program's stack says nothing about the command.
  error.stack = '';
  return error;
}
