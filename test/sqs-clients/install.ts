import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { maven, QUICK_START } from '../sdks/java/jvm.ts';
import { execute, folderOf, inRepository } from '../sdks/support/tools.ts';

export const source = (path) => inRepository(`test/sqs-clients/${path}`);

/** Outside the checkout, and kept between runs. */
export const installed = (path) => join(folderOf('sqs-clients'), path);

export const PYTHON = installed('python/bin/python');
export const JAVA_CLASS_PATH = ['-cp', `${installed('java')}:${installed('java/target/dependency/*')}`];

/** Fills a new folder, unless it was last filled from the same files. */
async function fill(name, files, work) {
  const folder = installed(name);
  const stamp = join(folder, 'filled-from');
  const wanted = files.map((file) => readFileSync(source(file), 'utf8')).join('');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await work(folder, ...files.map(source));
  writeFileSync(stamp, wanted);
}

const pip = (...args) =>
  execute(['python3', '-m', 'pip', '--python', PYTHON, ...args, '--quiet', '--no-deps']);

/** It takes a tenth of pip's processor time. */
const uvInstall = (...args) =>
  execute([
    installed('python/bin/uv'),
    'pip',
    'install',
    '--python',
    PYTHON,
    '--no-cache',
    '--no-deps',
    ...args,
  ]);

async function python() {
  await fill('python', ['python/requirements.txt'], async (folder, requirements) => {
    await execute(['python3', '-m', 'venv', '--without-pip', folder]);
    await pip('install', 'uv', '--constraint', requirements);
    await uvInstall('-r', requirements);
  });
  await fill('query', ['python/requirements-query.txt'], (folder, requirements) =>
    uvInstall('-r', requirements, '--target', folder),
  );
  // Only the source package has the tests.
  await fill('moto', ['moto/requirements.txt'], async (folder, requirements) => {
    await pip(
      'download',
      '-r',
      requirements,
      '--no-binary',
      'moto',
      '--no-build-isolation',
      '--dest',
      folder,
    );
    const [archive] = readdirSync(folder);
    await execute(['tar', '--extract', '--strip-components=1', '--file', archive], { cwd: folder });
  });
}

/** Optimising the SDK would take longer than the program runs. */
const GO_FLAGS = ['-buildvcs=false', '-gcflags=github.com/...=-N -l', '-ldflags=-w'];

const go = () => execute(['go', 'build', ...GO_FLAGS, '-o', installed('go/scenario')], { cwd: source('go') });

const java = () =>
  fill('java', ['java/pom.xml', 'java/Scenario.java'], async (folder, pom, program) => {
    cpSync(pom, join(folder, 'pom.xml'));
    await maven(folder, 'dependency:copy-dependencies');
    const flags = [...QUICK_START.map((flag) => `-J${flag}`), '-Xlint:all', '-Werror'];
    await execute(['javac', ...flags, ...JAVA_CLASS_PATH, '-d', folder, program]);
  });

export default async function install() {
  const failed = (await Promise.allSettled([python(), go(), java()])).find(
    ({ status }) => status === 'rejected',
  );
  if (failed) throw failed.reason;
}
