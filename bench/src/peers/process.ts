// One contender's turn. Each has a process to itself, so that no other's timers or garbage slow it.
import { createInterface } from 'node:readline';
import { Sql } from '../harness/database.ts';
import type { Assignment, Contender } from './contender.ts';
import { Steps } from './steps.ts';

const [module, json] = process.argv.slice(2);
const assignment: Assignment = JSON.parse(json ?? '');
const { open }: { open(assignment: Assignment, sql: Sql): Promise<Contender> } = await import(
  `./${module}.ts`
);

const steps = new Steps(await open(assignment, new Sql(assignment.databaseUrl)));
for await (const line of createInterface(process.stdin)) {
  console.log(JSON.stringify(await steps.take(JSON.parse(line))));
}
process.exit();
