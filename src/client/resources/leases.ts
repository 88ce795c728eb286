import type {
  CompleteItem,
  CompleteRequest,
  CompleteResponse,
  CompleteResult,
  FailItem,
  FailRequest,
  FailResponse,
  FailResult,
  HeartbeatItem,
  HeartbeatRequest,
  HeartbeatResponse,
  HeartbeatResult,
  ReleaseItem,
  ReleaseRequest,
  ReleaseResponse,
  ReleaseResult,
} from '../../contract/index.ts';
import type { CallOptions } from '../connection.ts';
import { path, Resource } from './resource.ts';

type LeaseCall = 'heartbeat' | 'complete' | 'fail' | 'release';

/** The calls on claimed jobs. A single call throws when the lease is lost; a batch says so for each job. */
export class Leases extends Resource {
  heartbeat(id: string, request: HeartbeatRequest, options?: CallOptions): Promise<HeartbeatResponse> {
    return this.#one('heartbeat', id, request, options);
  }

  complete(id: string, request: CompleteRequest, options?: CallOptions): Promise<CompleteResponse> {
    return this.#one('complete', id, request, options);
  }

  fail(id: string, request: FailRequest, options?: CallOptions): Promise<FailResponse> {
    return this.#one('fail', id, request, options);
  }

  release(id: string, request: ReleaseRequest, options?: CallOptions): Promise<ReleaseResponse> {
    return this.#one('release', id, request, options);
  }

  heartbeatBatch(jobs: HeartbeatItem[], options?: CallOptions): Promise<HeartbeatResult[]> {
    return this.#batch('heartbeat', jobs, options);
  }

  completeBatch(jobs: CompleteItem[], options?: CallOptions): Promise<CompleteResult[]> {
    return this.#batch('complete', jobs, options);
  }

  failBatch(jobs: FailItem[], options?: CallOptions): Promise<FailResult[]> {
    return this.#batch('fail', jobs, options);
  }

  releaseBatch(jobs: ReleaseItem[], options?: CallOptions): Promise<ReleaseResult[]> {
    return this.#batch('release', jobs, options);
  }

  async #one<Answer>(call: LeaseCall, id: string, body: object, options?: CallOptions): Promise<Answer> {
    return this.send({ method: 'POST', path: path`/v1/jobs/${id}/${call}`, body }, options);
  }

  async #batch<Result>(call: LeaseCall, jobs: object[], options?: CallOptions): Promise<Result[]> {
    const answer = await this.send<{ results: Result[] }>(
      { method: 'POST', path: `/v1/leases/${call}`, body: { jobs } },
      options,
    );
    return answer.results;
  }
}
