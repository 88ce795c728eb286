import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnLeasehold, startStack, until } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { folderOf, NODE } from '../support/tools.ts';
import { PYTHON } from './language.ts';

test.each([
  ['Celery', 'resize.py', [PYTHON]],
  ['BullMQ', 'resize.mts', NODE],
])('the program for those who come from %s runs as written', async (other, name, interpreter) => {
  const { api, url } = await startStack();
  const file = join(folderOf('examples'), name);
  writeFileSync(file, codeBlocks(`docs/from-${other.toLowerCase()}.md`, `Coming from ${other}`)[0].text);
  const program = spawnLeasehold([file], { command: interpreter, env: { LEASEHOLD_URL: url } });

  const job = await until(async () => {
    const { jobs } = await api.get('/v1/jobs?full=true&state=completed');
    expect(jobs, program.output.stderr).toHaveLength(1);
    return jobs[0];
  });
  expect(job.result).toBe('thumbnails/7.png');
  expect(await program.kill('SIGTERM')).toMatchObject({ code: 0 });
});
