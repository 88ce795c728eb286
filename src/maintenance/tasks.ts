import { thisBuild } from '../db/functions/build.ts';
import { checkIn, dropGoneBuilds } from '../db/functions/install.ts';
import { withShare } from '../db/shares.ts';
import { rollUpCounts } from '../engine/counts/counts.ts';
import type { Engine } from '../engine/engine.ts';
import { resumeErasure } from '../engine/erasure/erase.ts';
import { Collector } from '../engine/retention/collector.ts';
import { RecordCollector } from '../engine/retention/records.ts';
import { sweepTicks } from '../engine/schedules/tick.ts';
import { expire } from './expire.ts';
import { promote, wake } from './line-up.ts';
import { rebuildIndexes } from './rebuild-indexes.ts';
import { reclaim } from './reclaim.ts';
import type { Task } from './runner.ts';
import { sqsTasks } from './sqs-tasks.ts';
import { trimAudit, trimReceipts, trimStarts } from './trim-expired.ts';
import { trimNews } from './trim-news.ts';
import { vacuum } from './vacuum.ts';

export function tasksFor(whole: Engine, { retention }: { retention: boolean }): Task[] {
  const engine = { ...whole, db: withShare(whole.db, 'maintenance') };
  const { db, settler, workers } = engine;
  const ticks = sweepTicks(engine);
  const tasks: Task[] = [
    { name: 'check-in', everyMs: 10_000, run: () => keepFunctions(engine) },
    reclaim(engine),
    { name: 'tick', everyMs: 250, run: () => ticks.pass(), trouble: () => ticks.trouble() },
    promote(engine),
    wake(engine),
    expire(engine),
    // It finishes what the pass after a write left over, and what an instance that died never began.
    { name: 'settle', everyMs: 250, run: () => settler.pass(), trouble: () => settler.trouble() },
    { name: 'roll-up', everyMs: 1000, run: () => rollUpCounts(db) },
    trimNews(engine),
    trimStarts(engine),
    trimReceipts(engine),
    {
      name: 'record-workers',
      everyMs: 3000,
      run: () => workers.flush().then(() => false),
      trouble: () => workers.trouble(),
    },
    { name: 'resume-erasures', everyMs: 10_000, run: () => resumeErasure(engine) },
    trimAudit(engine),
    sqsTasks(engine),
    rebuildIndexes(engine),
  ];
  if (retention) {
    const collector = new Collector(db);
    const records = new RecordCollector(db);
    tasks.push(
      {
        name: 'collect-jobs',
        everyMs: 1000,
        run: () => collector.step(),
        trouble: () => collector.trouble(),
      },
      { name: 'collect-idle', everyMs: 5000, run: () => records.step(), trouble: () => records.trouble() },
    );
  }
  if (db.kind === 'embedded') tasks.push(vacuum(engine));
  return tasks;
}

async function keepFunctions({ db, log }: Engine): Promise<boolean> {
  const installed = await checkIn(db, thisBuild());
  if (installed)
    log.warn({ build: thisBuild().id }, 'Installed the SQL functions again, since they were gone');
  const dropped = await dropGoneBuilds(db);
  if (dropped.length > 0) log.info({ builds: dropped }, 'Dropped the SQL functions of builds that have gone');
  return false;
}
