import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { spawnLeasehold, startStack } from '../support/index.ts';
import { newQueue } from './real.ts';

const { url, api } = await startStack();
const PROGRAM = [
  process.execPath,
  '--import',
  'tsx',
  fileURLToPath(new URL('guarded-program.ts', import.meta.url)),
];

const crash = (cause, stdout = '') => ({
  code: 1,
  stdout,
  stderr: expect.stringContaining(`Error: ${cause}`),
});
const FAILED = 'failed: of the handler\n';
const LEFT_TO_LISTENER = { code: 0, stdout: 'heard of the handler\ncompleted\nguard removed\n' };

test.each([
  ['own exception', crash('of the program')],
  ['own rejection', crash('of the program')],
  ['own exit', { code: 4 }],
  ['listener removed', crash('of the program')],
  [
    'stray throw',
    { code: 0, stdout: `${FAILED}guard removed\n`, stderr: expect.stringContaining('gives up its slot') },
  ],
  ['stray throw, then own', crash('of the program', FAILED)],
  ['rejection listener', LEFT_TO_LISTENER],
  ['exception listener', LEFT_TO_LISTENER],
  ['exiting rejection listener', { code: 5, stdout: 'heard of the handler\n' }],
  ['exiting listener', { code: 5, stdout: 'heard of the handler\n' }],
  ['stop and exit', { code: 6 }],
  ['signal listener of a handler', { code: 7 }],
  ['unguarded beside a guarded worker', crash('of the handler')],
])("the guard takes only a handler's errors: %s", async (scene, ending) => {
  const queue = newQueue();
  await api.enqueue(queue, { maxAttempts: 1 });
  const { exited } = spawnLeasehold([scene, queue], { command: PROGRAM, env: { LEASEHOLD_URL: url } });
  expect(await exited).toMatchObject(ending);
});
