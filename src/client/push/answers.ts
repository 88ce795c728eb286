import type { ErrorReport } from '../../contract/index.ts';
import type { Verdict } from '../handlers/verdict.ts';

/** The service holds a group or a queue no longer. */
const LONGEST_HOLD_SECONDS = 3600;

/** An HTTP answer, whose status tells the service what became of the job. */
export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export function completed(json: string): Answer {
  return { status: 200, headers: { 'content-type': 'application/json' }, body: json };
}

export function plain(status: number, body: string, headers: Record<string, string> = {}): Answer {
  return { status, headers: { 'content-type': 'text/plain; charset=utf-8', ...headers }, body };
}

export function answerTo(verdict: Verdict): Answer {
  if (verdict.kind === 'fail') return failed(verdict.retryable ? 500 : 410, verdict.error);
  const { delaySeconds = 0 } = verdict;
  if (typeof delaySeconds !== 'number' || !(delaySeconds >= 0)) {
    const message = `The release was refused: delaySeconds must be a number of at least 0, but is ${delaySeconds}`;
    return failed(500, { message, code: 'invalid_release' });
  }
  // Without a delay, the job would come straight back, for ever.
  const seconds = Math.min(Math.max(Math.ceil(delaySeconds), 1), LONGEST_HOLD_SECONDS);
  return plain(429, 'The job was handed back.', { 'retry-after': String(seconds) });
}

/** The service keeps the start of the text, so the stack comes last. */
function failed(status: number, { message, code, stack }: ErrorReport): Answer {
  return plain(status, `${message}${code ? ` (${code})` : ''}${stack ? `\n\n${stack}` : ''}`);
}
