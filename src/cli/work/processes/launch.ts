import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { win32 } from 'node:path';
import type { Program } from '../program.ts';
import { Family, originOf } from './family.ts';
import { Guard } from './guard.ts';
import { MARK_VARIABLE } from './table.ts';

export interface Launched {
  child: ChildProcessWithoutNullStreams;
  /** Ends the command and all that it started, and says whether they have gone. */
  end(killAfterSeconds: number): Promise<boolean>;
  /** Lets what the command has started stay, even if the worker dies. */
  leave(): void;
}

const guard = new Guard();

/** Rejects if the program cannot be started. */
export const launch = process.platform === 'win32' ? launchOnWindows : launchOnUnix;

async function launchOnUnix({ file, args }: Program, env: NodeJS.ProcessEnv): Promise<Launched> {
  const mark = randomUUID();
  guard.post();
  // In a group of its own, a signal reaches all that it started, and a terminal's Ctrl-C reaches only the worker.
  const child = spawn(file, args, { env: { ...env, [MARK_VARIABLE]: mark }, detached: true });
  if (child.pid === undefined) throw (await once(child, 'error'))[0];

  const origin = originOf(child.pid, mark);
  const family = new Family(origin);
  guard.watch(origin);
  const leave = (): void => guard.forget(origin);
  return { child, end: (seconds) => family.end(seconds).finally(leave), leave };
}

async function launchOnWindows(
  { file, args, isVerbatim }: Program,
  env: NodeJS.ProcessEnv,
): Promise<Launched> {
  const child = spawn(file, args, { env, windowsVerbatimArguments: isVerbatim });
  await once(child, 'spawn');

  const end = async (): Promise<boolean> => {
    // Windows finds descendants only through a parent that still runs.
    if (child.exitCode !== null || child.signalCode !== null) return true;
    const taskkill = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await new Promise((resolve) => execFile(taskkill, ['/pid', String(child.pid), '/t', '/f'], resolve));
    child.kill();
    return true;
  };
  return { child, end, leave() {} };
}
