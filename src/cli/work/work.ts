import { ApiError, type ClaimedJob, Leasehold, type Outcome, Worker } from '../../client/index.ts';
import { SetupError } from '../../db/errors.ts';
import { commandHandler } from './handler.ts';
import { isRunnable } from './subprocess.ts';

export interface WorkFlags {
  queue: string[];
  concurrency: number;
  grace: number;
  killAfter: number;
  maxOutput: number;
  lease?: number;
  heartbeat?: number;
  pollInterval?: number;
  workerId?: string;
  url?: string;
  key?: string;
}

/** Under npm, one Ctrl-C arrives twice. */
const ECHO_MS = 1000;
/** For a killed command's pipes to close. */
const AFTER_KILL_SECONDS = 2;
/** The machine is short of something, which may pass. */
const PASSING_ERRORS = new Set(['EAGAIN', 'EMFILE', 'ENFILE', 'ENOMEM', 'ETXTBSY']);

export async function work(argv: [string, ...string[]], flags: WorkFlags): Promise<void> {
  const program = JSON.stringify(argv[0]);
  if (!isRunnable(argv[0])) {
    throw new SetupError(
      `${program} is not an executable file or on the PATH. No shell is used; for one, give: sh -c '…'`,
    );
  }

  const stop = (graceSeconds: number): void => {
    void worker.stop({ graceSeconds, abortSeconds: flags.killAfter + AFTER_KILL_SECONDS });
  };
  let fault: SetupError | undefined;
  const onCannotStart = ({ code = '' }: NodeJS.ErrnoException): void => {
    if (PASSING_ERRORS.has(code))
      return void log(`${program} could not be started (${code}); its job goes back`);
    const hint = code === 'ENOENT' ? ' Check its #! line, and that its lines do not end in CRLF.' : '';
    fault ??= new SetupError(`${program} could not be started (${code}).${hint}`);
    stop(flags.grace);
  };
  const client = clientFor(flags);
  const worker: Worker = new Worker({
    client,
    queues: flags.queue,
    concurrency: flags.concurrency,
    workerId: flags.workerId,
    leaseSeconds: flags.lease,
    heartbeatSeconds: flags.heartbeat,
    pollIntervalSeconds: flags.pollInterval,
    handler: commandHandler(argv, flags, onCannotStart),
    onOutcome: logOutcome,
    onError: (error) => log(error.message),
  });

  // Losing the log is no reason to lose the jobs.
  process.stderr.on('error', () => {});
  onShutdownSignal((isRepeat) => {
    log(
      isRepeat ? 'stopping the commands now' : `stopping; running commands have ${flags.grace} s to finish`,
    );
    stop(isRepeat ? 0 : flags.grace);
  });
  log(`worker ${worker.id} is taking jobs from ${flags.queue.join(', ')} at ${client.url}`);
  await worker.run().catch((error: unknown) => {
    throw error instanceof ApiError
      ? new SetupError(`The service refused the claim: ${error.message}`)
      : error;
  });
  if (fault) throw fault;
}

function clientFor({ url, key }: WorkFlags): Leasehold {
  try {
    return new Leasehold({ url, key, json: 'text' });
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
}

function onShutdownSignal(listener: (isRepeat: boolean) => void): void {
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (firstAt === undefined || performance.now() - firstAt > ECHO_MS) listener(firstAt !== undefined);
      firstAt ??= performance.now();
    });
  }
}

function logOutcome({ id, attempt }: ClaimedJob, { kind, state, error }: Outcome): void {
  const cause = error?.code ? ` (${error.code})` : '';
  log(`job ${id}, attempt ${attempt}: ${kind}${cause}${state && state !== kind ? `, now ${state}` : ''}`);
}

function log(line: string): void {
  process.stderr.write(`leasehold: ${line}\n`);
}
