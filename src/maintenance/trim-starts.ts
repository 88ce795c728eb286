import { sqlFunction } from '../db/functions/call.ts';
import type { TaskFactory } from './runner.ts';

const trimOldStarts = sqlFunction('trim_starts').as<{ upto: string; more: boolean }>();

const ROWS_PER_BATCH = 5000;
const START_OVER_MS = 60_000;

/** Deletes the starts that no rate limit counts any more. */
export const trimStarts: TaskFactory = ({ db }) => {
  let from = '-infinity';
  let startedOverAt = performance.now();
  return {
    name: 'trim starts',
    everyMs: 5000,
    async run() {
      const { upto, more } = await trimOldStarts(db, { from, limit: ROWS_PER_BATCH });
      // Going on from the last batch spares it the dead rows. Starting over finds those that were locked.
      const startOver = !more && performance.now() - startedOverAt > START_OVER_MS;
      if (startOver) startedOverAt = performance.now();
      from = startOver ? '-infinity' : upto;
      return more;
    },
  };
};
