import { expect, it } from 'vitest';
import { startStack } from '../support/index.ts';
import { commandLine } from './leasehold.ts';

const { api, url } = await startStack();
const leasehold = commandLine(url);

it('lists the newest jobs, and says when there are more', async () => {
  const ids = await api.enqueueAll('listed', [{ type: 'a' }, { type: 'a' }, {}]);
  const listed = async (flags) =>
    (await leasehold(`jobs -q listed --json ${flags}`)).json.map(({ id }) => id);
  expect(await listed('--all')).toEqual(ids.toReversed());
  expect(await listed('--type a')).toEqual([ids[1], ids[0]]);
  expect(await listed('--no-type')).toEqual([ids[2]]);
  expect(await listed('--finished-after 1h')).toEqual([]);

  const { stdout, stderr } = await leasehold('jobs -q listed -n 2');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.split(' ')[0]),
  ).toEqual(['ID', ids[2], ids[1]]);
  expect(stderr).toContain('--all');
  expect((await leasehold('jobs -q listed -n 3')).stderr).toBe('');
});

it('aligns wide characters', async () => {
  await api.enqueueAll('wide', [{ type: '日本語' }, { type: 'abcdef' }]);
  const { stdout } = await leasehold('jobs -q wide');
  expect(stdout).toContain('日本語  -');
  expect(stdout).toContain('abcdef  -');
});

it('shows a job with every digit, and why it is not running', async () => {
  await api.patch('/v1/queues/shown', { paused: true });
  const { id } = await api.post('/v1/queues/shown/jobs', '{"payload": {"n":\r\n 9007199254740993}}');
  const { stdout } = await leasehold(`jobs get ${id}`);
  expect(stdout).toMatch(/^Payload +\{"n": 9007199254740993\}$/m);
  expect(stdout).toMatch(/^Why .*paused/m);
  for (const args of [`jobs get ${id} --json`, 'jobs -q shown --full --json', 'jobs -q shown --full']) {
    expect((await leasehold(args)).stdout).toContain('9007199254740993');
  }
});

it('changes, cancels and retries jobs, going on past one that is refused', async () => {
  const [a, b] = await api.enqueueAll('changed', [{ delaySeconds: 3600 }, {}]);
  expect((await leasehold(`jobs set ${a} -p 7 --json`)).json.priority).toBe(7);
  expect(await leasehold(`jobs wait ${a} --timeout 0`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('scheduled'),
  });

  const { code, json, stderr } = await leasehold(`jobs cancel ${a} 999999 ${b} --json`);
  expect([code, json.map(({ state }) => state)]).toEqual([1, ['cancelled', 'cancelled']]);
  expect(stderr).toContain('job 999999');
  expect((await leasehold(`jobs retry ${b}`)).code).toBe(0);
  expect((await api.job(b)).state).toBe('ready');
});

it("never passes users' text to the terminal as control characters", async () => {
  const text = 'a\x1b[31m\x07\x9b\x7f\u202e\r\nb';
  const id = await api.enqueue('text', {
    type: text,
    group: text,
    payload: text,
    metadata: { [text]: text },
  });
  const [job] = await api.claim('text', { workerId: text });
  await api.fail(job, { error: { message: text, code: text, stack: text }, retryable: false });

  for (const args of [
    ['jobs', '-q', 'text', '--full'],
    ['jobs', 'get', id],
    ['queues', 'errors', 'text'],
    ['groups', 'get', 'text', text],
  ]) {
    for (const flags of [[], ['--json']]) {
      const { stdout } = await leasehold([...args, ...flags]);
      expect(stdout).toContain('a\\u001b[31m\\u0007\\u009b\\u007f\\u202e\\r\\nb');
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    }
  }
  expect((await leasehold(`jobs get ${id} --json`)).json).toMatchObject({ type: text, payload: text });
  const { stderr } = await leasehold('enqueue text', { stdin: text });
  expect(stderr.trimEnd()).toMatch(/^leasehold: Line 1: \P{Cc}+$/u);
});
