import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Case, Findings } from './cases/case.ts';
import { stopChildren } from './harness/children.ts';
import { isCleanCommit, markIfChanged } from './harness/commit.ts';
import { describeEnvironment } from './harness/environment.ts';
import { Lab, type Options } from './harness/lab.ts';
import { startPostgres } from './harness/postgres.ts';
import { describeDisturbance } from './harness/stolen-time.ts';
import { figureTable, formatTable } from './report/format.ts';
import { secondsSince } from './time.ts';

/** What a case's JSON file holds. */
export interface Result extends Findings {
  case: string;
  at: string;
  seconds: number;
  options: Omit<Options, 'dist' | 'build'>;
  environment: Record<string, string>;
  runs: Lab['runs'];
}

const TMPFS = 0x01021994;

function checkDisk(folder: string, gigabytes: number): void {
  const { type, bavail, bsize } = statfsSync(folder);
  if (type === TMPFS)
    throw new Error(`${folder} is in memory, where no commit is durable. Set TMPDIR to a disk.`);
  const free = (bavail * bsize) / 1e9;
  if (free < gigabytes) {
    throw new Error(
      `This needs ${gigabytes} GB in ${folder}, which has ${free.toFixed(1)}. Set TMPDIR or --scale.`,
    );
  }
}

async function runCase(benchCase: Case, lab: Lab, out: string): Promise<Result> {
  const start = performance.now();
  const findings = await benchCase.run(lab);
  // The files are compared with the commit again, since each process that a case starts reads them anew.
  const { dist: _, build, ...options } = lab.options;
  const result: Result = {
    case: benchCase.name,
    at: new Date().toISOString(),
    seconds: secondsSince(start),
    options,
    environment: {
      ...describeEnvironment(lab.postgres, markIfChanged(build)),
      'Stolen time': describeDisturbance(lab.runs.map((run) => run.seconds)),
    },
    ...findings,
    runs: lab.runs,
  };
  writeFileSync(join(out, `${benchCase.name}.json`), `${JSON.stringify(result, null, 2)}\n`);
  for (const table of [...(result.tables ?? []), figureTable(result.figures)]) {
    if (table.rows.length > 0) console.log(`\n${table.title}\n${formatTable(table)}`);
  }
  console.log(`\n${benchCase.name} took ${Math.round(result.seconds)} s`);
  return result;
}

/** Resolves with whether every case ran to its end. A missed target is a result, not a failure. */
export async function runCases(cases: Case[], options: Options, out: string): Promise<boolean> {
  checkDisk(tmpdir(), Math.ceil(Math.max(...cases.map((c) => c.gigabytes)) * options.scale));
  mkdirSync(out, { recursive: true });
  const [load = 0] = loadavg();
  if (load > 0.5) console.log(`The load average is ${load.toFixed(1)}: other work may distort the figures.`);
  if (!isCleanCommit(options.build))
    console.log(`This measures ${options.build}, which cannot be published.`);

  const folder = mkdtempSync(join(tmpdir(), 'leasehold-bench-'));
  // PostgreSQL may run as another user.
  chmodSync(folder, 0o711);
  let complete = true;
  async function removeAll(): Promise<void> {
    await stopChildren();
    const kept = complete ? /profile$/ : /(profile|\.log)$/;
    for (const file of readdirSync(folder).filter((name) => kept.test(name))) {
      cpSync(join(folder, file), join(out, file));
      console.log(`Kept ${join(out, file)}`);
    }
    rmSync(folder, { recursive: true, force: true });
  }
  let cleaning: Promise<void> | undefined;
  const cleanUp = (): Promise<void> => (cleaning ??= removeAll());
  let interrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      interrupted = true;
      void cleanUp().finally(() => process.exit(130));
    });
  }

  try {
    const postgres = await startPostgres(folder);
    for (const benchCase of cases) {
      if (interrupted) break;
      console.log(`\n== ${benchCase.name}: ${benchCase.summary}`);
      rmSync(join(out, `${benchCase.name}.json`), { force: true });
      await runCase(benchCase, new Lab(options, postgres, folder), out).catch((error) => {
        if (interrupted) return;
        console.error(`${benchCase.name} failed:`, error);
        complete = false;
      });
    }
  } finally {
    await cleanUp();
  }
  return complete && !interrupted;
}
