import type {
  ActivityQuery,
  BulkActionRequest,
  BulkActionResponse,
  DeletedQueue,
  DeleteQueueQuery,
  ErrorCount,
  ErrorCountList,
  ErrorCountQuery,
  FailingQueueList,
  FailingQueueQuery,
  PageQuery,
  PushSecret,
  Queue,
  QueueActivity,
  QueueList,
  QueuePatch,
  TotalActivityQuery,
} from '../../contract/index.ts';
import type { CallOptions } from '../connection.ts';
import { items, pages } from '../pages.ts';
import { type BulkTotals, bulkTotals } from '../totals.ts';
import { path, Resource } from './resource.ts';

export type BulkAction = 'retry' | 'cancel' | 'purge';

export class Queues extends Resource {
  async get(queue: string, options?: CallOptions): Promise<Queue> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}` }, options);
  }

  async page(query: PageQuery = {}, options?: CallOptions): Promise<QueueList> {
    return this.send({ method: 'GET', path: '/v1/queues', query }, options);
  }

  list(query: PageQuery = {}, options?: CallOptions): AsyncGenerator<Queue> {
    return items(
      'queues',
      pages(query, (next) => this.page(next, options)),
    );
  }

  /** Creates the queue if there is none. */
  async patch(queue: string, patch: QueuePatch, options?: CallOptions): Promise<Queue> {
    return this.send({ method: 'PATCH', path: path`/v1/queues/${queue}`, body: patch }, options);
  }

  async delete(queue: string, query: DeleteQueueQuery = {}, options?: CallOptions): Promise<DeletedQueue> {
    return this.send({ method: 'DELETE', path: path`/v1/queues/${queue}`, query, once: true }, options);
  }

  /** What the queue's deliveries are signed with. */
  async getPushSecret(queue: string, options?: CallOptions): Promise<PushSecret> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}/push-secret` }, options);
  }

  /** Gives a new secret. The one before it signs too, for a day. */
  async rotatePushSecret(queue: string, options?: CallOptions): Promise<PushSecret> {
    return this.send({ method: 'POST', path: path`/v1/queues/${queue}/push-secret`, once: true }, options);
  }

  async activity(queue: string, query: ActivityQuery = {}, options?: CallOptions): Promise<QueueActivity> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}/activity`, query }, options);
  }

  /** The sum over all the queues that the key reaches, unless `queue` names one. */
  async totalActivity(query: TotalActivityQuery = {}, options?: CallOptions): Promise<QueueActivity> {
    return this.send({ method: 'GET', path: '/v1/activity', query }, options);
  }

  /** The queues that have failed or retrying jobs, those that are failing now first. */
  async failingPage(query: FailingQueueQuery = {}, options?: CallOptions): Promise<FailingQueueList> {
    return this.send({ method: 'GET', path: '/v1/failures', query }, options);
  }

  async errorsPage(
    queue: string,
    query: ErrorCountQuery = {},
    options?: CallOptions,
  ): Promise<ErrorCountList> {
    return this.send({ method: 'GET', path: path`/v1/queues/${queue}/errors`, query }, options);
  }

  /** Failed jobs, counted by type and error code. */
  errors(queue: string, query: ErrorCountQuery = {}, options?: CallOptions): AsyncGenerator<ErrorCount> {
    return items(
      'errors',
      pages(query, (next) => this.errorsPage(queue, next, options)),
    );
  }

  /** Retries, cancels or purges one bounded batch of the matching jobs. */
  async bulkStep(
    action: BulkAction,
    queue: string,
    request: BulkActionRequest,
    options?: CallOptions,
  ): Promise<BulkActionResponse> {
    const once = !request.dryRun;
    return this.send(
      { method: 'POST', path: path`/v1/queues/${queue}/${action}`, body: request, once },
      options,
    );
  }

  /** Retries, cancels or purges every matching job, batch after batch. */
  async bulk(
    action: BulkAction,
    queue: string,
    request: BulkActionRequest,
    options?: CallOptions,
  ): Promise<BulkTotals> {
    let totals = bulkTotals();
    for await (const step of pages(request, (next) => this.bulkStep(action, queue, next, options))) {
      totals = bulkTotals(totals, step);
    }
    return totals;
  }
}
