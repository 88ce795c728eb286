import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { currentMigrations } from '../../../scripts/schema/current.ts';
import { openProxy } from '../../support/proxy.ts';
import { Database } from './database.ts';
import { instanceProcess, workerProcess } from './processes.ts';

const INSTANCES = 3;
const WORKERS = 3;

/** Everything that a fault can strike. Each instance has a proxy in `front` of it and one at its `back`. */
export class Rig {
  database;
  instances = [];
  workers = [];
  /** Processes that ended although no fault struck them. */
  deaths = [];
  adminKey = randomUUID();
  #secret = randomUUID();
  #folder;

  constructor(folder, { synchronous }) {
    this.#folder = folder;
    this.database = new Database({ synchronous });
  }

  get urls() {
    return this.instances.map(({ front }) => front.url);
  }

  get bystandersInstance() {
    return this.instances[0];
  }

  async start({ standby }) {
    await this.database.start();
    if (standby) await this.database.addStandby();
    for (let number = 1; number <= INSTANCES; number++) {
      const back = await openProxy(this.database.url);
      // It has nowhere to lead until the instance listens.
      const front = await openProxy('http://127.0.0.1');
      const env = {
        DATABASE_URL: back.url,
        PORT: '0',
        LOG_LEVEL: 'warn',
        LEASEHOLD_ADMIN_KEY: this.adminKey,
        LEASEHOLD_SECRET: this.#secret,
        LEASEHOLD_PUSH_ALLOW: '127.0.0.0/8',
        LEASEHOLD_MIGRATIONS: currentMigrations(),
        LEASEHOLD_DATABASE_TIMEOUT_SECONDS: '3',
      };
      const name = `instance-${number}`;
      const process = instanceProcess({ ...this.#named(name), env, onListening: front.retarget });
      this.instances.push({ name, front, back, process });
    }
    await Promise.all(this.instances.map(({ process }) => process.start()));
  }

  async startWorkers(brief) {
    for (let number = 1; number <= WORKERS; number++) {
      const name = `worker-${number}`;
      const options = { ...this.#named(name), brief: { ...brief, urls: this.urls, key: this.adminKey } };
      this.workers.push({ name, process: workerProcess(options) });
    }
    await Promise.all(this.workers.map(({ process }) => process.start()));
  }

  stopWorkers() {
    return Promise.all(this.workers.map(({ process }) => process.retire()));
  }

  async remove() {
    await Promise.all([...this.workers, ...this.instances].map(({ process }) => process.retire()));
    await this.database.remove();
    await Promise.all(this.instances.flatMap(({ front, back }) => [front.close(), back.close()]));
  }

  #named(name) {
    return { name, log: join(this.#folder, `${name}.log`), onDeath: (detail) => this.deaths.push(detail) };
  }
}
