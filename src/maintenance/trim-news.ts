import { NEWS_KEPT_MS } from '../engine/dispatch/news.ts';
import type { TaskFactory } from './task.ts';

const HORIZON = {
  label: 'news_horizon',
  text: 'select pg_snapshot_xmin(pg_current_snapshot())::text as xid',
};
const TRIM = { label: 'trim_news', text: 'select more, upto::text from leasehold.trim_news($1, $2, 5000)' };

/** Deletes news that every instance has either read, or knows that it has missed. */
export const trimNews: TaskFactory = ({ db }) => {
  const horizons: { xid: string; at: number }[] = [];
  let from = '0';

  async function trim(): Promise<boolean> {
    const oldest = horizons[0];
    if (oldest !== undefined && performance.now() - oldest.at > NEWS_KEPT_MS) {
      const [row] = await db.query<{ more: boolean; upto: string }>(TRIM, [from, oldest.xid]);
      from = row?.upto ?? from;
      if (!row?.more) horizons.shift();
      return true;
    }
    const [horizon] = await db.query<{ xid: string }>(HORIZON);
    if (horizon) horizons.push({ xid: horizon.xid, at: performance.now() });
    return false;
  }

  return {
    name: 'trim news',
    everyMs: 5000,
    run: () =>
      trim().catch((error: unknown) => {
        // The next server may count its transactions differently.
        horizons.length = 0;
        from = '0';
        throw error;
      }),
  };
};
