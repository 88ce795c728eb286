// Linux's list of processes, read from /proc.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export interface Process {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** In clock ticks since the machine started. */
  startedAt: number;
  hasEnded: boolean;
  marks?: string[];
}

/** The variable that tells which command a process descends from. */
export const MARK_VARIABLE = 'LEASEHOLD_RUN';
const MARK = new RegExp(`(?:^|\0)${MARK_VARIABLE}=([^\0]+)`);
/** Ids come round so slowly that one seen twice within this time is the same process. */
const SAME_PROCESS_MS = 1000;

/** False on other systems, and where /proc shows another namespace, whose ids would name the wrong processes. */
export const HAS_TABLE = process.platform === 'linux' && linkAt('/proc/self') === String(process.pid);

let known = new Map<number, Process>();
let listedAt = 0;

/** Reads only what is new since the last list, so that a short job does not pay for all the machine's processes. */
export function listProcesses(): { living: Process[]; justEnded: boolean } {
  const before = performance.now() - listedAt < SAME_PROCESS_MS ? known : new Map<number, Process>();
  listedAt = performance.now();
  known = new Map();
  let justEnded = false;
  for (const pid of readdirSync('/proc').map(Number).filter(Boolean)) {
    const entry = before.get(pid) ?? readProcess(pid);
    justEnded ||= entry.hasEnded && !before.has(pid);
    known.set(pid, entry);
  }
  return { living: [...known.values()].filter(({ hasEnded }) => !hasEnded), justEnded };
}

/** The fields are those of proc_pid_stat(5), after the name, which may hold any character. */
export function readProcess(pid: number): Process {
  const stat = textAt(`/proc/${pid}/stat`) ?? '';
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const numberAt = (index: number): number => Number(fields[index] ?? 0);
  // A process whose first thread has ended shows as a zombie while its other threads run.
  const hasEnded = !stat || (fields[0] === 'Z' && numberAt(17) <= 1);
  const [parent, group, session, startedAt] = [numberAt(1), numberAt(2), numberAt(3), numberAt(19)];
  return { pid, parent, group, session, startedAt, hasEnded };
}

export function refresh(entry: Process): Process {
  return Object.assign(entry, readProcess(entry.pid));
}

/**
 * What a process inherits and keeps even when it leaves its parent and session: the mark in its environment, and
 * its output. `marks` is set once it is certain: a process shows no environment while it loads a program.
 */
export function marksOf(entry: Process): string[] {
  if (entry.marks) return entry.marks;
  const environment = textAt(`/proc/${entry.pid}/environ`);
  const marks = [...outputsOf(entry.pid), ...(environment?.match(MARK)?.slice(1) ?? [])];
  if (!refresh(entry).hasEnded && environment !== '') entry.marks = marks;
  return marks;
}

/** Node's pipes are sockets, each with a name of its own. A file or a terminal could be anyone's. */
export function outputsOf(pid: number): string[] {
  return [1, 2].map((fd) => linkAt(`/proc/${pid}/fd/${fd}`)).filter((name) => name.startsWith('socket:'));
}

/** Undefined if the process has gone or is another user's. */
function textAt(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

function linkAt(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}
