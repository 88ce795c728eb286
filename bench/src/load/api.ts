import { type Answer, Connection } from './connection.ts';
import type { Payload } from './ledger.ts';

export interface Lease {
  id: string;
  leaseToken: string;
}

export interface Claim {
  queues: string[];
  maxJobs?: number;
  waitSeconds?: number;
  complete?: Lease[];
  [field: string]: unknown;
}

export interface Claimed {
  jobs: (Lease & { payload: Payload; group: string | null })[];
  completed?: { ok: boolean; code?: string }[] | null;
}

export interface NewJob {
  payload?: unknown;
  [field: string]: unknown;
}

export const leaseOf = ({ id, leaseToken }: Lease): Lease => ({ id, leaseToken });

/** Opens a connection for each concurrent call, as separate producers and workers would. */
export class Api implements Disposable {
  readonly url: string;
  readonly key: string;
  closed = false;
  readonly #port: number;
  readonly #headers: string;
  readonly #idle: Connection[] = [];
  readonly #all = new Set<Connection>();

  constructor(url: string, key: string) {
    const { host, port } = new URL(url);
    this.url = url;
    this.key = key;
    this.#port = Number(port);
    this.#headers = `host: ${host}\r\nauthorization: Bearer ${key}\r\ncontent-type: application/json`;
  }

  /** Resolves with a refusal too. */
  async send(method: string, path: string, body: string): Promise<Answer> {
    const head = `${method} ${path} HTTP/1.1\r\n${this.#headers}\r\ncontent-length: ${Buffer.byteLength(body)}`;
    const connection = this.#take();
    const answer = await connection.send(`${head}\r\n\r\n${body}`);
    this.#idle.push(connection);
    return answer;
  }

  async text(method: string, path: string, value?: object): Promise<string> {
    const answer = await this.send(method, path, value ? JSON.stringify(value) : '');
    if (answer.status !== 200) throw new Error(`${method} ${path} gave ${answer.status}: ${answer.body}`);
    return answer.body;
  }

  async call<Result>(method: string, path: string, value?: object): Promise<Result> {
    return JSON.parse(await this.text(method, path, value));
  }

  enqueue(queue: string, job: NewJob): Promise<{ id: string }> {
    return this.call('POST', `/v1/queues/${queue}/jobs`, job);
  }

  enqueueMany(jobs: (NewJob & { queue: string })[]): Promise<{ jobs: { id: string }[] }> {
    return this.call('POST', '/v1/jobs/bulk', { jobs });
  }

  claim(request: Claim): Promise<Claimed> {
    return this.call('POST', '/v1/claim', request);
  }

  configure(queue: string, settings: object): Promise<unknown> {
    return this.call('PATCH', `/v1/queues/${queue}`, settings);
  }

  async createKey(name: string, scopes: string[]): Promise<string> {
    return (await this.call<{ key: string }>('POST', '/v1/keys', { name, scopes })).key;
  }

  /** Calls in flight reject, and so do later ones. */
  close(): void {
    this.closed = true;
    for (const connection of this.#all) connection.socket.destroy();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #take(): Connection {
    if (this.closed) throw new Error('The client was closed.');
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      if (idle.socket.writable) return idle;
    }
    const connection = new Connection(this.#port);
    this.#all.add(connection);
    return connection;
  }
}
