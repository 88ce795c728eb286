import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NewJob } from '../../src/contract/enqueue.ts';

const [, section = ''] = /^## A job's fields\n(.*?)^## /ms.exec(readFileSync('docs/api.md', 'utf8')) ?? [];
const rows = new Map([...section.matchAll(/^\| `(\w+)` \|(.*)$/gm)].map(([, field, rest]) => [field, rest]));

test("the table of a job's fields has every field of an enqueue, and no other", () => {
  expect([...rows.keys()].sort()).toEqual(Object.keys(NewJob.properties).sort());
});

test('it names every choice and every part of a field', () => {
  for (const [field, schema] of Object.entries(NewJob.properties)) {
    for (const word of schema.enum ?? Object.keys(schema.properties ?? {})) {
      expect(rows.get(field), field).toContain(`\`${word}\``);
    }
  }
});
