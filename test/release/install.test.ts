import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { cloneWorkTree } from '../support/clone.ts';
import { execute } from '../support/execute.ts';
import { spawnServe, temporaryFolder } from '../support/index.ts';

const exec = (cwd, ...command) => execute(command, { cwd });

const INSTALL = ['npm', 'install', '--engine-strict', '--no-audit', '--no-fund'];

async function expectWorkingService(command, cwd) {
  const serving = await spawnServe(
    // `npm start` installs packages, from a registry that may need the machine's own certificates.
    { LEASEHOLD_MIGRATIONS: undefined, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS },
    { command, args: [], cwd, timeoutMs: 500_000 },
  );
  const { api } = serving;
  const id = await api.enqueue('mail', { payload: 'hello' });
  await api.complete((await api.claim('mail'))[0]);
  expect(await api.job(id)).toMatchObject({ state: 'completed', payload: 'hello' });

  const script = (await api.get('/')).match(/<script[^>]* src="([^"]+)"/)[1];
  expect((await api.send('GET', script)).headers['content-type']).toContain('javascript');
  expect(await api.get('/openapi.json')).toHaveProperty(['paths', '/v1/claim']);
  return serving;
}

const CONSUMER = `
import { type Job, Leasehold } from 'leasehold/client';

const leasehold = new Leasehold({ url: process.argv[2] });
const { id } = await leasehold.enqueue('typed', { payload: 1 });
const job: Job = await leasehold.jobs.get(id);
console.log(job.state);

// @ts-expect-error Without its types, the client would take anything.
export const wrong = () => leasehold.enqueue('typed', { priority: 'high' });
`;

// npm picks a version that suits the user's Node if it can. It cannot once a package has raised its own range for another.
test('every dependency that has dependencies is bundled, unless it needs the API of OpenTelemetry', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const toBundle = Object.keys(packages[''].dependencies).filter((name) => {
    const { dependencies, peerDependencies } = packages[`node_modules/${name}`];
    return dependencies && !('@opentelemetry/api' in { ...dependencies, ...peerDependencies });
  });
  expect(JSON.parse(readFileSync('package.json', 'utf8')).bundleDependencies).toEqual(toBundle);
});

describe('from a bare clone', () => {
  let clone: string;
  const folder = temporaryFolder();
  beforeAll(async () => {
    clone = temporaryFolder();
    await cloneWorkTree(clone);
  });

  test('npm start installs, builds and serves, without a warning', async () => {
    const { output, kill } = await expectWorkingService(['npm', 'start'], clone);
    expect(output.stderr).not.toContain('EBADENGINE');
    expect(await kill('SIGTERM')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Shutting down'),
    });
  });

  let packed: Promise<string> | undefined;
  const tarball = () => (packed ??= pack());

  async function pack() {
    const [{ filename, files }] = JSON.parse(
      await exec(clone, 'npm', 'pack', '--json', `--pack-destination=${folder}`),
    );
    const tops = new Set(files.map(({ path }) => path.split('/')[0]));
    expect(tops).toEqual(
      new Set(
        ['LICENSE', 'README.md', 'dist', 'drizzle', 'node_modules', 'openapi', 'package.json'].filter(
          (name) => readdirSync(clone).includes(name),
        ),
      ),
    );
    return join(folder, filename);
  }

  test('the tarball installs globally on this Node, and serves', async () => {
    const prefix = temporaryFolder();
    await exec(prefix, ...INSTALL, '--global', `--prefix=${prefix}`, await tarball());
    await expectWorkingService([join(prefix, 'bin', 'leasehold'), 'serve'], prefix);
  });

  test.each([
    ['a tarball', tarball],
    ['a git URL', async () => `git+${pathToFileURL(clone)}`],
  ])('%s installs a service that works, and a client with its types', async (_, source) => {
    const project = temporaryFolder();
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    await exec(project, ...INSTALL, await source(), '@types/node@20');
    // A copy of its own would keep `leasehold/client/tracing` from the project's tracer.
    expect(existsSync(join(project, 'node_modules/leasehold/node_modules/@opentelemetry/api'))).toBe(false);
    const { url } = await expectWorkingService(
      [join(project, 'node_modules', '.bin', 'leasehold'), 'serve'],
      project,
    );

    writeFileSync(join(project, 'consumer.ts'), CONSUMER);
    const options = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
    await exec(project, resolve('node_modules/.bin/tsc'), ...options, 'consumer.ts');
    expect(await exec(project, process.execPath, 'consumer.js', url)).toBe('ready\n');
  });
});
