import { DEFAULTS, type GroupBackoff, Problem } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';

const lockSettings = sqlFunction('lock_settings');
const settingsChanged = sqlFunction('settings_changed');

/** Writes a queue's or a group's row while no claim reads it, and has every instance take the change in. */
export async function changeSettings(
  engine: Engine,
  { queue, group }: { queue: string; group?: string },
  write: (transaction: Queryable) => Promise<unknown>,
): Promise<void> {
  await engine.db.transaction(async (transaction) => {
    await lockSettings(transaction, { queue });
    await write(transaction);
    await settingsChanged(transaction, { queue, group });
  });
  engine.changes.announce();
}

const refuse = (detail: string) => new Problem('invalid_request', detail);

/** The columns to write for a patch: the given fields, and the defaults of those in `reset`. */
export function columnsOf<Patch extends { reset?: string[] }>(
  { reset = [], ...given }: Patch,
  flags: readonly string[],
): Omit<Patch, 'reset'> {
  const columns: Record<string, unknown> = { ...given };
  for (const field of reset) {
    if (field in given)
      throw refuse(`\`${field}\` is both given and named in \`reset\`. Do one or the other.`);
    columns[field] = flags.includes(field) ? false : null;
  }
  return columns as Omit<Patch, 'reset'>;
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

export function checkOrder(
  groupOrdered: boolean | undefined,
  field: string,
  concurrency?: number | null,
): void {
  if (!groupOrdered || (concurrency ?? 1) === 1) return;
  throw refuse(
    `\`groupOrdered\` runs one job of a group at a time, which contradicts a \`${field}\` of ${concurrency}. Reset one of them.`,
  );
}
