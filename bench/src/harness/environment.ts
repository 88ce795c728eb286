import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import type { Postgres } from './postgres.ts';

export const BENCH_FOLDER = join(import.meta.dirname, '../..');

function output(command: string, args: string[], pattern: RegExp): string {
  try {
    const text = execFileSync(command, args, { cwd: BENCH_FOLDER, encoding: 'utf8', stdio: 'pipe' });
    return pattern.exec(text)?.[1] ?? 'unknown';
  } catch {
    return 'unknown';
  }
}

const read = (path: string): string => readFileSync(join(BENCH_FOLDER, path), 'utf8');
const packageVersion = (name: string): string =>
  JSON.parse(read(`node_modules/${name}/package.json`)).version;

/** What a reader needs in order to repeat the run. */
export function describeEnvironment(postgres: Postgres, build: string): Record<string, string> {
  return {
    Machine: `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`,
    Leasehold: build,
    PostgreSQL: postgres.version,
    Node: process.versions.node,
    Go: output('go', ['version'], / go(\S+)/),
    Redis: output('redis-server', ['--version'], /v=(\S+)/),
    'pg-boss': packageVersion('pg-boss'),
    'graphile-worker': packageVersion('graphile-worker'),
    River: /riverqueue\/river v(\S+)/.exec(read('go/go.mod'))?.[1] ?? 'unknown',
    BullMQ: packageVersion('bullmq'),
    DBOS: packageVersion('@dbos-inc/dbos-sdk'),
    Absurd: packageVersion('absurd-sdk'),
    Python: output('python3', ['--version'], /Python (\S+)/),
    Celery: /celery\[redis\]==(\S+)/.exec(read('python/requirements.txt'))?.[1] ?? 'unknown',
  };
}

export function sqsVersions(): Record<string, string> {
  return {
    ElasticMQ: /elasticmq-server.*\s+<version>(.*)</.exec(read('elasticmq/pom.xml'))?.[1] ?? 'unknown',
    Java: output('java', ['--version'], /^\S+ (\S+)/),
    '@aws-sdk/client-sqs': packageVersion('@aws-sdk/client-sqs'),
  };
}
