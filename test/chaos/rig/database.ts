import { setTimeout as pause } from 'node:timers/promises';
import { startCluster } from '../../support/cluster.ts';
import { sqlOnce } from '../../support/server.ts';
import { until } from '../../support/until.ts';

// fsync stays off. Only a power cut would tell, and each recovery would first sync the whole folder.
const settings = {
  // Frequent checkpoints keep recovery short.
  max_wal_size: '256MB',
  wal_keep_size: '512MB',
  wal_retrieve_retry_interval: '100ms',
};

async function reconfigure(cluster, setting) {
  await sqlOnce(cluster.url, `alter system set ${setting}`);
  await sqlOnce(cluster.url, 'select pg_reload_conf()');
}

/** A primary and, if asked for, its standby. */
export class Database {
  name = 'database';
  #primary;
  #standby;
  #synchronous;
  #building;

  constructor({ synchronous }) {
    this.#synchronous = synchronous;
  }

  get url() {
    return this.#primary.url;
  }

  async start() {
    this.#primary = await startCluster({ settings });
  }

  async addStandby() {
    this.#building = startCluster({ settings, standbyOf: this.url });
    this.#standby = await this.#building;
    await this.#caughtUp();
    if (this.#synchronous) await reconfigure(this.#primary, `synchronous_standby_names = '*'`);
    // Commits wait for the standby only once the checkpointer has seen the setting.
    await sqlOnce(this.url, 'checkpoint');
    await this.#caughtUp(this.#synchronous ? 'sync' : 'async');
  }

  async crash() {
    await this.#primary.stop('immediate');
    await this.#primary.start();
    // Recovery shows commits that the standby never got, so until it has them a failover is not safe.
    if (this.#standby) await this.#caughtUp();
  }

  /** The primary loses its standby first and dies a moment later, the worst order for what it acknowledges. */
  async failOver(lagMs, redirect) {
    await reconfigure(this.#standby, `primary_conninfo = ''`);
    await pause(lagMs);
    const old = this.#primary;
    await old.stop('immediate');
    await this.#standby.promote();
    [this.#primary, this.#standby] = [this.#standby, undefined];
    redirect(this.url);
    await old.remove();
    await this.addStandby();
  }

  async remove() {
    const newest = await this.#building?.catch(() => undefined);
    for (const cluster of new Set([newest, this.#standby, this.#primary])) await cluster?.remove();
  }

  /** Waits for the standby to be in this state, and then to have all that was written by that time. */
  async #caughtUp(state = '%') {
    const find = (condition, value) => {
      const text = `select pg_current_wal_flush_lsn() as lsn from pg_stat_replication where ${condition}`;
      return until(async () => (await sqlOnce(this.url, text, [value]))[0], { timeoutMs: 120_000 });
    };
    const { lsn } = await find(`state = 'streaming' and sync_state like $1`, state);
    await find('flush_lsn >= $1', lsn);
  }
}
