import type { ApiKey, CurrentKey } from '../../contract/index.ts';
import { type Caller, reachOf, UNRESTRICTED } from '../access.ts';

/** What a key allows. */
export interface Grant {
  readonly key: CurrentKey;
  readonly caller: Caller;
  /** Set when this instance learns that the key is revoked or has expired, for the requests that are still waiting. */
  revoked: boolean;
  /** For the holder of a watch token: when it expires, in milliseconds of the database's clock. */
  readonly watchUntil?: number;
}

export function grantFor({
  id,
  name,
  scopes,
  queues,
  expiresAt,
}: Omit<ApiKey, 'createdAt' | 'sqsAccessKeyId'>): Grant {
  const mayProduce = scopes.includes('produce') || scopes.includes('admin');
  return {
    key: { id, name, scopes, queues, expiresAt: expiresAt ?? undefined, keyless: false },
    caller: { keyId: id, reach: reachOf(queues), mayProduce },
    revoked: false,
  };
}

export const ADMIN: Grant = {
  key: { id: null, name: 'admin', scopes: ['admin'], queues: null, keyless: false },
  caller: UNRESTRICTED,
  revoked: false,
};

/** Everyone who can reach a service that has no admin key. */
export const KEYLESS: Grant = { ...ADMIN, key: { ...ADMIN.key, name: 'local', keyless: true } };

/** The caller of a public route, who may do nothing else. */
export const NO_KEY: Grant = {
  key: { id: null, name: 'anonymous', scopes: [], queues: [], keyless: false },
  caller: { keyId: '', reach: reachOf([]), mayProduce: false },
  revoked: false,
};
