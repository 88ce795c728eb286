import { tendIndexes } from '../engine/health/bloat.ts';
import type { TaskFactory } from './runner.ts';

/** A rebuild may take minutes, so it is not awaited: a shutdown cuts it off, and a later pass tidies up. */
export const rebuildIndexes: TaskFactory = ({ db, log }) => {
  let underWay = false;
  return {
    name: 'rebuild-indexes',
    everyMs: 60_000,
    async run() {
      if (underWay || db.kind === 'embedded') return false;
      underWay = true;
      void tendIndexes(db)
        .then(
          (done) => done && log.info({ done }, 'Tended an index'),
          (error: Error) => log.warn({ reason: error.message }, 'Could not tend the indexes'),
        )
        .finally(() => {
          underWay = false;
        });
      return false;
    },
  };
};
