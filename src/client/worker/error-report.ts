import type { ErrorReport } from '../../contract/index.ts';
import { FailJob } from './handler.ts';

/** More than the service keeps, and little enough for a thousand to share a request. */
const MAX_LENGTH = 16_384;
const MAX_CAUSES = 5;

/** Describes whatever a handler threw. It never throws itself. */
export function errorReport(thrown: unknown): ErrorReport {
  try {
    if (!(thrown instanceof Error)) {
      return {
        message: (typeof thrown === 'string' ? thrown : (JSON.stringify(thrown) ?? String(thrown))).slice(
          0,
          MAX_LENGTH,
        ),
      };
    }
    const code = thrown instanceof FailJob ? thrown.options.code : ownCode(thrown);
    return {
      message: String(thrown.message || thrown.name).slice(0, MAX_LENGTH),
      code: code?.slice(0, 255),
      stack: stackWithCauses(thrown).slice(0, MAX_LENGTH) || undefined,
    };
  } catch {
    return { message: 'The handler threw a value that cannot be shown' };
  }
}

/** `ECONNRESET` or `TypeError` groups failures usefully; `Error` does not. */
function ownCode(error: Error & { code?: unknown }): string | undefined {
  if (typeof error.code === 'string') return error.code;
  return error.name === 'Error' ? undefined : error.name;
}

function stackWithCauses(error: Error): string {
  const stacks: string[] = [];
  for (let next: unknown = error; next instanceof Error && stacks.length <= MAX_CAUSES; next = next.cause) {
    stacks.push(next.stack ?? '');
  }
  return stacks.join('\nCaused by: ');
}
