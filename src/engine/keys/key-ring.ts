import { hash as digest } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { Problem } from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { apiKeys } from '../../db/tables/keys.ts';
import { NOW_MS } from '../clock.ts';
import { ADMIN, type Grant, grantFor } from './grant.ts';
import { couldBeAccessKeyId } from './sqs-credentials.ts';
import { couldBeSecret, EXPIRING, hashSecret } from './store.ts';

const POLL_MS = 1000;
/** An instance that cannot read the keys stops trusting its copy, so a revoked key never outlives this. */
const TRUST_MS = 5000;
/** However many unknown keys arrive, they cause one read in this time. */
const READ_GAP_MS = 100;

/** Rows never change and ids are never reused, so any change shows here. */
const FINGERPRINT = sql<string>`encode(sha256(coalesce(string_agg(id::text, ',' order by id), '')::bytea), 'hex')`;

/** Every key, in memory, so that a request costs no query. Looking up a hash reveals nothing by its timing. */
export class KeyRing {
  readonly adminHash: string;
  readonly #db: Queryable;
  #grants = new Map<string, Grant>();
  #grantsById = new Map<string | null, Grant>();
  #grantsByAccessKeyId = new Map<string, Grant>();
  #fingerprint = '';
  /** When the read behind `#grants` started. */
  #asOf = Number.NEGATIVE_INFINITY;
  /** The database's time at that read. Keys expire by that clock, so that all instances agree. */
  #timeAtRead = 0;
  #reading: Promise<void> | undefined;
  #lastRead = Number.NEGATIVE_INFINITY;
  #poll: NodeJS.Timeout | undefined;

  constructor(db: Queryable, adminKey: string) {
    this.#db = db;
    this.adminHash = hashSecret(adminKey);
  }

  start(): void {
    // Until a stored key has been seen there is none to revoke. A failure shows in the requests it affects.
    const poll = (): unknown => this.#grants.size > 0 && this.#read().catch(() => {});
    this.#poll ??= setInterval(poll, POLL_MS).unref();
  }

  async stop(): Promise<void> {
    clearInterval(this.#poll);
    await this.#reading?.catch(() => {});
  }

  /** The fast path. When it gives nothing, ask `lookUp`. */
  recognise(token: string): Grant | undefined {
    const hash = hashSecret(token);
    if (hash === this.adminHash) return ADMIN;
    return this.#ifTrusted(this.#grants.get(hash));
  }

  /** Waits for a fresh read, so that a key made on another instance works here at once. Throws for an expired key. */
  async lookUp(token: string): Promise<Grant | undefined> {
    if (!couldBeSecret(token)) return undefined;
    await this.catchUp();
    return this.#refuseIfExpired(this.#grants.get(hashSecret(token)));
  }

  /** As `recognise`, for an SQS access key id. That is no secret, so a signature must prove the claim. */
  recogniseAccessKeyId(id: string): Grant | undefined {
    return this.#ifTrusted(this.#grantsByAccessKeyId.get(id));
  }

  /** As `lookUp`. */
  async lookUpAccessKeyId(id: string): Promise<Grant | undefined> {
    if (!couldBeAccessKeyId(id)) return undefined;
    await this.catchUp();
    return this.#refuseIfExpired(this.#grantsByAccessKeyId.get(id));
  }

  /** The key with this id, unless it is revoked or has expired. */
  async withId(id: string): Promise<Grant | undefined> {
    if (!this.#grantsById.has(id) || performance.now() - this.#asOf >= TRUST_MS) await this.catchUp();
    const grant = this.#grantsById.get(id);
    return grant && !this.#hasExpired(grant) ? grant : undefined;
  }

  /** Resolves when every change committed before the call is known here. */
  async catchUp(): Promise<void> {
    const asked = performance.now();
    while (this.#asOf < asked) await this.#read();
  }

  #ifTrusted(grant: Grant | undefined): Grant | undefined {
    return grant && performance.now() - this.#asOf < TRUST_MS && !this.#hasExpired(grant) ? grant : undefined;
  }

  #refuseIfExpired(grant: Grant | undefined): Grant | undefined {
    if (grant === undefined || !this.#hasExpired(grant)) return grant;
    throw new Problem('unauthorized', `The API key expired at ${grant.key.expiresAt}. Use a new one.`);
  }

  #hasExpired({ key: { expiresAt } }: Grant): boolean {
    return (
      expiresAt !== undefined && Date.parse(expiresAt) <= this.#timeAtRead + performance.now() - this.#asOf
    );
  }

  #read(): Promise<void> {
    this.#reading ??= this.#load().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #load(): Promise<void> {
    const wait = this.#lastRead + READ_GAP_MS - performance.now();
    if (wait > 0) await pause(wait);
    const started = performance.now();
    this.#lastRead = started;

    const [row] = await this.#db.orm('keys_fingerprint', (orm) =>
      orm.select({ fingerprint: FINGERPRINT, now: NOW_MS }).from(apiKeys),
    );
    if (row && row.fingerprint !== this.#fingerprint) {
      const keys = await this.#db.orm('load_keys', (orm) => orm.select().from(apiKeys).orderBy(apiKeys.id));
      const grants = new Map<string, Grant>();
      this.#grantsByAccessKeyId = new Map();
      for (const key of keys) {
        const hash = key.hash.replace(EXPIRING, '');
        const grant = this.#grants.get(hash) ?? grantFor(key);
        grants.set(hash, grant);
        if (key.sqsAccessKeyId !== null) this.#grantsByAccessKeyId.set(key.sqsAccessKeyId, grant);
      }
      for (const [hash, grant] of this.#grants) grant.revoked = !grants.has(hash);
      this.#grants = grants;
      this.#grantsById = new Map([...grants.values()].map((grant) => [grant.key.id, grant]));
      // From the rows, not from the first read: a key could come after that one and go before the next.
      this.#fingerprint = digest('sha256', keys.map((key) => key.id).join());
    }
    this.#asOf = started;
    this.#timeAtRead = row?.now ?? 0;
    for (const grant of this.#grants.values()) grant.revoked = this.#hasExpired(grant);
  }
}
