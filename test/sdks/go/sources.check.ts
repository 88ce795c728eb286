import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLONE, execute } from '../support/tools.ts';
import { emptyFolder, go, SDK } from './tools.ts';

const MODULES = [
  'sdks/go',
  'test/sdks/go/programs',
  'examples/polyglot/go',
  'examples/traced-checkout/charger',
  'bench/go',
].map((path) => join(CLONE, path));

test('go vet and gofmt find nothing', async () => {
  for (const module of MODULES) await go(module, 'vet', './...');
  // This also compiles most of what the SDK's own tests need.
  await go(SDK, 'vet', '-race', './...');
  const others = ['test/sdks/go/ogen', 'test/sqs-clients/go'].map((path) => join(CLONE, path));
  expect(await execute(['gofmt', '-l', ...MODULES, ...others])).toBe('');
});

test('the generated client is current (if not, run `npm run sdks -- go`)', async () => {
  const copy = emptyFolder('generated');
  for (const path of ['sdks/go', 'openapi']) cpSync(join(CLONE, path), join(copy, path), { recursive: true });
  await go(join(copy, 'sdks/go'), 'generate', './...');
  const [fresh, committed] = [copy, CLONE].map((root) =>
    readFileSync(join(root, 'sdks/go/api/client.gen.go')),
  );
  expect(fresh.equals(committed)).toBe(true);
});

test('only the tracing package links OpenTelemetry', async () => {
  expect(await go(SDK, 'list', '-deps', '.', './leaseholdtest')).not.toContain('opentelemetry');
  expect(await go(SDK, 'list', '-deps', './tracing')).toContain('opentelemetry');
});
