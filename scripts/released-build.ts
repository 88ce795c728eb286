// Builds a commit from git history, once, for the benchmark and the upgrade tests to run beside today's build.
// As a program, it prints the folder: tsx scripts/released-build.ts COMMIT
import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const THIS_FILE = fileURLToPath(import.meta.url);
const CLONE = join(THIS_FILE, '../..');
const MAIN = 'dist/cli/main.js';
const UNFINISHED = 'unfinished-';
const DAY_MS = 24 * 3600 * 1000;

/** Outside the clone, so that an earlier build cannot fall back on today's node_modules. */
const cacheFolder = (): string =>
  resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'leasehold-builds');

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  // A test runner sets NODE_ENV, which would make this a development build.
  const { NODE_ENV: _, ...env } = process.env;
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout.trim();
  } catch (error) {
    // The message holds the standard error, but the compiler reports on the standard output.
    const failure = error as Error & { stdout?: string };
    failure.message += failure.stdout ?? '';
    throw failure;
  }
}

async function fullHash(commit: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${commit}^{commit}`];
  return run(CLONE, 'git', ...args).catch((error: Error & { code?: unknown }) => {
    // Any other code means that git is missing, or that this is no clone at all.
    if (error.code !== 1) throw error;
    throw new Error(`Commit ${commit} is not in this clone. If it is shallow, run "git fetch --unshallow".`);
  });
}

/** A younger folder may belong to a build that is still running. */
async function removeAbandoned(cache: string): Promise<void> {
  for (const name of (await readdir(cache)).filter((name) => name.startsWith(UNFINISHED))) {
    const found = await stat(join(cache, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > DAY_MS) {
      await rm(join(cache, name), { recursive: true, force: true });
    }
  }
}

async function build(hash: string, folder: string): Promise<void> {
  const archive = join(folder, 'sources.tar');
  await run(CLONE, 'git', 'archive', '--output', archive, hash);
  await run(folder, 'tar', '-xf', archive);
  await rm(archive);
  await run(folder, 'npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  await run(folder, 'npm', 'run', '--silent', 'build');
  if (!existsSync(join(folder, MAIN))) throw new Error(`The build of ${hash} made no ${MAIN}.`);
}

/**
 * The folder that holds `commit`, installed and built, with dist/cli/main.js in it. A build gets that name
 * only when it is complete, so an interrupted one is never used, and two at once do not disturb each other.
 */
export async function releasedBuild(commit: string): Promise<string> {
  const hash = await fullHash(commit);
  const cache = cacheFolder();
  const folder = join(cache, hash);
  if (existsSync(join(folder, MAIN))) return folder;

  console.error(`Building ${commit} in ${folder}`);
  await mkdir(cache, { recursive: true });
  await removeAbandoned(cache);
  const unfinished = await mkdtemp(join(cache, UNFINISHED));
  try {
    await build(hash, unfinished);
    await rename(unfinished, folder).catch((cause: Error) => {
      const anotherWasFirst = existsSync(join(folder, MAIN));
      if (!anotherWasFirst) throw new Error(`${folder} is in the way of the build. Delete it.`, { cause });
    });
  } finally {
    await rm(unfinished, { recursive: true, force: true });
  }
  return folder;
}

const [, program, commit] = process.argv;
if (program && existsSync(program) && realpathSync(program) === THIS_FILE) {
  try {
    if (!commit) throw new Error('Give the commit to build.');
    console.log(await releasedBuild(commit));
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}
