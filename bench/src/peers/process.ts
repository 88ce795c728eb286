// One contender's turn. Each has a process to itself, so that no other's timers or garbage slow it.
import { createInterface } from 'node:readline';
import { Sql } from '../harness/database.ts';
import type { Assignment, Contender } from './contender.ts';
import { Steps } from './steps.ts';
import { together } from './together.ts';

const [module, json] = process.argv.slice(2);
const assignment: Assignment = JSON.parse(json ?? '');
const { open }: { open(assignment: Assignment, sql: Sql): Promise<Contender> } = await import(
  `./${module}.ts`
);

const sql = new Sql(assignment.databaseUrl);
const instances: Contender[] = [];
// One after the other, since the first sets up the tables.
while (instances.length < assignment.instances) instances.push(await open(assignment, sql));
const steps = new Steps(together(instances), assignment.idleMs);
for await (const line of createInterface(process.stdin)) {
  console.log(JSON.stringify(await steps.take(JSON.parse(line))));
}
process.exit();
