import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Head, Tail } from './output.ts';

export interface Invocation {
  argv: [string, ...string[]];
  input: string;
  env: NodeJS.ProcessEnv;
  maxOutput: number;
  /** Sends SIGTERM, and SIGKILL `killAfterSeconds` later. */
  signal: AbortSignal;
  killAfterSeconds: number;
}

export interface Ending {
  exitCode: number | null;
  killedBy: NodeJS.Signals | null;
  stdout: Head;
  stderr: Tail;
}

const STDERR_BYTES = 2000;
/** A daemon that the command left behind may hold its pipes open for ever. */
const LINGER_MS = 1000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Runs a command to its end. Rejects only if it cannot be started. */
export async function runSubprocess(invocation: Invocation): Promise<Ending> {
  const { argv, env, signal } = invocation;
  // In a group of its own, a signal reaches all that it started, and a terminal's Ctrl-C reaches only the worker.
  const child = spawn(argv[0], argv.slice(1), { env, detached: HAS_PROCESS_GROUPS });
  await once(child, 'spawn');

  const stdout = new Head(invocation.maxOutput);
  const stderr = new Tail(STDERR_BYTES);
  child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk));
  child.stderr.on('data', (chunk: Buffer) => {
    stderr.add(chunk);
    process.stderr.write(chunk);
  });
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(invocation.input);

  const timers: NodeJS.Timeout[] = [];
  const closePipesSoon = (): void => {
    timers.push(
      setTimeout(() => {
        for (const pipe of child.stdio) pipe?.destroy();
      }, LINGER_MS),
    );
  };
  const terminate = (): void => {
    signalGroup(child, 'SIGTERM');
    timers.push(
      setTimeout(() => {
        signalGroup(child, 'SIGKILL');
        closePipesSoon();
      }, invocation.killAfterSeconds * 1000),
    );
  };
  child.on('exit', () => signal.aborted || closePipesSoon());
  if (signal.aborted) terminate();
  else signal.addEventListener('abort', terminate);

  const [exitCode, killedBy] = await once(child, 'close');
  signal.removeEventListener('abort', terminate);
  for (const timer of timers) clearTimeout(timer);
  // The job is about to go to another worker, so nothing of this attempt may go on.
  if (signal.aborted) signalGroup(child, 'SIGKILL');
  return { exitCode, killedBy, stdout, stderr };
}

function signalGroup(child: ChildProcess, name: NodeJS.Signals): void {
  try {
    if (HAS_PROCESS_GROUPS && child.pid) process.kill(-child.pid, name);
    else child.kill(name);
  } catch {
    // All of it has ended already.
  }
}

/** Whether the program could be started, so that a typing error shows before the first job. */
export function isRunnable(program: string): boolean {
  // Windows has rules of its own; there the first job finds out.
  if (process.platform === 'win32') return true;
  const folders = program.includes('/') ? [''] : (process.env.PATH ?? '/usr/bin:/bin').split(delimiter);
  return folders.some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return statSync(join(folder, program)).isFile();
    } catch {
      return false;
    }
  });
}
