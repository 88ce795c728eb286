import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { execute, folderOf } from '../support/tools.ts';
import { ADMIN_KEY } from '../support/workers.ts';
import { go, SDK } from './tools.ts';

test("the SDK's own tests pass, under the race detector", async () => {
  await go(SDK, 'test', '-race', './...');
});

test('the client that ogen generates with no configuration takes a job through its life', async () => {
  const { api, url } = await startStack({ adminKey: ADMIN_KEY });
  const env = { LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY };
  const id = await execute([join(folderOf('go'), 'bin/ogen-client')], { env });
  expect(await api.job(id)).toMatchObject({ state: 'completed', result: { to: 'ada@example.com' } });
});
