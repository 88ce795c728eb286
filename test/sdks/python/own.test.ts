import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { execute, folderOf } from '../support/tools.ts';
import { pythonIn } from './language.ts';

const PYTHON = pythonIn(folderOf('python'));

test("the Python SDK's own tests pass", async () => {
  const { url } = await startStack();
  const pytest = [PYTHON, '-m', 'pytest', '--quiet', '-p', 'no:cacheprovider', 'sdks/python/tests'];
  expect(await execute(pytest, { env: { LEASEHOLD_URL: url } })).toMatch(/\d+ passed/);
});
