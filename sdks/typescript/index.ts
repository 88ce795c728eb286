import createClient, { type Client } from 'openapi-fetch';
import type { paths } from './schema.d.ts';

export type { components, operations, paths } from './schema.d.ts';

/** A `fetch` wrapper whose paths, bodies and answers are typed by the OpenAPI document. */
export function connect(url: string, key?: string): Client<paths> {
  return createClient<paths>({ baseUrl: url, headers: key ? { Authorization: `Bearer ${key}` } : {} });
}
