import { hash, randomBytes } from 'node:crypto';
import { eq, gt, sql } from 'drizzle-orm';
import {
  type ApiKey,
  type ApiKeyList,
  type CreatedApiKey,
  DEFAULT_PAGE_SIZE,
  type NewApiKey,
  type PageQuery,
  Problem,
} from '../../contract/index.ts';
import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { apiKeys } from '../../db/tables/keys.ts';
import { databaseTime } from '../clock.ts';
import { isJobId } from '../ids.ts';
import { idOfCursor } from '../paging.ts';
import type { Secrets } from './secrets.ts';
import { newSqsCredentials } from './sqs-credentials.ts';

const newIds = sqlFunction('new_ids').as<string[]>();

/** The prefix lets people and secret scanners tell what it is. */
export const newSecret = (): string => `lh_${randomBytes(32).toString('base64url')}`;

export const couldBeSecret = (token: string): boolean => /^lh_[\w-]{43}$/.test(token);

export const hashSecret = (secret: string): string => hash('sha256', secret);

/**
 * Stands before the stored hash of a key that expires. Releases that know nothing of expiry would accept such a key
 * for ever. This way they do not know it at all.
 */
export const EXPIRING = 'expiring:';

const { id, name, scopes, queues, createdAt, expiresAt, sqsAccessKeyId } = apiKeys;
const SHOWN = { id, name, scopes, queues, createdAt, expiresAt, sqsAccessKeyId };

type Row = Pick<typeof apiKeys.$inferSelect, keyof typeof SHOWN>;
const shown = (row: Row): ApiKey => ({ ...row, sqsAccessKeyId: row.sqsAccessKeyId ?? undefined });

export async function createKey(db: Queryable, secrets: Secrets, request: NewApiKey): Promise<CreatedApiKey> {
  if (request.expiresAt !== undefined && Date.parse(request.expiresAt) <= (await databaseTime(db))) {
    throw new Problem('invalid_request', 'expiresAt has passed. Give a time in the future, or leave it out.');
  }
  const secret = newSecret();
  const sqs = request.sqs ? await newSqsCredentials(secrets) : undefined;
  const row = {
    id: (await newIds(db, { count: 1 }))[0] as string,
    createdAt: sql`leasehold.now()`,
    name: request.name,
    hash: (request.expiresAt === undefined ? '' : EXPIRING) + hashSecret(secret),
    expiresAt: request.expiresAt ?? null,
    scopes: [...new Set(request.scopes)],
    queues: request.queues ? [...new Set(request.queues)] : null,
    sqsAccessKeyId: sqs?.accessKeyId ?? null,
  };
  const [created] = await db.orm('create_key', (orm) => orm.insert(apiKeys).values(row).returning(SHOWN));
  return { ...shown(created as Row), key: secret, sqs };
}

export async function listKeys(
  db: Queryable,
  { limit = DEFAULT_PAGE_SIZE, cursor }: PageQuery,
): Promise<ApiKeyList> {
  const after = idOfCursor(cursor) ?? '0';
  const rows = await db.orm('list_keys', (orm) =>
    orm
      .select(SHOWN)
      .from(apiKeys)
      .where(gt(id, after))
      .orderBy(id)
      .limit(limit + 1),
  );
  const keys = rows.slice(0, limit).map(shown);
  return { keys, nextCursor: rows.length > limit ? (keys.at(-1)?.id ?? null) : null };
}

export async function revokeKey(db: Queryable, keyId: string): Promise<ApiKey> {
  // Keys and jobs are numbered from one sequence, so their ids have one shape.
  const [revoked] = isJobId(keyId)
    ? await db.orm('revoke_key', (orm) => orm.delete(apiKeys).where(eq(id, keyId)).returning(SHOWN))
    : [];
  if (!revoked) throw new Problem('not_found', 'There is no key with this id.');
  return shown(revoked);
}
