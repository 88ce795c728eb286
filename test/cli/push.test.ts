import { expect, it } from 'vitest';
import { startStack } from '../support/index.ts';
import { commandLine } from './leasehold.ts';

const adminKey = 'the-admin-key-of-the-push-commands';
const { api, url } = await startStack({ adminKey, secret: 'the-secret-of-the-push-commands-tests' });
const leasehold = commandLine(url, adminKey);
const reader = commandLine(url, (await api.post('/v1/keys', { name: 'reader', scopes: ['read'] })).key);

// No job is enqueued, so nothing is dialled.
const HOOK = 'http://ada:TOKEN@127.0.0.1:9/TOKEN?key=TOKEN';
const pushOf = async (name) => (await api.get(`/v1/queues/${name}`)).push;
const fileWith = (push) => `queues:\n  planned:\n    push: ${JSON.stringify(push)}\n`;

it('sets push from a URL or from JSON, without printing a token, and resets it', async () => {
  const { stdout } = await leasehold(`queues set hooks --push ${HOOK}`);
  expect(stdout).toMatch(/^Push +{"url":"http:\/\/127.0.0.1:9\/…"}$/m);
  expect((await leasehold('queues get hooks')).stdout).toContain(HOOK);
  expect((await reader('queues')).stdout).toMatch(/^hooks .* pushed$/m);

  await leasehold(`queues set hooks --push {"url":"${HOOK}","concurrency":3}`);
  expect(await pushOf('hooks')).toEqual({ url: HOOK, concurrency: 3 });
  await leasehold('queues set hooks --reset push');
  expect(await pushOf('hooks')).toBeNull();
});

it('prints the secret, and rotates it only when confirmed and for a queue that exists', async () => {
  const secret = async () => `${(await api.get('/v1/queues/signed/push-secret')).secret}\n`;
  const first = await secret();
  expect(await leasehold('queues push-secret signed')).toMatchObject({
    stdout: first,
    stderr: expect.stringContaining('No queue named signed has push yet'),
  });
  expect(await leasehold('queues push-secret signed --rotate --yes')).toMatchObject({ code: 1 });
  await api.patch('/v1/queues/signed', { push: { url: HOOK } });
  expect(await leasehold('queues push-secret signed --rotate')).toMatchObject({ code: 2 });
  expect(await leasehold('queues push-secret signed')).toMatchObject({ stdout: first, stderr: '' });

  const { stdout } = await leasehold('queues push-secret signed --rotate --yes');
  expect(stdout).toBe(await secret());
  expect(stdout).not.toBe(first);
});

it('keeps the URL when a file lacks it, as the export of a key that may not see it does', async () => {
  await api.patch('/v1/queues/kept', { push: { url: HOOK, concurrency: 2 } });
  const { stdout: file, stderr } = await reader('export');
  expect(file).not.toContain('TOKEN');
  expect(stderr).toContain('no push URLs');
  expect((await leasehold('apply - --prune', { stdin: file })).stdout).toBe('Nothing to change.\n');

  const stdin = file.replace('concurrency: 2', 'concurrency: 4');
  const plan = 'change queue kept\n  - push.concurrency: 2\n  + push.concurrency: 4\n';
  expect((await reader('apply - --dry-run', { stdin })).stdout).toContain(`${plan}1 change`);
  expect((await leasehold('apply -', { stdin })).stdout).toBe(`${plan}Made 1 change.\n`);
  expect(await pushOf('kept')).toEqual({ url: HOOK, concurrency: 4 });

  expect(await leasehold('apply -', { stdin: fileWith({}) })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^stdin:3:\d+: queue planned: push.url is required/),
  });
});

it('shows that a URL comes, changes and goes, and never its token', async () => {
  async function apply(stdin, run = leasehold, flags = '') {
    const asJson = await run('apply - --dry-run --json', { stdin });
    const applied = await run(`apply -${flags}`, { stdin });
    expect(JSON.stringify([asJson, applied])).not.toContain('TOKEN');
    return applied.stdout + applied.stderr;
  }
  const short = '"http://127.0.0.1:9/…';
  expect(await apply(fileWith({ url: HOOK }))).toContain(`  + push.url: ${short}"`);
  const other = fileWith({ url: `${HOOK}2` });
  expect(await apply(other, reader, ' --dry-run')).toMatch(
    /^The push.url of the queue planned is not compared/,
  );
  expect(await apply(other)).toContain(`  - push.url: ${short}"\n  + push.url: ${short} (changed)"`);
  expect(await pushOf('planned')).toEqual({ url: `${HOOK}2` });

  for (const bad of ['TOKEN', `${HOOK} x`, HOOK.repeat(100), `“${HOOK}”`, [HOOK]])
    expect(await apply(fileWith({ url: bad }))).toContain('1 fault');
  for (const bad of [HOOK, `{url:${HOOK}}`, `{url: “${HOOK}”}`, `{url: "${HOOK}}`])
    expect(await apply(`queues:\n  planned:\n    push: ${bad}\n`)).toContain('Nothing was changed');

  const without = 'queues: {planned: {}}';
  expect(await apply(without, reader, ' --dry-run')).toContain('  - push.url: "(hidden)"');
  expect(await apply(without)).toContain(`  - push.url: ${short}"`);
  expect(await pushOf('planned')).toBeNull();
});
