import { DEFAULTS, type GroupBackoff, Problem } from '../../contract/index.ts';
import type { Engine } from '../engine.ts';
import { retryOnContention } from '../refusals.ts';

/** How long a change waits for the claims in flight. Later tries wait longer, so that slow claims cannot starve it. */
const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 400;

/** Runs a function of change-settings.sql until it gets its locks, and has every instance take the change in. */
export async function changeSettings<Result>(
  engine: Engine,
  change: (waitMs: number) => Promise<Result>,
): Promise<Result> {
  let tries = 0;
  const result = await retryOnContention(() =>
    change(Math.min(FIRST_WAIT_MS * 2 ** tries++, LONGEST_WAIT_MS)),
  );
  engine.changes.announce();
  return result;
}

const refuse = (detail: string) => new Problem('invalid_request', detail);

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The columns to write for a patch: the given fields, and the defaults of those in `reset`. */
export function columnsOf(
  { reset = [], ...given }: { reset?: string[] },
  flags: readonly string[],
): Record<string, unknown> {
  const columns = Object.fromEntries(Object.entries(given).map(([field, value]) => [columnOf(field), value]));
  for (const field of reset) {
    if (field in given)
      throw refuse(`\`${field}\` is both given and named in \`reset\`. Do one or the other.`);
    columns[columnOf(field)] = flags.includes(field) ? false : null;
  }
  return columns;
}

export function checkWaits(path: string, waits: { baseSeconds?: number; maxSeconds?: number } = {}): void {
  const { baseSeconds = 0, maxSeconds = Number.POSITIVE_INFINITY } = waits;
  if (baseSeconds <= maxSeconds) return;
  throw refuse(
    `\`${path}.baseSeconds\` (${baseSeconds}) is more than \`${path}.maxSeconds\` (${maxSeconds}). Lower the first or raise the second.`,
  );
}

export function checkBackoff(path: string, backoff: GroupBackoff = {}): void {
  checkWaits(path, backoff);
  const {
    strategy,
    afterFailures = DEFAULTS.groupBackoff.afterFailures,
    suspendAfterFailures = Number.POSITIVE_INFINITY,
  } = backoff;
  const idle = (['baseSeconds', 'maxSeconds', 'failureRate'] as const).find((field) => field in backoff);
  if (strategy === undefined && idle) {
    throw refuse(
      `\`${path}.${idle}\` does nothing without \`${path}.strategy\`. Give linear or exponential.`,
    );
  }
  if (suspendAfterFailures < afterFailures) {
    throw refuse(
      `\`${path}.suspendAfterFailures\` (${suspendAfterFailures}) is less than \`${path}.afterFailures\` (${afterFailures}), so the group would never back off. Raise it.`,
    );
  }
}

/** Foresees `leasehold.check_order`, which has the last word since it sees the stored settings under their lock. */
export function checkOrder(ordered: boolean | undefined, field: string, concurrency = 1): void {
  if (!ordered || concurrency === 1) return;
  throw refuse(
    `\`groupOrdered\` runs one job of a group at a time, which contradicts a \`${field}\` of ${concurrency}. Reset one of them.`,
  );
}
