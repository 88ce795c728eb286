// Sends each line of standard input out to have its words counted, and prints who counted what.
import { text } from 'node:stream/consumers';
import { Leasehold } from 'leasehold/client';

interface Count {
  words: number;
  by: string;
}

const client = new Leasehold();
const lines = (await text(process.stdin)).split(/\r?\n/).filter((line) => line.trim() !== '');

const jobs = await client.enqueueBulk(
  lines.map((line) => ({ queue: 'words', type: 'count', payload: { line } })),
);

const totals = new Map<string, number>();
for (const { id } of jobs) {
  const { words, by } = await client.jobs.result<Count>(id);
  totals.set(by, (totals.get(by) ?? 0) + words);
}

for (const [by, words] of [...totals].sort()) console.log(`${by}: ${words} words`);
console.log(`total: ${[...totals.values()].reduce((sum, words) => sum + words, 0)} words`);
