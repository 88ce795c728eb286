// One contender's turn. Each has a process to itself, so that no other's timers or garbage slow it.
import { Sql } from '../harness/database.ts';
import type { Assignment, Contender } from './contender.ts';
import { runWorkloads } from './workloads.ts';

const [module, json] = process.argv.slice(2);
const assignment: Assignment = JSON.parse(json ?? '');
const { open }: { open(assignment: Assignment, sql: Sql): Promise<Contender> } = await import(
  `./${module}.ts`
);

const sql = new Sql(assignment.databaseUrl);
const contender = await open(assignment, sql);
// A short unrecorded pass opens the connections and lets the JIT compile.
const warmUp = {
  jobs: Math.ceil(assignment.jobs / 25),
  singleJobs: 0,
  seconds: assignment.seconds / 5,
  samples: 1,
};
await runWorkloads(contender, sql, { ...assignment, ...warmUp }, () => {});
await runWorkloads(contender, sql, assignment, (progress) => console.log(JSON.stringify(progress)));
process.exit();
