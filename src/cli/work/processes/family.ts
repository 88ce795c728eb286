import { setTimeout as pause } from 'node:timers/promises';
import { HAS_TABLE, listProcesses, marksOf, outputsOf, type Process, readProcess, refresh } from './table.ts';

/** What a command's descendants are known by. Plain data, since the guard gets it too. */
export interface Origin {
  /** The command's id, which is also that of its process group and session. */
  pid: number;
  startedAt: number;
  marks: string[];
}

interface Census {
  /** What `process.kill` takes: the group as a negative number, and each member outside it. */
  targets: number[];
  /** False if a process changed while it was read, and so may have a child that was missed. */
  isCertain: boolean;
}

const LONGEST_PAUSE_MS = 100;
/** On a busy machine, some process is always changing. */
const DOUBT_MS = 250;
/** What outlives SIGKILL for this long is another user's, or waits for a device. */
const DYING_MS = 1000;

export function originOf(pid: number, mark: string): Origin {
  if (!HAS_TABLE) return { pid, startedAt: 0, marks: [] };
  return { pid, marks: [mark, ...outputsOf(pid)], startedAt: readProcess(pid).startedAt };
}

/** A command and all that it has started. Without Linux's table of processes, that is its process group. */
export class Family {
  readonly #origin: Origin;
  /** The members that were last seen, and the sessions that members have led. */
  #ids: Set<number>;
  #killAt = Infinity;
  #ending: Promise<boolean> | undefined;

  constructor(origin: Origin) {
    this.#origin = origin;
    this.#ids = new Set([origin.pid]);
  }

  /** Sends SIGTERM and then SIGKILL, and says whether all have ended. A second call can shorten the wait. */
  end(killAfterSeconds: number): Promise<boolean> {
    this.#killAt = Math.min(this.#killAt, performance.now() + killAfterSeconds * 1000);
    this.#ending ??= this.#signalUntilEnded();
    return this.#ending;
  }

  async #signalUntilEnded(): Promise<boolean> {
    const doubtUntil = performance.now() + DOUBT_MS;
    let isWarned = false;
    let giveUpAt = Infinity;
    for (let pauseMs = 1; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      const now = performance.now();
      const { targets, isCertain } = this.#census();
      if (targets.length === 0 && (isCertain || now > doubtUntil)) return true;
      if (now > giveUpAt) return false;
      if (now >= this.#killAt) {
        for (const target of targets) signal(target, 'SIGKILL');
        giveUpAt = Math.min(giveUpAt, now + DYING_MS);
      } else if (!isWarned) {
        // Only once, or it would also end the programs that a command runs to clean up.
        for (const target of targets) signal(target, 'SIGTERM');
        isWarned = targets.length > 0;
      }
      await pause(pauseMs);
    }
  }

  #census(): Census {
    const group = -this.#origin.pid;
    try {
      if (HAS_TABLE) return this.#censusOfTable();
    } catch {
      // The worker has run out of file descriptors, say. The group needs none.
    }
    return { targets: signal(group, 0) ? [group] : [], isCertain: true };
  }

  #censusOfTable(): Census {
    const { pid, startedAt } = this.#origin;
    const { living, justEnded } = listProcesses();
    // The command's id is given out again only when its group and session are empty too.
    const heir = living.find((entry) => entry.pid === pid);
    if (heir && startedAt > 0 && heir.startedAt > startedAt) this.#ids.delete(pid);
    // The kernel's own threads are in session 0.
    const others = new Set(living.filter((entry) => entry.startedAt >= startedAt && entry.session !== 0));
    const found = this.#takeMembers(others);
    const members = found.map(refresh).filter(({ hasEnded }) => !hasEnded);
    // An id that is no longer in use may go to a stranger.
    const inUse = found.flatMap((member) => [member.pid, member.session]);
    this.#ids = new Set([pid, ...inUse].filter((id) => this.#ids.has(id)));
    return {
      targets: [...new Set(members.map((member) => (member.group === pid ? -pid : member.pid)))],
      isCertain: !justEnded && members.length === found.length && [...others].every(({ marks }) => marks),
    };
  }

  /** Takes the members out of `candidates`. Each that is found may be the parent of one that was passed over. */
  #takeMembers(candidates: Set<Process>): Process[] {
    const isKin = ({ pid, parent, session }: Process): boolean =>
      [pid, parent, session].some((id) => this.#ids.has(id));
    const members = [...candidates].filter(
      (entry) =>
        // The list may still name a parent that ended long ago, and whose id a member has now.
        (isKin(entry) && isKin(refresh(entry))) ||
        marksOf(entry).some((mark) => this.#origin.marks.includes(mark)),
    );
    for (const member of members) {
      candidates.delete(member);
      this.#ids.add(member.pid);
    }
    return members.length === 0 ? [] : [...members, ...this.#takeMembers(candidates)];
  }
}

/** False if there is no such process, or it is another user's. */
function signal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
}
