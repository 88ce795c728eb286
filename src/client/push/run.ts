import type { Backing } from '../handlers/context.ts';
import { errorReport } from '../handlers/error-report.ts';
import { asLine } from '../handlers/notices.ts';
import type { Runner } from '../handlers/runner.ts';
import { verdictOn } from '../handlers/verdict.ts';
import { snapshot } from '../json/json-text.ts';
import { callBatch } from '../tasks/batch.ts';
import { startTimer } from '../waiting.ts';
import type { Attempt } from '../worker/attempt.ts';
import { noLease, unstorable } from '../worker/handler.ts';
import { type Answer, answerTo, completed } from './answers.ts';
import type { Incoming } from './incoming.ts';

/** Only the answer goes back to the service. So progress is dropped, and the log is the process's own. */
const UNLEASED: Backing = {
  keeper: { progress() {}, checkpoint: () => Promise.reject(noLease('checkpoint')) },
  batches: { join: (batch, _, member) => void callBatch(batch, [member]) },
  onLogged({ log, lease }) {
    log?.takeOldest();
    for (const { level = 'info', message } of log?.leaving ?? [])
      console[level](`Job ${lease.id}: ${asLine(message)}`);
  },
};

/** Runs a pushed job's handler, which is told to stop once the service no longer waits for it. */
export async function runPushed(
  runner: Runner,
  attempt: Attempt,
  sentAt: Date,
  request: Pick<Incoming, 'signal'>,
): Promise<Answer> {
  const stop = (): void => attempt.abort('lease_lost');
  // Both times are the service's, since this host's clock may be minutes off.
  const timer = attempt.timeoutAt
    ? startTimer(stop, Date.parse(attempt.timeoutAt) - sentAt.getTime())
    : undefined;
  if (request.signal.aborted) stop();
  request.signal.addEventListener('abort', stop);
  try {
    return completed(jsonOf(await runner.run(attempt, UNLEASED)));
  } catch (thrown) {
    const verdict = verdictOn(thrown);
    // A handler that stopped when asked to has not failed for good.
    return answerTo(
      attempt.abortedFor && verdict.kind === 'fail' ? { ...verdict, retryable: true } : verdict,
    );
  } finally {
    attempt.isReported = true;
    attempt.takesChildren = false;
    clearTimeout(timer);
    request.signal.removeEventListener('abort', stop);
  }
}

function jsonOf(result: unknown): string {
  try {
    return snapshot(result).text;
  } catch (error) {
    throw unstorable(errorReport(error).message);
  }
}
