import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Leasehold } from '../../src/client/index.ts';

export interface Service {
  client: Leasehold;
  /** Missing for a service that the example did not start. */
  restart?: () => Promise<void>;
}

const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));

/** Runs an example against `LEASEHOLD_URL`, or else against a service of its own that leaves nothing behind. */
export async function withService(example: (service: Service) => Promise<void>): Promise<void> {
  if (process.env.LEASEHOLD_URL) return example({ client: new Leasehold() });

  console.log('Starting a throwaway service on the embedded database. Set LEASEHOLD_URL to use your own.\n');
  const folder = await mkdtemp(join(tmpdir(), 'leasehold-example-'));
  let child = serve(folder, '0');
  try {
    const url = await addressOf(child);
    const restart = async (): Promise<void> => {
      await stop(child);
      child = serve(folder, new URL(url).port);
      await addressOf(child);
    };
    await example({ client: new Leasehold({ url }), restart });
  } finally {
    await stop(child);
    await rm(folder, { recursive: true });
  }
}

/** A name that no queue or schedule of a given service has. */
export function scratchName(purpose: string): string {
  return `example.${purpose}.${crypto.randomUUID().slice(0, 8)}`;
}

function serve(folder: string, port: string): ChildProcess {
  const unset = { DATABASE_URL: '', LEASEHOLD_LISTEN_URL: '', LEASEHOLD_ADMIN_KEY: '', HOST: '' };
  return spawn(process.execPath, ['--import', 'tsx', MAIN, 'serve'], {
    env: { ...process.env, ...unset, LEASEHOLD_DATA_DIR: folder, PORT: port, LOG_LEVEL: 'error' },
    stdio: ['ignore', 'inherit', 'pipe'],
  });
}

async function addressOf({ stderr }: ChildProcess): Promise<string> {
  let said = '';
  for await (const line of createInterface(stderr as NodeJS.ReadableStream)) {
    const url = /listening on (http:\S+),/.exec(line)?.[1];
    if (url) return url;
    said += `\n${line}`;
  }
  throw new Error(`The service did not start:${said}`);
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.kill('SIGTERM')) await once(child, 'exit');
}
