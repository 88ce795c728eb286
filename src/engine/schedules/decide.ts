import { passTick } from '../../policy/ticks.ts';
import { timeOrNull } from './row.ts';
import type { Terms } from './terms.ts';

/** For a schedule whose timing cannot be read, so that it has no next tick to wait for. */
const RETRY_MS = 60_000;

export type DueRow = Terms & { readonly nextRunAt: string };

export interface Decision {
  readonly run: boolean;
  readonly next: string | null;
  readonly error?: string;
}

/** Schedules that are due together mostly share a timing, and working one out takes half a millisecond. */
export function decider(): (row: DueRow) => Decision {
  const decided = new Map<string, Decision>();
  return (row) => {
    const key = JSON.stringify([
      row.cron,
      row.everySeconds,
      row.timezone,
      row.catchUp,
      row.nextRunAt,
      row.now,
    ]);
    const decision = decided.get(key) ?? decide(row);
    decided.set(key, decision);
    return decision;
  };
}

function decide(row: DueRow): Decision {
  const now = Date.parse(row.now);
  try {
    const { run, next } = passTick(row, Date.parse(row.nextRunAt), now);
    return { run, next: timeOrNull(next) };
  } catch (error) {
    return { run: false, next: timeOrNull(now + RETRY_MS), error: (error as Error).message };
  }
}
