// Who may have a connection next. Without this the pool is first come, first served, and a hundred slow calls
// would keep a heartbeat waiting until its lease was lost.
import type { Database, Purpose, Share } from './database.ts';
import { unavailable } from './errors.ts';
import { FairQueue } from './fair-queue.ts';

const HEAVY: readonly Purpose[] = ['heavy', 'very heavy', 'heavy leases'];
/** These may hold a connection for long, so no API key gets the last one while it has another. */
const SLOW: readonly Purpose[] = [...HEAVY, 'contended', 'other'];
const UNRESERVED: readonly Purpose[] = [...SLOW, 'enqueues', 'claims'];
const PURPOSES: readonly Purpose[] = ['leases', 'maintenance', 'instance', ...UNRESERVED];

/** These line up for a few connections, so a long wait is no sign that the database is away. */
const PATIENT: readonly Purpose[] = [...HEAVY, 'contended'];
const PATIENT_WAIT_MS = 30_000;

/** The most connections that some purposes may hold together. */
interface Limit {
  readonly purposes: readonly Purpose[];
  readonly most: number;
  used: number;
}

function limitsOf(size: number): Limit[] {
  const tenths = (count: number): number => Math.floor((size * count) / 10);
  // For lease calls, and as many again for maintenance.
  const reserved = size < 3 ? 0 : Math.ceil(size / 10);
  const table: [readonly Purpose[], number][] = [
    [['heavy'], tenths(3)],
    [['very heavy'], tenths(2)],
    [['heavy leases'], tenths(2)],
    [['contended'], tenths(2)],
    [['other'], tenths(4)],
    [['heavy', 'very heavy'], tenths(4)],
    [HEAVY, tenths(5)],
    [[...HEAVY, 'contended'], tenths(6)],
    [SLOW, Math.min(tenths(7), size - 2 * reserved - 1)],
    [UNRESERVED, size - 2 * reserved],
    [[...UNRESERVED, 'leases'], size - reserved],
    [[...UNRESERVED, 'maintenance'], size - reserved],
    [PURPOSES, size],
  ];
  return table.map(([purposes, most]) => ({ purposes, most: Math.max(1, most), used: 0 }));
}

/** Is called when its turn has come, and does nothing if it has given up meanwhile. */
type Waiter = () => void;

/** The statements of one purpose. */
class Line {
  readonly waiters = new FairQueue<Waiter>();
  /** The narrowest first. */
  readonly #limits: Limit[];
  readonly #heldByKey: Map<string, number> | undefined;

  constructor(purpose: Purpose, limits: readonly Limit[]) {
    this.#limits = limits.filter(({ purposes }) => purposes.includes(purpose));
    this.#heldByKey = SLOW.includes(purpose) ? new Map() : undefined;
  }

  get hasRoom(): boolean {
    return this.#limits.every(({ used, most }) => used < most);
  }

  readonly mayServe = (key: string): boolean => {
    const { used, most } = this.#limits[0] as Limit;
    return used < most - 1 || !this.#heldByKey?.has(key);
  };

  count(key: string, change: 1 | -1): void {
    for (const limit of this.#limits) limit.used += change;
    const held = (this.#heldByKey?.get(key) ?? 0) + change;
    if (held > 0) this.#heldByKey?.set(key, held);
    else this.#heldByKey?.delete(key);
  }
}

/** Shares out a pool's connections: purposes take turns within their limits, and so do the owners of each. */
export class Shares {
  waiting = 0;
  readonly #lines: Map<Purpose, Line>;
  /** Whoever is next comes first. */
  readonly #turns: Set<Line>;
  readonly #waitMs: number | undefined;

  /** Without `waitMs`, a statement waits for as long as it takes. */
  constructor(size: number, waitMs?: number) {
    const limits = limitsOf(size);
    this.#lines = new Map(PURPOSES.map((purpose) => [purpose, new Line(purpose, limits)]));
    this.#turns = new Set(this.#lines.values());
    this.#waitMs = waitMs;
  }

  /** Runs `work`, which uses one connection, when it is the turn of `share`. */
  async use<Result>(share: Share, label: string, work: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(share.purpose) as Line;
    const key = share.owner[0] ?? '';
    if (line.hasRoom && line.mayServe(key)) line.count(key, 1);
    else await this.#wait(line, key, share, label);
    try {
      return await work();
    } finally {
      line.count(key, -1);
      while (this.#serveNext());
    }
  }

  #wait(line: Line, key: string, { purpose, owner }: Share, label: string): Promise<void> {
    const waitMs = this.#waitMs && (PATIENT.includes(purpose) ? PATIENT_WAIT_MS : this.#waitMs);
    return new Promise((resolve, reject) => {
      let gaveUp = false;
      const giveUp = (): void => {
        gaveUp = true;
        this.waiting--;
        reject(unavailable('no connection came free in time', label));
      };
      const timer = waitMs === undefined ? undefined : setTimeout(giveUp, waitMs);
      this.waiting++;
      line.waiters.push(() => {
        if (gaveUp) return;
        clearTimeout(timer);
        this.waiting--;
        line.count(key, 1);
        resolve();
      }, owner);
    });
  }

  #serveNext(): boolean {
    for (const line of this.#turns) {
      const waiter = line.waiters.size > 0 && line.hasRoom ? line.waiters.shift(line.mayServe) : undefined;
      if (waiter === undefined) continue;
      waiter();
      this.#turns.delete(line);
      this.#turns.add(line);
      return true;
    }
    return false;
  }
}

/** The same database, with every statement counted against this share of its pool. */
export function withShare(db: Database, purpose: Purpose, owner: Share['owner'] = db.share.owner): Database {
  const share = { purpose, owner };
  return {
    ...db,
    share,
    query: (statement, values, given = share) => db.query(statement, values, given),
    orm: (label, run, given = share) => db.orm(label, run, given),
    transaction: (work, given = share) => db.transaction(work, given),
  };
}
