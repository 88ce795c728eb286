import type {
  ApiKey,
  ApiKeyList,
  CreatedApiKey,
  CurrentKey,
  NewApiKey,
  PageQuery,
} from '../../contract/index.ts';
import type { CallOptions } from '../connection.ts';
import { items, pages } from '../pages.ts';
import { path, Resource } from './resource.ts';

export class Keys extends Resource {
  /** The answer holds the secret, which is never shown again. */
  async create(key: NewApiKey, options?: CallOptions): Promise<CreatedApiKey> {
    return this.send({ method: 'POST', path: '/v1/keys', body: key, once: true }, options);
  }

  /** What this client's key may do. */
  async current(options?: CallOptions): Promise<CurrentKey> {
    return this.send({ method: 'GET', path: '/v1/key' }, options);
  }

  async page(query: PageQuery = {}, options?: CallOptions): Promise<ApiKeyList> {
    return this.send({ method: 'GET', path: '/v1/keys', query }, options);
  }

  list(query: PageQuery = {}, options?: CallOptions): AsyncGenerator<ApiKey> {
    return items(
      'keys',
      pages(query, (next) => this.page(next, options)),
    );
  }

  async delete(id: string, options?: CallOptions): Promise<ApiKey> {
    return this.send({ method: 'DELETE', path: path`/v1/keys/${id}`, once: true }, options);
  }
}
