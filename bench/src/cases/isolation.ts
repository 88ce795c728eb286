import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../harness/lab.ts';
import { startService } from '../harness/service.ts';
import { startMeters } from '../harness/usage.ts';
import { startBystander } from '../isolation/bystander.ts';
import { judge, msAt, type Period, within } from '../isolation/judge.ts';
import type { Scene, Trouble } from '../isolation/trouble.ts';
import { dueTogether, longCancel, wideFailure } from '../isolation/troubles/background.ts';
import { bulkFlood, mostEdges, tooManyEdges } from '../isolation/troubles/bulk.ts';
import { coldClaims, manyPriorities, manyQueues } from '../isolation/troubles/cliffs.ts';
import { frozenInstance, heldKey, openVersion } from '../isolation/troubles/locks.ts';
import { slowClaims, slowLists } from '../isolation/troubles/slow-readers.ts';
import { figureTable, formatTable } from '../report/format.ts';
import { now } from '../time.ts';
import type { Case, Figure, Table } from './case.ts';

export const TROUBLES: Record<string, Trouble> = {
  'open-version': openVersion,
  'held-key': heldKey,
  'frozen-instance': frozenInstance,
  'most-edges': mostEdges,
  'too-many-edges': tooManyEdges,
  'bulk-flood': bulkFlood,
  'wide-failure': wideFailure,
  'long-cancel': longCancel,
  'due-together': dueTogether,
  'slow-lists': slowLists,
  'slow-claims': slowClaims,
  'many-priorities': manyPriorities,
  'cold-claims': coldClaims,
  'many-queues': manyQueues,
};

/** Long enough for the bystander's first leases to run out. */
const WARM_UP_MS = 1500;
/** However soon a trouble is over, the bystander needs this long for samples of every kind. */
const LEAST_SECONDS = 2;

interface Trial {
  figures: Figure[];
  row: Table['rows'][number];
}

/** Each trouble gets a new service and database, so that what it leaves behind cannot fall on the next. */
async function tryTrouble(
  lab: Lab,
  name: string,
  trouble: Trouble,
  build?: Lab['options']['against'],
): Promise<Trial> {
  await using service = await startService(lab, undefined, { ...trouble.service, dist: build?.dist });
  using bystander = await startBystander(lab, service.api, service.sql.url);
  const quiet: Period = { from: now() + WARM_UP_MS, to: 0 };
  await sleep(WARM_UP_MS + 1000 * lab.seconds(4));
  quiet.to = now();

  const troubled: Period = { from: 0, to: 0 };
  let used: Record<string, number> = {};
  const scene: Scene = {
    ...service,
    lab,
    seconds: Math.max(LEAST_SECONDS, lab.seconds(8)),
    async measured(action) {
      const read = startMeters(lab.meters());
      troubled.from = now();
      const [result] = await Promise.all([action(), sleep(1000 * LEAST_SECONDS)]);
      troubled.to = now();
      used = read();
      return result;
    },
  };
  const { evidence, figures = [] } = await trouble.make(scene);
  const diary = await bystander.leave();
  const judged = judge(diary, quiet, troubled);
  lab.record(`${name}${build ? ` at ${build.commit}` : ''}: p99, ms`, judged[0].value, used);

  const costs = (await trouble.costs?.(scene)) ?? [];
  const starts = within(diary.starts, troubled);
  const bareCommits = within(diary.bareCommits, troubled);
  return {
    figures: [...judged, ...figures, ...costs].map((figure) => ({
      ...figure,
      name: `${name}: ${figure.name}`,
    })),
    row: [name, trouble.title, evidence, starts.length, msAt(starts, 0.99), msAt(bareCommits, 0.99)],
  };
}

const troubleTable = (title: string, trials: Trial[]): Table => ({
  title,
  columns: [
    'Trouble',
    'The bystander ran beside',
    'What took place',
    'Rounds',
    'Its own lag at p99, ms',
    'A bare commit at p99, ms',
  ],
  rows: trials.map((trial) => trial.row),
});

export const isolation: Case = {
  name: 'isolation',
  summary: "a bystander's calls and jobs beside each kind of trouble",
  minutes: 5,
  gigabytes: 4,
  async run(lab) {
    const { troubles, against } = lab.options;
    const today: Trial[] = [];
    const earlier: Trial[] = [];
    const failures: Error[] = [];
    for (const [name, trouble] of Object.entries(TROUBLES)) {
      if (troubles && !troubles.includes(name)) continue;
      try {
        today.push(await tryTrouble(lab, name, trouble));
        if (against) earlier.push(await tryTrouble(lab, name, trouble, against));
      } catch (cause) {
        failures.push(new Error(`${name} could not be measured.`, { cause }));
      }
    }
    const figuresOf = (trials: Trial[]): Figure[] => trials.flatMap((trial) => trial.figures);
    if (failures.length > 0) {
      // There will be no result to publish, but the other troubles' minutes are not wasted.
      console.log(formatTable(figureTable(figuresOf(today))));
      throw new AggregateError(failures, 'Some troubles could not be measured.');
    }
    const tables = [troubleTable('The troubles', today)];
    if (against) {
      tables.push(troubleTable(`The troubles at ${against.commit}`, earlier), {
        ...figureTable(figuresOf(earlier)),
        title: `Targets at ${against.commit}`,
      });
    }
    return { figures: figuresOf(today), tables };
  },
};
