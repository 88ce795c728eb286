import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { startChild } from '../harness/children.ts';
import { goProgram } from '../harness/go.ts';
import { pythonPlayer } from '../harness/python.ts';
import type { Assignment, Outcome, Step } from './contender.ts';

/** A lost job would otherwise be waited for without end. */
const LONGEST_TURN_MS = 600_000;

/** A contender's process, which takes one step at a time. */
export interface Player extends AsyncDisposable {
  pid: number;
  take(step: Step): Promise<Outcome>;
}

export interface Program {
  /** Default `node`. */
  language?: keyof typeof COMMANDS;
  /** What that language's program is to drive. For Node, a file in this folder. */
  module: string;
}

const COMMANDS = {
  node: () => [process.execPath, join(import.meta.dirname, 'process.ts')],
  go: () => [goProgram('go')],
  python: pythonPlayer,
} satisfies Record<string, () => [string, ...string[]]>;

export function startPlayer({ language = 'node', module }: Program, assignment: Assignment): Player {
  const [command, ...args] = COMMANDS[language]();
  const child = startChild(command, [...args, module, JSON.stringify(assignment)], {
    stdio: ['pipe', 'pipe', 'inherit'],
    timeout: LONGEST_TURN_MS,
  });
  const closed = once(child, 'close');
  const lines = createInterface(child.stdout as Readable)[Symbol.asyncIterator]();
  // If the process has ended, `take` says how.
  child.stdin?.on('error', () => {});
  return {
    pid: child.pid as number,
    async take(step) {
      child.stdin?.write(`${JSON.stringify(step)}\n`);
      const { done, value } = await lines.next();
      if (!done) return JSON.parse(value);
      const [code, signal] = await closed;
      throw new Error(`${module} ended in ${step.name} with ${signal ?? `exit code ${code}`}.`);
    },
    async [Symbol.asyncDispose]() {
      child.stdin?.end();
      await closed;
    },
  };
}
