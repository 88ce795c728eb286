import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const folder = fileURLToPath(new URL('../../src/client', import.meta.url));

function loadedBy(name) {
  const source = readFileSync(join(folder, name), 'utf8');
  const imports = source.matchAll(/^(?:import|export) (?!type )[^;]*?from '([^']+)';/gm);
  return [...imports].map(([, target]) =>
    target.startsWith('.') ? resolve(folder, dirname(name), target) : target,
  );
}

test('the client loads nothing from outside its folder: no server code, no package, no Node module', () => {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const loaded = files.filter((name) => name !== 'tracing.ts').flatMap(loadedBy);
  expect(loaded).toContain(join(folder, 'connection.ts'));
  expect(loaded).not.toContain(join(folder, 'tracing.ts'));
  expect(loaded.filter((target) => !target.startsWith(folder))).toEqual([]);
  expect(loadedBy('tracing.ts').filter((target) => !target.startsWith(folder))).toEqual([
    '@opentelemetry/api',
  ]);
});
