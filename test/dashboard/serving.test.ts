import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { dashboard } from '../../src/http/dashboard.ts';
import { temporaryFolder } from '../support/index.ts';

async function serve(files) {
  const folder = await temporaryFolder();
  const app = await Fastify().register(dashboard, { folder });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(folder, 'assets'), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return app;
}

const BUILD = { 'index.html': '<p>the page', 'assets/index-1a2b.js': '// the script' };

test.each(['/', '/jobs?state=failed', '/jobs/42', '/queues/a.b:c/settings'])(
  '%s is the page',
  async (path) => {
    const { body, headers } = await (await serve(BUILD)).inject(path);
    expect(body).toBe('<p>the page');
    expect(headers['cache-control']).toBe('no-cache');
    expect(headers['content-security-policy']).toContain("default-src 'none'");
    expect(headers['content-security-policy']).not.toContain('unsafe');
  },
);

test('assets are cached for good', async () => {
  const { body, headers } = await (await serve(BUILD)).inject('/assets/index-1a2b.js');
  expect(body).toBe('// the script');
  expect(headers['content-type']).toContain('javascript');
  expect(headers['cache-control']).toContain('immutable');
});

test.each(['/v1/job', '/assets/missing.js', '/index.html'])('%s is not found', async (path) => {
  expect((await (await serve(BUILD)).inject(path)).statusCode).toBe(404);
});

test('without a build, the page says how to make one', async () => {
  const { statusCode, body } = await (await serve({})).inject('/');
  expect(statusCode).toBe(503);
  expect(body).toContain('npm run build:dashboard');
});
