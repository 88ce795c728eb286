import type { Group, GroupList, GroupListQuery, GroupPatch } from '../../contract/index.ts';
import type { CallOptions } from '../connection.ts';
import { items, pages } from '../pages.ts';
import { path, Resource } from './resource.ts';

export class Groups extends Resource {
  async get(queue: string, name: string, options?: CallOptions): Promise<Group> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}/group`, query: { name } }, options);
  }

  async page(queue: string, query: GroupListQuery = {}, options?: CallOptions): Promise<GroupList> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}/groups`, query }, options);
  }

  list(queue: string, query: GroupListQuery = {}, options?: CallOptions): AsyncGenerator<Group> {
    return items(
      'groups',
      pages(query, (next) => this.page(queue, next, options)),
    );
  }

  async patch(queue: string, name: string, patch: GroupPatch, options?: CallOptions): Promise<Group> {
    return this.send(
      { method: 'PATCH', path: path`/v1/queues/${queue}/group`, query: { name }, body: patch },
      options,
    );
  }

  /** Clears the group's backoff or suspension. */
  async reset(queue: string, name: string, options?: CallOptions): Promise<Group> {
    return this.send(
      { method: 'POST', path: path`/v1/queues/${queue}/group/reset`, query: { name }, body: {} },
      options,
    );
  }
}
