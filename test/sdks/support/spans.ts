import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder, until } from '../../support/index.ts';

/** A file for a program's `spansFile`, and the means to read it. */
export function spanLog() {
  const spansFile = join(temporaryFolder(), 'spans.jsonl');
  writeFileSync(spansFile, '');
  const named = (name) =>
    readFileSync(spansFile, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .filter((span) => span.name === name);
  /** Waits for that many spans of the name, and gives all that there are. */
  const spans = (name, count = 1) => until(() => named(name).length >= count && named(name));
  return { spansFile, spans };
}
