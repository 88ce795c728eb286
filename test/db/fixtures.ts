import { readdirSync, readFileSync } from 'node:fs';

const folder = new URL('fixtures/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');

/** What `npm run db:fixture` recorded for each release. */
export const FIXTURES = readdirSync(folder)
  .flatMap((name) => name.match(/(.*)\.sql$/)?.[1] ?? [])
  .map((version) => ({ version, dump: read(`${version}.sql`), ...JSON.parse(read(`${version}.json`)) }));
